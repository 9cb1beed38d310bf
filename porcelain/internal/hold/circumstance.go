package hold

import (
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Circumstances are where and when a file is being committed.
type Circumstances struct {
	// Branch is checked out, and MadeOn was when the work was made. Either is empty for none.
	Branch, MadeOn string
	// PartlyHere is true if a turn that changed the file also changed one on Branch.
	PartlyHere bool
	// Overlooked is true for a skip-worktree or assume-unchanged entry.
	Overlooked bool
	Paused     bool
	// Obstacle stops every commit in the worktree, if it is set.
	Obstacle *Hold
	// Destructive is set if one of the file's turns has destroyed work.
	Destructive *Hold
	// WaitingFor names the sessions whose work in the file has not finished.
	WaitingFor   []string
	BeingWritten bool
	// Refused is what the remote said against this content, and Closed why the branch takes no commit.
	Refused, Closed string
}

// ByCircumstance holds a file whatever is in it. The first cause that applies is given.
func ByCircumstance(c Circumstances) *Hold {
	switch {
	case c.Overlooked:
		return For(Excluded, Overlooked, "git is set to overlook changes to it (skip-worktree or assume-unchanged)")
	case c.Destructive != nil:
		return c.Destructive
	case c.Paused:
		return New(Paused, "publishing is paused")
	case c.Obstacle != nil:
		return c.Obstacle
	case c.MadeOn == "":
		return New(BranchChanged, "the work was made on no branch, and "+phrase.Quote(c.Branch)+" is checked out")
	case c.MadeOn != c.Branch && c.PartlyHere:
		return For(BranchChanged, TwoBranches, "the work was made on "+phrase.Quote(c.MadeOn)+", and the rest of its turn on "+phrase.Quote(c.Branch))
	case c.MadeOn != c.Branch:
		return New(BranchChanged, "the work was made on "+phrase.Quote(c.MadeOn)+", and "+phrase.Quote(c.Branch)+" is checked out")
	case len(c.WaitingFor) > 0:
		return New(Shared, "a turn of "+phrase.List(c.WaitingFor)+" has work there too, and has not finished")
	case c.BeingWritten:
		return New(Shared, "a tool call that is still running has changed it")
	case c.Refused != "":
		return New(Refused, c.Refused)
	case c.Closed != "":
		return New(Protected, c.Closed)
	}
	return nil
}

// ByLosses holds the work of a turn that has destroyed someone's uncommitted lines in some files. It is nil for no files.
func ByLosses(turn ledger.TurnID, paths []string) *Hold {
	if len(paths) == 0 {
		return nil
	}
	return &Hold{Kind{Destructive, Usual, turn}, "its turn destroyed uncommitted work in " + scan.Redact(phrase.List(paths)) + ", and may be a mistake"}
}

// Behind holds a session's work for the files of its earlier turn that was cut short.
func Behind(turn ledger.TurnID, paths []string) *Hold {
	return &Hold{Kind{Incomplete, CutShort, turn}, "it waits for the unfinished work in " + scan.Redact(phrase.List(paths))}
}
