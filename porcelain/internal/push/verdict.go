package push

import (
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// situation is all that decides whether a push may go out, short of what is in the files.
type situation struct {
	// diverted is true if a refspec sends the branch elsewhere.
	diverted bool
	// gone is true if the remote has removed a branch that this one tracked or was pushed to.
	gone bool
	// commits would be published, oldest first.
	commits []candidate
}

// candidate is a commit that a push would publish.
type candidate struct {
	git.Commit
	// record is nil if no turn made the commit.
	record *ledger.Commit
	// finished is true once all of its turns are.
	finished bool
	// confirmed is true if a person has just chosen to publish it.
	confirmed bool
	// removed is true if the remote had it once.
	removed bool
}

type objection int

const (
	noObjection objection = iota
	branchDiverted
	branchGone
	commitRemoved
	notATurns
	blockedByTracker
	turnUnfinished
)

// verdict is the first objection to a push, and the commit that it is about, if any.
type verdict struct {
	objection objection
	commit    candidate
	// unscanned are an agent's own commits, which have yet to pass the filters.
	unscanned []git.Commit
}

// judge decides what may be pushed.
func judge(s situation) verdict {
	switch {
	case s.diverted:
		return verdict{objection: branchDiverted}
	case s.gone:
		return verdict{objection: branchGone}
	}
	var v verdict
	for _, commit := range s.commits {
		if objection := objectTo(commit); objection != noObjection {
			return verdict{objection: objection, commit: commit}
		}
		if !commit.confirmed && !commit.record.Own {
			v.unscanned = append(v.unscanned, commit.Commit)
		}
	}
	return v
}

func objectTo(commit candidate) objection {
	switch {
	case commit.confirmed:
		return noObjection
	case commit.removed:
		return commitRemoved
	case commit.record == nil:
		return notATurns
	case commit.record.Blocked != "":
		return blockedByTracker
	case !commit.finished:
		return turnUnfinished
	}
	return noObjection
}
