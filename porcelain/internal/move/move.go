// Package move changes a worktree's files, index and branch together. A verb only makes the plan.
//
// The order is files, index, branch, ledger. Each step can be repeated, and a failure takes the earlier ones back.
package move

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Mover carries out plans in one worktree.
type Mover struct {
	Tree     *worktree.Locked
	Tracker  *track.Tracker
	Reporter *report.Reporter
	// FetchTimeout is for a submodule's commit, and SignTimeout for all the commits of a Rebuild.
	FetchTimeout, SignTimeout time.Duration
}

// Plan is one move. A verb must be able to make it again from its stored intent.
type Plan struct {
	// Verb names the move in notes and in the reflog.
	Verb string
	// The branch stays if From is To. With no Branch, it does not matter what is checked out.
	ledger.MoveIntent
	// Files is nil for a soft reset.
	Files FileStep
	Index Transitions
	// Needs are the objects that Files and Conclude read, and that no ref may lead to.
	Needs []git.ID
	// Conclude runs once all has moved, and again after a crash. It may be nil, and so may its Record.
	Conclude func(context.Context) (Record, error)
}

// Record is a verb's part of the ledger update that ends the intent. It starts no process.
type Record func(*ledger.Ledger) error

// FileStep writes the files of a move.
type FileStep interface {
	// Forward is resumed if a run that was killed may have done some of it, and anyone may have edited since.
	Forward(ctx context.Context, resumed bool) error
	// Back undoes as much of Forward as has been done.
	Back(ctx context.Context) error
}

// Failure is why a move was not made. Its intent is over, and no work is lost.
type Failure struct{ Cause error }

func (f *Failure) Error() string { return phrase.ErrorText(f.Cause) }

func (f *Failure) Unwrap() error { return f.Cause }

var (
	errBranchMoved = errors.New("someone has committed or switched meanwhile")
	errPruned      = errors.New("git has pruned what it needed")
)

// Run records an intent, and carries out its plan. After any error but a Failure the intent stays, for Finish.
func (m *Mover) Run(ctx context.Context, intent ledger.Intent, plan Plan) error {
	ctx = context.WithoutCancel(ctx)
	if err := m.pin(ctx, plan.objects()); err != nil {
		return &Failure{err}
	}
	if err := m.Tree.Intend(ctx, intent); err != nil {
		return err
	}
	return m.carryOut(ctx, plan, false)
}

// Finish takes a move that was killed to its end. One that can no longer be made is given up and reported.
func (m *Mover) Finish(ctx context.Context, plan Plan) error {
	if err := m.carryOut(ctx, plan, true); err != nil {
		return m.Abandon(ctx, plan, err)
	}
	return nil
}

// Abandon reports a move that was killed, if the error is one that no later try can get past. It returns any other.
func (m *Mover) Abandon(ctx context.Context, plan Plan, err error) error {
	if _, over := errors.AsType[*Failure](err); !over {
		if missing, _ := m.Tree.Repo.Missing(ctx, append(plan.objects(), plan.From, plan.To)); len(missing) > 0 {
			err = m.giveUp(ctx, errPruned)
		}
	}
	failure, over := errors.AsType[*Failure](err)
	if !over {
		return err
	}
	m.Reporter.Note(report.Problemf("an interrupted %s could not be finished, since %s", plan.Verb, failure).
		Hint("to see what it has left, run: " + m.Reporter.Hints.Shell("git status")))
	return nil
}

func (m *Mover) carryOut(ctx context.Context, plan Plan, resumed bool) error {
	head, err := m.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	failure := errBranchMoved
	if plan.startsAt(head) {
		failure = m.forward(ctx, plan, resumed)
	} else if moved, err := m.hasMoved(ctx, plan); err != nil {
		return err
	} else if moved {
		failure = nil
	}
	if failure == nil {
		return m.conclude(ctx, plan)
	}
	if err := m.back(ctx, plan); err != nil {
		return phrase.Problemf("the %s stopped half way: %w", plan.Verb, errors.Join(failure, err)).
			Hint("once that is mended, run: " + m.Reporter.Hints.Command("flush"))
	}
	return m.giveUp(ctx, failure)
}

func (p Plan) startsAt(head git.Head) bool {
	return p.Branch == "" || head == git.Head{Branch: p.Branch, Commit: p.From}
}

