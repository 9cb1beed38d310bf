package effects

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// headMove is what a command did to HEAD.
type headMove struct {
	// checkedOut is true if the files that were clean have followed it. After a reset they may keep what the dropped commits had.
	checkedOut bool
	// rewound is true if it only went back.
	rewound bool
	// kept has those of the open claims' starting commits that HEAD still holds.
	kept map[git.ID]bool
	// uncommitted has the paths that turns had changed in the dropped commits, with those of the turns that are known.
	uncommitted map[string][]ledger.TurnID
	// persons has the paths that a person had changed in them.
	persons map[string]bool
}

func (x *examiner) followHead(ctx context.Context) (move headMove, err error) {
	from, to := x.Before.Head, x.After.Head
	move.checkedOut, err = x.tree.Repo.Contains(ctx, to.Commit, from.Commit)
	if err != nil || move.checkedOut {
		return move, err
	}
	left, err := x.unpushedCommits(ctx, from.Commit, to.Commit)
	if err != nil {
		return move, err
	}
	// What undo or a refused push has taken back has no record any more, and is not to be claimed again.
	byPerson := func(id git.ID) bool { record := x.origin.Record(ctx, id); return record == nil || record.Blocked != "" }
	// A switch may hide a reset, which matters only if it left a person's commits behind.
	if from.Branch != to.Branch && !slices.ContainsFunc(left, byPerson) {
		return headMove{checkedOut: true}, nil
	}
	dropped, err := x.tree.Repo.Log(ctx, git.Range{From: []git.ID{from.Commit}, Not: []git.ID{to.Commit}, Limit: origin.MostCommits})
	if err != nil {
		return move, err
	}
	move.rewound, err = x.tree.Repo.Contains(ctx, from.Commit, to.Commit)
	if err != nil {
		return move, err
	}
	move.kept, err = x.keptStarts(ctx)
	if err != nil {
		return move, err
	}
	move.uncommitted, move.persons = map[string][]ledger.TurnID{}, map[string]bool{}
	changes, err := x.tree.Repo.CommitChanges(ctx, git.IDs(dropped), git.NoRenames)
	for _, change := range changes {
		record, pushed := x.origin.Record(ctx, change.Commit), !slices.Contains(left, change.Commit)
		move.persons[change.Path] = move.persons[change.Path] || !pushed && byPerson(change.Commit)
		if record != nil || pushed {
			move.uncommitted[change.Path] = lists.AppendNew(move.uncommitted[change.Path], cmp.Or(record, &ledger.Commit{}).Turns...)
		}
	}
	return move, err
}

// keptStarts asks git, since a commit may have been amended before it was dropped.
func (x *examiner) keptStarts(ctx context.Context) (kept map[git.ID]bool, err error) {
	kept = map[git.ID]bool{}
	for _, claim := range x.Ledger.Claims {
		start := claim.Head.Commit
		if _, asked := kept[start]; asked || !x.isOpen(claim) {
			continue
		}
		if kept[start], err = x.tree.Repo.Contains(ctx, x.After.Head.Commit, start); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

func (x *examiner) isOpen(claim *ledger.Claim) bool {
	return claim != nil && x.Ledger.HasOpenOwner(claim)
}

// uncommit makes an edit start from the new HEAD, so that the work of a dropped commit is still a turn's.
// It reports false if there is no edit after all.
func (x *examiner) uncommit(ctx context.Context, e *claims.Edit, move headMove) (changed bool, err error) {
	claim := x.Ledger.Claims[e.Path]
	wasDirty := e.Before != nil
	// A claim from before the dropped commits has their lines already.
	if wasDirty && !move.rewound || x.isOpen(claim) && move.kept[claim.Head.Commit] {
		return !wasDirty || !e.Before.Same(e.After), nil
	}
	personsLines := move.persons[e.Path]
	if wasDirty {
		authors, err := x.authorsOf(ctx, e.Path)
		if err != nil {
			return false, err
		}
		personsLines, e.Authors = personsLines || len(authors) == 0, authors
	}
	if personsLines {
		e.Mixed = hold.Uncommitted
	}
	e.Head, e.Restarts, e.Authors = x.After.Head, true, append(e.Authors, move.uncommitted[e.Path]...)
	return true, nil
}

// unpushedCommits lists those under from that are neither under tip nor on a remote.
func (x *examiner) unpushedCommits(ctx context.Context, from, tip git.ID) ([]git.ID, error) {
	commits, err := x.tree.Repo.Log(ctx, git.Range{From: []git.ID{from}, Not: []git.ID{tip}, NotOnRemotes: "*", Limit: origin.MostCommits})
	return git.IDs(commits), err
}
