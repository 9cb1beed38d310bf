package porcelain

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// catchUp puts the outgoing commits on top of the remote's new tip, or reports why not.
func (w *site) catchUp(ctx context.Context, o *outgoing, mayReplay bool, deadline time.Time) (caughtUp bool, err error) {
	var obstacle string
	switch {
	case time.Now().After(deadline):
		obstacle = "others kept pushing until the push timeout"
	case !mayReplay:
		obstacle, err = w.describeIncoming(ctx, o)
	default:
		if obstacle, err = w.replay(ctx, o); err != nil {
			obstacle, err = "the replay failed: "+phrase.ErrorText(err), nil
		}
	}
	if err != nil || obstacle == "" {
		return err == nil, err
	}
	return false, w.pushProblem(ctx, o, protect.Behind, report.Problemf("%s is committed but not pushed, since %s has moved on, and %s", o.commits[0].ID.Short(), phrase.Show(o.to.String()), obstacle).
		Hint(w.reporter.Hints.Shell("git pull --rebase "+phrase.ShellWord(o.to.Remote)+" "+phrase.ShellWord(o.branch)+" && hermes-git safe-push")))
}

func (w *site) describeIncoming(ctx context.Context, o *outgoing) (string, error) {
	incoming, err := w.tree.Repo.Log(ctx, git.Range{From: []git.ID{o.theirs}, Not: []git.ID{o.tip}, Limit: 2 * phrase.MaxListed})
	lines := []string{"has these commits:"}
	for _, commit := range incoming {
		lines = append(lines, "  "+commit.ID.Short()+" "+phrase.Excerpt(commit.Subject()))
	}
	return strings.Join(lines, "\n"), err
}

// replay builds the new commits beside the worktree, and moves there only if nothing is in the way.
func (w *site) replay(ctx context.Context, o *outgoing) (obstacle string, err error) {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	switch busy, err := w.tree.Obstacle(ctx, head); {
	case err != nil:
		return "", err
	case busy != nil:
		return busy.Detail, nil
	case head.Branch != o.branch:
		return phrase.Show(o.branch) + " is not checked out", nil
	case head.Commit != o.commits[0].ID:
		return "there are other commits on top", nil
	case slices.ContainsFunc(o.commits, isMerge):
		return "a merge cannot be replayed", nil
	}
	// Commits pulled from another upstream would be left behind.
	if based, err := w.tree.Repo.Contains(ctx, o.theirs, o.commits[len(o.commits)-1].Parent()); err != nil || !based {
		return "the branch has been rebased", err
	}
	move := &ledger.MoveIntent{Branch: o.branch, From: head.Commit, To: o.theirs, Replaced: git.IDs(o.commits)}
	renamed, conflicts, err := w.pickAll(ctx, o, move)
	if errors.Is(err, git.ErrConflict) {
		return "its changes conflict in " + phrase.List(conflicts), nil
	} else if err != nil {
		return "", err
	}
	incoming, err := w.tree.Between(ctx, move.From, move.To)
	if err != nil {
		return "", err
	}
	status, err := w.tree.Repo.Status(ctx)
	if err != nil {
		return "", err
	}
	if paths := w.tree.InTheWay(incoming, status); len(paths) > 0 {
		return "its changes would overwrite the uncommitted " + phrase.List(paths), nil
	}
	if err := w.locked.Intend(ctx, ledger.Intent{Move: move}); err != nil {
		return "", err
	}
	failure := worktree.RetryOnLock(func() error { return w.tree.Repo.SwitchFiles(ctx, move.From, move.To) })
	if failure != nil {
		return "", errors.Join(failure, w.locked.ClearIntent(ctx))
	}
	if moved, err := w.finishMove(ctx, move); err != nil || !moved {
		return "someone committed meanwhile", err
	}
	w.reporter.Renamed(renamed)
	w.replayed.listeners = lists.AppendNew(w.replayed.listeners, claims.Listeners(o.ledger, o.turns())...)
	w.replayed.paths = append(w.replayed.paths, incoming.Paths()...)
	return "", w.tracker().Pulled(ctx, incoming)
}