// objects lists all that must outlast a gc between a kill and Finish.
func (p Plan) objects() []git.ID {
	ids := slices.Concat(p.Needs, p.Index.Objects())
	if p.Files != nil && p.From != p.To && p.To != "" {
		ids = append(ids, p.To)
	}
	return ids
}

func (m *Mover) forward(ctx context.Context, plan Plan, resumed bool) error {
	if resumed {
		if err := m.stillPossible(ctx, plan); err != nil {
			return err
		}
	}
	if plan.Files != nil {
		if err := plan.Files.Forward(ctx, resumed); err != nil {
			return err
		}
	}
	if err := m.setIndex(ctx, plan.Index, refuseClashes); err != nil || plan.From == plan.To {
		return err
	}
	return git.RetryOnLock(func() error {
		return m.Tree.Repo.SwapRef(ctx, git.BranchRef(plan.Branch), plan.From, plan.To, plan.Verb)
	})
}

// stillPossible also looks for the objects, since git would put a missing one into the index.
func (m *Mover) stillPossible(ctx context.Context, plan Plan) error {
	if missing, err := m.Tree.Repo.Missing(ctx, plan.objects()); err != nil || len(missing) > 0 {
		return cmp.Or(err, errPruned)
	}
	operation, err := m.Tree.Repo.Operation(ctx)
	if operation != "" && plan.Branch != "" {
		return errors.New("a " + operation + " is in progress")
	}
	return err
}

// hasMoved reports whether the branch has taken the step. It may be a step back, after which the new tip says too little.
func (m *Mover) hasMoved(ctx context.Context, plan Plan) (bool, error) {
	tip, err := m.Tree.Repo.Resolve(ctx, git.BranchRef(plan.Branch))
	if err != nil || tip == plan.From || plan.From == plan.To {
		return false, err
	}
	if tip == plan.To {
		return true, nil
	}
	arrived, arrivedErr := m.Tree.Repo.Contains(ctx, tip, plan.To)
	stayed, stayedErr := m.Tree.Repo.Contains(ctx, tip, plan.From)
	forward, err := m.Tree.Repo.Contains(ctx, plan.To, plan.From)
	return arrived && (forward || !stayed), errors.Join(arrivedErr, stayedErr, err)
}

// back leaves all as it is if someone has committed any of the files, since it would then look like a change that they never made.
func (m *Mover) back(ctx context.Context, plan Plan) error {
	if committed, err := m.anyCommitted(ctx, plan); err != nil || committed {
		return err
	}
	if err := m.setIndex(ctx, plan.Index.Reversed(), leaveClashes); err != nil || plan.Files == nil {
		return err
	}
	return plan.Files.Back(ctx)
}

func (m *Mover) anyCommitted(ctx context.Context, plan Plan) (bool, error) {
	head, err := m.Tree.Repo.Head(ctx)
	if err != nil || plan.startsAt(head) {
		return false, err
	}
	since, sinceErr := m.Tree.Between(ctx, plan.From, head.Commit)
	incoming, err := m.Tree.Between(ctx, plan.From, plan.To)
	return slices.ContainsFunc(since.Paths(), func(path string) bool {
		_, arriving := incoming[path]
		_, staged := plan.Index[path]
		return arriving || staged
	}), errors.Join(sinceErr, err)
}

func (m *Mover) giveUp(ctx context.Context, cause error) error {
	if err := m.Tree.ClearIntent(ctx); err != nil {
		return errors.Join(cause, err)
	}
	m.unpin(ctx)
	return &Failure{cause}
}

func (m *Mover) conclude(ctx context.Context, plan Plan) (err error) {
	m.Tree.Forget()
	if plan.Files != nil && plan.From != plan.To {
		if err := m.Arrived(ctx, plan.From, plan.To); err != nil {
			return err
		}
	}
	var record Record
	if plan.Conclude != nil {
		if record, err = plan.Conclude(ctx); err != nil {
			return err
		}
	}
	_, err = m.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		l.Intent = nil
		l.Forget(plan.Branch, plan.Replaced...)
		for _, commit := range plan.Commits {
			l.Record(commit)
		}
		if record == nil {
			return nil
		}
		return record(l)
	})
	if err == nil {
		m.unpin(ctx)
	}
	return err
}
