package resolve

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (r *Resolver) apply(ctx context.Context, d *divergence, p *plan) error {
	ctx = context.WithoutCancel(ctx)
	found, err := r.onDisk(ctx, p.intent.Files.Paths())
	if err != nil {
		return err
	}
	for path, file := range p.intent.Files {
		if found[path] != file.From {
			return r.notNow(phrase.Quote(path) + " is being written")
		}
	}
	if p.uncommits || d.removed {
		if err := r.Pusher.Keep(ctx, d.head.Commit); err != nil {
			return err
		}
	}
	forget := r.Record(ctx, d.head, p.intent)
	err = r.Tree.Update(ctx, func(l *ledger.Ledger) {
		l.Turns[forgottenTurn] = &ledger.Turn{ID: forgottenTurn, Name: session.CLIHost + "/" + session.NewName(), State: ledger.Finished, Ended: time.Now(), Solo: true}
		l.Intent = &ledger.Intent{Resolve: p.intent}
	})
	if err != nil {
		return err
	}
	failure, err := r.carryOut(ctx, p.intent)
	if err == nil && failure != nil {
		forget()
		return r.notNow(phrase.ErrorText(failure))
	}
	return err
}

// Finish takes a resolve that was killed to its end, or else takes it back.
func (r *Resolver) Finish(ctx context.Context, intent *ledger.ResolveIntent) error {
	failure, err := r.carryOut(ctx, intent)
	if failure != nil {
		r.Reporter.Note(report.Problemf("an interrupted resolve could not be finished: %s", phrase.ErrorText(failure)).
			Hint("see git status, then run: " + r.Reporter.Hints.Command("resolve")))
	}
	return err
}

var errBranchMoved = errors.New("someone has committed or switched meanwhile")

// carryOut moves the files, the index, the branch and the ledger, in that order. Each step can be repeated.
// After a failure the worktree is as before. After an error the intent stays, for the next try.
func (r *Resolver) carryOut(ctx context.Context, intent *ledger.ResolveIntent) (failure, err error) {
	move := intent.Move
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if head != (git.Head{Branch: move.Branch, Commit: move.From}) {
		if moved, err := r.hasMoved(ctx, move); err != nil {
			return nil, err
		} else if !moved {
			return errBranchMoved, r.Tree.ClearIntent(ctx)
		}
		return nil, r.record(ctx, intent)
	}
	if failure = r.write(ctx, intent.Files, intent.Index); failure == nil {
		failure = worktree.RetryOnLock(func() error {
			return r.Tree.Repo.SwapRef(ctx, git.BranchRef(move.Branch), move.From, move.To, "resolve")
		})
	}
	if failure == nil {
		return nil, r.record(ctx, intent)
	}
	if err := r.write(ctx, reversed(intent.Files), reversed(intent.Index)); err != nil {
		return nil, phrase.Problemf("resolve stopped half way: %w", failure).Hint("once that is mended, run: " + r.Reporter.Hints.Command("flush"))
	}
	return failure, r.Tree.ClearIntent(ctx)
}

// hasMoved reports whether the branch has taken the step. It may be a step back, after which the new tip says too little.
func (r *Resolver) hasMoved(ctx context.Context, move ledger.MoveIntent) (bool, error) {
	tip, err := r.Tree.Repo.Resolve(ctx, git.BranchRef(move.Branch))
	if err != nil {
		return false, err
	}
	arrived, arrivedErr := r.Tree.Repo.Contains(ctx, tip, move.To)
	stayed, stayedErr := r.Tree.Repo.Contains(ctx, tip, move.From)
	forward, err := r.Tree.Repo.Contains(ctx, move.To, move.From)
	return arrived && (forward || !stayed), errors.Join(arrivedErr, stayedErr, err)
}

func reversed(steps ledger.ByPath[ledger.Transition]) ledger.ByPath[ledger.Transition] {
	back := ledger.ByPath[ledger.Transition]{}
	for path, step := range steps {
		back[path] = ledger.Transition{From: step.To, To: step.From}
	}
	return back
}

// write leaves alone any file or index entry that someone has changed since the plan.
func (r *Resolver) write(ctx context.Context, files, index ledger.ByPath[ledger.Transition]) error {
	if err := r.writeFiles(ctx, files); err != nil {
		return err
	}
	staged, err := r.inIndex(ctx, index.Paths())
	if err != nil {
		return err
	}
	entries := map[string]git.Entry{}
	for path, step := range index {
		if announced := staged[path].Empty() && !step.From.Exists(); staged[path] == step.From || announced {
			entries[path] = step.To
		}
	}
	config, err := r.Tree.Config(ctx)
	if err != nil {
		return err
	}
	return worktree.RetryOnLock(func() error {
		if err := r.Tree.Repo.SetEntries(ctx, entries); err != nil {
			return err
		}
		return errors.Join(r.Tree.Repo.RefreshIndex(ctx), r.Tree.Repo.ReapplySparse(ctx, config))
	})
}

// writeFiles checks out from a private index that has the files as they are, so git applies its filters and its own checks.
func (r *Resolver) writeFiles(ctx context.Context, files ledger.ByPath[ledger.Transition]) error {
	found, err := r.onDisk(ctx, files.Paths())
	if err != nil {
		return err
	}
	present, wanted := map[string]git.Entry{}, map[string]git.Entry{}
	for path, step := range files {
		if now := found[path]; now != step.To && (r.Tree.OnItsWay(ctx, now, step.From) || r.Tree.OnItsWay(ctx, now, step.To)) {
			present[path], wanted[path] = now, step.To
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	staged, err := r.inIndex(ctx, files.Paths())
	if err != nil {
		return err
	}
	// An entry that is set anew loses the flag by which a sparse checkout leaves its file out.
	maps.DeleteFunc(present, func(path string, now git.Entry) bool { return staged[path] == now })
	index, indexErr := r.Tree.Repo.CopyIndex(r.Tree.Scratch("present"))
	target, err := r.Tree.Repo.CopyIndex(r.Tree.Scratch("wanted"))
	if err = errors.Join(indexErr, err); err != nil {
		return err
	}
	from, fromErr := treeWith(ctx, index, present)
	to, err := treeWith(ctx, target, wanted)
	if err = errors.Join(fromErr, err); err != nil {
		return err
	}
	return index.SwitchFiles(ctx, from, to)
}

func (r *Resolver) inIndex(ctx context.Context, paths []string) (version, error) {
	wanted, staged := map[string]bool{}, version{}
	for _, path := range paths {
		wanted[path] = true
	}
	listed, err := r.Tree.Repo.LookUp(ctx, wanted)
	for path, entry := range listed {
		staged[path] = entry.Entry
	}
	return staged, err
}

// onDisk returns files as git would store them. A submodule goes by its pointer.
func (r *Resolver) onDisk(ctx context.Context, paths []string) (version, error) {
	found, indexErr := r.inIndex(ctx, paths)
	status, err := r.Tree.Repo.Status(ctx)
	if err = errors.Join(indexErr, err); err != nil {
		return nil, err
	}
	var dirty []string
	for _, file := range status.Dirty {
		if _, wanted := slices.BinarySearch(paths, file.Path); wanted && file.Index.Mode != git.Gitlink {
			dirty = append(dirty, file.Path)
		}
	}
	stored, err := r.Tree.AsStored(ctx, dirty)
	for _, path := range dirty {
		found[path] = stored[path]
	}
	return found, err
}