// replayed is what replays have brought in, to be told once however many it took.
type replayed struct {
	paths     []string
	listeners []ledger.SessionKey
}

func (w *site) reportReplays(from git.RemoteBranch) {
	if paths := slices.Compact(slices.Sorted(slices.Values(w.replayed.paths))); len(paths) > 0 {
		w.reporter.Tell(w.replayed.listeners, report.Noticef("pulled %s from %s, and put the turn's work on top", phrase.List(paths), phrase.Show(from.String())))
	}
	w.replayed = replayed{}
}

// pickAll rewrites the outgoing commits onto move.To, and maps the old ids to the
// new. A commit whose changes are there already is left out.
func (w *site) pickAll(ctx context.Context, o *outgoing, move *ledger.MoveIntent) (renamed map[git.ID]git.ID, conflicts []string, err error) {
	config, err := w.tree.Config(ctx)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, w.opts.CommitTimeout)
	defer cancel()
	tip, err := w.tree.Repo.Log(ctx, git.Range{From: []git.ID{move.To}, Limit: 1})
	if err != nil {
		return nil, nil, err
	}
	renamed, current := map[git.ID]git.ID{}, tip[0].Tree
	for _, commit := range slices.Backward(o.commits) {
		tree, conflicts, err := w.tree.Repo.Pick(ctx, commit, move.To)
		if err != nil {
			return nil, conflicts, err
		}
		if renamed[commit.ID] = ""; tree == current {
			continue
		}
		record := *o.ledger.Commit(commit.ID, o.branch)
		record.Parent, record.Branch, record.Pushed = move.To, o.branch, false
		if record.ID, err = w.tree.Repo.Rewrite(ctx, config, commit, tree, move.To); err != nil {
			return nil, nil, err
		}
		renamed[commit.ID], move.To, current = record.ID, record.ID, tree
		move.Commits = append(move.Commits, record)
	}
	return renamed, nil, nil
}

// finishMove moves the branch after its files, if they have moved. It serves after a crash too.
func (w *site) finishMove(ctx context.Context, move *ledger.MoveIntent) (moved bool, err error) {
	w.survey = nil
	ref := git.BranchRef(move.Branch)
	tip, err := w.tree.Repo.Resolve(ctx, ref)
	if err != nil {
		return false, err
	}
	if moved, err = w.tree.Repo.Contains(ctx, tip, move.To); err != nil {
		return false, err
	}
	if !moved {
		switched, err := w.filesSwitched(ctx, move)
		if err != nil {
			return false, err
		}
		moved = switched && worktree.RetryOnLock(func() error { return w.tree.Repo.SwapRef(ctx, ref, move.From, move.To, "replay") }) == nil
		if switched && !moved && tip == move.From {
			if err := w.tree.Repo.SwitchFiles(ctx, move.To, move.From); err != nil {
				return false, err
			}
		}
	}
	return moved, w.tree.Update(ctx, func(l *ledger.Ledger) {
		if l.Intent = nil; moved {
			l.Forget(move.Branch, move.Replaced...)
			for _, commit := range move.Commits {
				l.Record(commit)
			}
		}
	})
}

// filesSwitched reports whether the index has left move.From for move.To.
func (w *site) filesSwitched(ctx context.Context, move *ledger.MoveIntent) (bool, error) {
	head, err := w.tree.Repo.Head(ctx)
	if err != nil || head.Branch != move.Branch {
		return false, err
	}
	incoming, err := w.tree.Between(ctx, move.From, move.To)
	if err != nil {
		return false, err
	}
	staged, err := w.tree.Repo.Staged(ctx, move.To, git.NoRenames)
	return !slices.ContainsFunc(staged, func(change git.Change) bool {
		arriving, ok := incoming[change.Path]
		return ok && change.New == arriving.Old
	}), err
}
