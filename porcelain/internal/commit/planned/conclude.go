package planned

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A commit is looked for among this many of HEAD's latest moves.
const movesSearched = 50

var errNotMade = errors.New("no commit was made")

// commitRun is what the process that ran `git commit` knows beyond the intent.
type commitRun struct {
	succeeded bool
	// replaceable is the real index, if the private one may take its place.
	replaceable *index.Index
}

// Finish takes the commit that a killed run had begun to the same end as an undisturbed one.
func (r *Runner) Finish(ctx context.Context, intent *ledger.CommitIntent) error {
	if err := r.remakeStaged(ctx, intent); err != nil {
		return err
	}
	if _, err := r.conclude(ctx, intent, commitRun{}); !errors.Is(err, errNotMade) {
		return err
	}
	return nil
}

// remakeStaged merges a person's staged copies again where a gc has pruned the result, to which no ref led.
func (r *Runner) remakeStaged(ctx context.Context, intent *ledger.CommitIntent) error {
	for path, file := range intent.Files {
		if file.IndexTo == file.New || !file.IndexTo.Mode.IsFile() {
			continue
		}
		missing, err := r.Tree.Repo.Missing(ctx, []git.ID{file.IndexTo.ID})
		if err != nil {
			return err
		}
		if len(missing) == 0 {
			continue
		}
		file.IndexTo, err = r.Tree.Repo.MergeEntries(ctx, file.IndexFrom, file.Old, file.New)
		if err != nil {
			file.IndexTo = file.IndexFrom // The commit was not made, and its content has been pruned too.
		}
		intent.Files[path] = file
	}
	return nil
}

// conclude finds the commit that an intent led to, checks it, and then keeps it or
// takes it back. It needs only the intent, so it serves after a crash too.
func (r *Runner) conclude(ctx context.Context, intent *ledger.CommitIntent, seen commitRun) (Result, error) {
	commit, err := r.findCommit(ctx, intent, seen.succeeded)
	if errors.Is(err, errNotMade) {
		return Result{}, errors.Join(r.Tree.ClearIntent(ctx), errNotMade)
	} else if err != nil {
		return Result{}, err
	}
	result, err := r.verifyCommit(ctx, intent, commit)
	if !result.FellThrough() && err == nil {
		if err = r.keepCommit(ctx, intent, commit, seen.replaceable); !git.IsLocked(err) {
			return Result{Made: commit}, err
		}
		// An index that cannot learn of the commit would revert it in the person's next.
		result, err = Result{Failure: hold.New(hold.Busy, "index.lock exists, so another git is running or has crashed")}, nil
	}
	return result, errors.Join(err, r.takeBack(ctx, intent, commit))
}

// findCommit goes by the reflog, since a hook or a person may have moved HEAD again.
func (r *Runner) findCommit(ctx context.Context, intent *ledger.CommitIntent, succeeded bool) (git.Commit, error) {
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return git.Commit{}, err
	}
	if head == intent.Head || head.Commit == "" {
		return git.Commit{}, errNotMade
	}
	var moves []git.Commit
	err = parallel.Do(
		func() (err error) { moves, err = r.Tree.Repo.Reflog(ctx, "HEAD", movesSearched); return err },
		// HEAD is nearly always the commit, whose check needs this next.
		func() error { _, _ = r.Tree.Between(ctx, intent.Head.Commit, head.Commit); return nil },
	)
	if err != nil {
		return git.Commit{}, err
	}
	// A commit that one of the user's hooks makes inherits the action, but not the message.
	moves = slices.DeleteFunc(moves, func(move git.Commit) bool { return !strings.HasPrefix(move.Action, intent.Action+":") })
	slices.Reverse(moves)
	lines := strings.Split(strings.TrimSpace(intent.Message), "\n")
	i := slices.IndexFunc(moves, func(move git.Commit) bool {
		return strings.Contains(move.Message, lines[0]) || strings.Contains(move.Message, lines[len(lines)-1])
	})
	if i < 0 && succeeded && len(moves) > 0 {
		i = 0
	}
	if i < 0 {
		return git.Commit{}, errNotMade
	}
	// A post-commit hook may have amended it.
	for later := i + 1; later < len(moves); later++ {
		if moves[later].Parent() == moves[i].Parent() {
			i = later
		}
	}
	tip, err := r.Tree.Repo.Resolve(ctx, git.BranchRef(intent.Head.Branch))
	if err != nil || head.Commit == moves[i].ID {
		return moves[i], err
	}
	if still, err := r.Tree.Repo.Contains(ctx, tip, moves[i].ID); err != nil || still {
		return moves[i], err
	}
	return git.Commit{}, errNotMade
}

// takeBack removes an unchecked commit. If someone has committed on top, it stays, and is never pushed.
func (r *Runner) takeBack(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit) error {
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	ref := git.BranchRef(intent.Head.Branch)
	if head.Commit == commit.ID {
		ref = "HEAD"
	}
	failure := r.Tree.Repo.SwapRef(ctx, ref, commit.ID, commit.Parent(), "take back an unchecked commit")
	return r.Tree.Update(ctx, func(l *ledger.Ledger) {
		l.Intent = nil
		if l.Forget(intent.Head.Branch, commit.ID); failure != nil {
			l.Record(ledger.Commit{
				ID: commit.ID, Parent: commit.Parent(), Branch: intent.Head.Branch, Turns: intent.Turns,
				Blocked: "it failed its check, and could not be taken back",
			})
		}
	})
}

// keepCommit tells the real index and the ledger of a checked commit.
func (r *Runner) keepCommit(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit, replaceable *index.Index) error {
	undone, err := r.updateRealIndex(ctx, intent, commit, replaceable)
	if err != nil {
		return err
	}
	paths := slices.DeleteFunc(intent.Files.Paths(), func(path string) bool { return intent.Files[path].New == intent.Files[path].Old })
	return r.Tree.Update(ctx, func(l *ledger.Ledger) {
		paths = claims.UnnamedFirst(l, paths)
		l.Intent = nil
		l.Record(ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: intent.Head.Branch, Turns: intent.Turns, Own: true})
		if changesPolicy := slices.ContainsFunc(paths, func(path string) bool { return filters.Excluded(nil, path) }); !changesPolicy {
			claims.CarryHolds(l, intent.Head, commit.ID)
		}
		for _, path := range paths {
			if !intent.Files[path].Separated {
				delete(l.Withheld, path)
			}
			claim := l.Claims[path]
			if claim == nil || undone[path] {
				continue
			}
			allCommitted := claim.After.Same(intent.Files[path].Content) && (!claim.Whole || !intent.Files[path].Separated)
			claim.Owners = slices.DeleteFunc(claim.Owners, func(owner ledger.Owner) bool {
				open := l.Turns[owner.Turn].State == ledger.Open
				return allCommitted && (!open || intent.Confirmed) || !open && slices.Contains(intent.Turns, owner.Turn)
			})
		}
		r.Reporter.Made(report.Commit{ID: commit.ID, Paths: paths, Listeners: claims.Listeners(l, intent.Turns)})
	})
}
