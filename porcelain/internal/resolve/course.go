package resolve

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

// taskDivergence finds what a task has to take in: a rebase of its own branch, else that branch's new commits, else its target.
// Once it is merged, only its later work is left to move.
func (r *Resolver) taskDivergence(ctx context.Context) (*divergence, error) {
	if err := r.Tasks.Look(ctx); err != nil {
		return nil, r.notFetched(err)
	}
	if err := r.ConcludeMerge(ctx); err != nil {
		return nil, err
	}
	c, facts, err := r.Tasks.Standing(ctx)
	switch {
	case err != nil:
		return nil, err
	case !c.IsTask:
		return r.findDivergence(ctx, c.Head)
	case c.Merging != "":
		return nil, &refusal{"the last merge waits for its conflict markers to be removed", "to see the files, run: " + r.Reporter.Hints.Command("status")}
	case admit.Judge(facts) == admit.NameTaken, c.Over() && c.Merged == "":
		return nil, nil // That is for the push to deal with.
	}
	course, err := r.Tasks.Course(ctx)
	if err != nil {
		return nil, err
	}
	if course.Tip == "" && c.Merged == "" {
		if d, err := r.findDivergence(ctx, c.Head); err != nil || d != nil {
			return d, err
		}
		if l, err := r.Tree.Store.Read(ctx); err != nil || claims.AnyInConflict(l) {
			return nil, err
		}
	}
	if course.Tip == "" {
		if course, err = r.Tasks.ToTarget(ctx, c); err != nil || course.Tip == "" {
			return nil, err
		}
	}
	return r.along(ctx, c, course)
}

func (r *Resolver) along(ctx context.Context, c task.Current, course task.Course) (d *divergence, err error) {
	d = &divergence{head: c.Head, theirs: pull.Tip{RemoteBranch: course.To, Commit: course.Tip}, byMerge: course.ByMerge, taken: course.Taken, merged: c.Merged != ""}
	d.base, err = r.Tree.Repo.CommonBase(ctx, c.Head.Commit, course.Tip, course.Taken)
	if err != nil || course.ByMerge {
		return d, err
	}
	d.own, err = r.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Head.Commit}, Not: []git.ID{course.Taken, course.Tip}, Limit: push.MaxOutgoing})
	if c.Pushed == "" && slices.Contains(git.IDs(d.own), c.Start) {
		d.borrowed, err = r.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Start}, Not: []git.ID{course.Taken, course.Tip}, Limit: push.MaxOutgoing})
	}
	return d, err
}

// CatchUp takes the course that a task's branch has to take, as a pull would: only if nothing clashes, and no uncommitted work is touched.
// What stops it is for resolve, which the pull, the push or the note of a conflict names.
func (r *Resolver) CatchUp(ctx context.Context, course task.Course) error {
	c, err := r.Tasks.Current(ctx)
	if err != nil {
		return err
	}
	if busy, err := r.Tree.Obstacle(ctx, c.Head); err != nil || busy != nil {
		return err
	}
	// A merge that is sure to clash is not worth a signature at each turn.
	if drift, err := r.Tasks.Compare(ctx, c); err != nil || course.ByMerge && len(drift.Conflicts) > 0 {
		return err
	}
	d, err := r.along(ctx, c, course)
	if err != nil {
		return err
	}
	planned, err := r.plan(ctx, d)
	if _, refused := errors.AsType[*refusal](err); refused || err == nil && (len(planned.marked) > 0 || planned.uncommits) {
		return nil
	} else if err != nil {
		return err
	}
	paths, err := r.Mover.InTheWay(ctx, d.head.Commit, planned.Intent.Move.To)
	switch {
	case err != nil:
	case len(paths) == 0:
		_, err = r.Apply(ctx, planned)
	case course.ByMerge:
		r.Reporter.Note(report.Noticef("the task below %s is merged, but %s was not merged in: that would overwrite %s", phrase.Quote(d.head.Branch), phrase.Quote(course.To.String()), phrase.List(paths)).
			Hint("to merge it and keep everyone's changes, run: " + r.Reporter.Hints.Command("resolve")).Once("catch up " + d.head.Branch + string(course.Taken)))
	}
	return err
}
