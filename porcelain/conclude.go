package porcelain

import (
	"context"
	"errors"
	"slices"
	"strings"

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

// witnessed is what the process that ran `git commit` knows beyond the intent.
type witnessed struct {
	succeeded bool
	// replaceable is the real index, if the private one may take its place.
	replaceable *index.Index
}

// conclude finds the commit that an intent led to, checks it, and then keeps it or
// takes it back. It needs only the intent, so it serves after a crash too.
func (w *site) conclude(ctx context.Context, intent *ledger.CommitIntent, seen witnessed) (verdict, error) {
	commit, err := w.findCommit(ctx, intent, seen.succeeded)
	if errors.Is(err, errNotMade) {
		return verdict{}, errors.Join(w.locked.ClearIntent(ctx), errNotMade)
	} else if err != nil {
		return verdict{}, err
	}
	v, err := w.check(ctx, intent, commit)
	if v == (verdict{}) && err == nil {
		if err = w.keepCommit(ctx, intent, commit, seen.replaceable); !git.IsLocked(err) {
			return verdict{}, err
		}
		// An index that cannot learn of the commit would revert it in the person's next.
		v, err = verdict{failure: hold.New(hold.Busy, "index.lock exists, so another git is running or has crashed")}, nil
	}
	return v, errors.Join(err, w.takeBack(ctx, intent, commit))
}

// findCommit goes by the reflog, since a hook or a person may have moved HEAD again.
func (w *site) findCommit(ctx context.Context, intent *ledger.CommitIntent, succeeded bool) (git.Commit, error) {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return git.Commit{}, err
	}
	if head == intent.Head || head.Commit == "" {
		return git.Commit{}, errNotMade
	}
	var moves []git.Commit
	err = parallel.Do(
		func() (err error) { moves, err = w.tree.Repo.Reflog(ctx, "HEAD", movesSearched); return err },
		// HEAD is nearly always the commit, whose check needs this next.
		func() error { _, _ = w.tree.Between(ctx, intent.Head.Commit, head.Commit); return nil },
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
	tip, err := w.tree.Repo.Resolve(ctx, git.BranchRef(intent.Head.Branch))
	if err != nil || head.Commit == moves[i].ID {
		return moves[i], err
	}
	if still, err := w.tree.Repo.Contains(ctx, tip, moves[i].ID); err != nil || still {
		return moves[i], err
	}
	return git.Commit{}, errNotMade
}

// takeBack removes an unchecked commit. If someone has committed on top, it stays, and is never pushed.
func (w *site) takeBack(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit) error {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	ref := git.BranchRef(intent.Head.Branch)
	if head.Commit == commit.ID {
		ref = "HEAD"
	}
	failure := w.tree.Repo.SwapRef(ctx, ref, commit.ID, commit.Parent(), "take back an unchecked commit")
	return w.tree.Update(ctx, func(l *ledger.Ledger) {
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
func (w *site) keepCommit(ctx context.Context, intent *ledger.CommitIntent, commit git.Commit, replaceable *index.Index) error {
	undone, err := w.updateRealIndex(ctx, intent, commit, replaceable)
	if err != nil {
		return err
	}
	w.lastMade = commit
	paths := slices.DeleteFunc(intent.Files.Paths(), func(path string) bool { return intent.Files[path].New == intent.Files[path].Old })
	return w.tree.Update(ctx, func(l *ledger.Ledger) {
		l.Intent = nil
		l.Record(ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: intent.Head.Branch, Turns: intent.Turns, Own: true})
		for _, path := range paths {
			delete(l.Withheld, path)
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
		w.reporter.Made(report.Commit{ID: commit.ID, Paths: paths, Listeners: claims.Listeners(l, intent.Turns)})
	})
}
