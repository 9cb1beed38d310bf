package propose

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// More unpushed commits than the ledger remembers cannot all be turns' work.
const maxUnpushed = 2000

// stack is a run of commits at the top of a branch, with what the ledger knows of them.
type stack struct {
	head git.Head
	// commits has children before their parents.
	commits []git.Commit
	ledger  *ledger.Ledger
}

// unpushed lists the commits under HEAD that no remote is known to have.
func (p *Proposer) unpushed(ctx context.Context, head git.Head) (stack, error) {
	return p.stackOf(ctx, head, git.Range{NotOnRemotes: "*"})
}

func (p *Proposer) stackOf(ctx context.Context, head git.Head, span git.Range) (s stack, err error) {
	if s.ledger, err = p.Tree.Store.Read(ctx); err != nil {
		return s, err
	}
	s.head, span.From, span.Limit = head, []git.ID{head.Commit}, maxUnpushed
	s.commits, err = p.Tree.Repo.Log(ctx, span)
	return s, err
}

func (s stack) record(id git.ID) *ledger.Commit { return s.ledger.Commit(id, s.head.Branch) }

// isPersons is true of a commit that no turn made, or that holds a person's work.
func (s stack) isPersons(commit git.Commit) bool {
	record := s.record(commit.ID)
	return record == nil || record.Blocked != ""
}

// below follows first parents from HEAD, and returns the first commit that is not passed over or not in the stack.
func (s stack) below(passOver func(git.Commit) bool) git.ID {
	at := s.head.Commit
	for _, commit := range s.commits {
		if commit.ID == at && passOver(commit) {
			at = commit.Parent()
		}
	}
	return at
}

// belowTurns is what the branch keeps when it gives up the turns' commits at its tip.
func (s stack) belowTurns() git.ID {
	hasPersons := slices.ContainsFunc(s.commits, s.isPersons)
	return s.below(func(commit git.Commit) bool {
		mayHidePersons := hasPersons && len(commit.Parents) > 1
		return !s.isPersons(commit) && !mayHidePersons
	})
}

// handOver plans a switch to a new branch at HEAD, which takes over the turns' commits.
func (s stack) handOver(branch string) *ledger.SwitchIntent {
	intent := &ledger.SwitchIntent{From: s.head, To: git.Head{Branch: branch, Commit: s.head.Commit}, Creates: true, Keeps: s.belowTurns()}
	for _, commit := range slices.Backward(s.commits) {
		if record := s.record(commit.ID); record != nil {
			moved := *record
			moved.Branch, moved.Pushed = branch, false
			intent.Replaced, intent.Commits = append(intent.Replaced, commit.ID), append(intent.Commits, moved)
		}
	}
	return intent
}
