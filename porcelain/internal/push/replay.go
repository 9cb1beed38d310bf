package push

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// catchUp puts the outgoing commits on top of the remote's new tip, or reports why not.
func (p *Pusher) catchUp(ctx context.Context, o *Outgoing, deadline time.Time, pulled *replayed) (caughtUp bool, err error) {
	var obstacle string
	late := time.Now().After(deadline)
	switch {
	case late:
		obstacle = "others kept pushing until the push timeout"
	case !o.request.MayReplay:
		obstacle, err = p.describeIncoming(ctx, o)
	default:
		if obstacle, err = p.replay(ctx, o, pulled); err != nil {
			obstacle, err = "the replay failed: "+phrase.ErrorText(err), nil
		}
	}
	if err != nil || obstacle == "" {
		return err == nil, err
	}
	behind := problemf("%s is committed but not pushed, since %s has moved on, and %s", o.Commits[0].ID.Short(), phrase.Quote(o.To.String()), obstacle)
	switch {
	case o.request.Confirmed != nil:
		behind = behind.hint(p.Reporter.Hints.Shell(pull.RebaseCommand(o.branch, o.To) + " && " + p.Reporter.Hints.Call("safe-push")))
	case late:
		behind = behind.hint(p.Reporter.Hints.Command("flush"))
	default:
		behind = behind.then("to bring the remote's changes in, with markers where they clash, run: ", "resolve")
	}
	return false, p.pushProblem(ctx, o, protect.Behind, behind)
}

func (p *Pusher) describeIncoming(ctx context.Context, o *Outgoing) (string, error) {
	incoming, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{o.theirs}, Not: []git.ID{o.tip}, Limit: 2 * phrase.MaxListed})
	lines := []string{"has these commits:"}
	for _, commit := range incoming {
		lines = append(lines, "  "+commit.ID.Short()+" "+phrase.Excerpt(commit.Subject()))
	}
	return strings.Join(lines, "\n"), err
}

// replay builds the new commits beside the worktree, and moves there only if nothing is in the way.
func (p *Pusher) replay(ctx context.Context, o *Outgoing, pulled *replayed) (obstacle string, err error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	switch busy, err := p.Tree.Obstacle(ctx, head); {
	case err != nil:
		return "", err
	case busy != nil:
		return busy.Detail, nil
	case head.Branch != o.branch:
		return phrase.Quote(o.branch) + " is not checked out", nil
	case head.Commit != o.Commits[0].ID:
		return "there are other commits on top", nil
	case slices.ContainsFunc(o.Commits, isMerge):
		return "a merge cannot be replayed", nil
	}
	// Commits pulled from another upstream would be left behind.
	if based, err := p.Tree.Repo.Contains(ctx, o.theirs, o.Commits[len(o.Commits)-1].Parent()); err != nil || !based {
		return "the branch has been rebased", err
	}
	move := &ledger.MoveIntent{Branch: o.branch, From: head.Commit, To: o.theirs, Replaced: git.IDs(o.Commits)}
	renamed, conflicts, err := p.Rebuild(ctx, o.Commits, o.ledger, move)
	if errors.Is(err, git.ErrConflict) {
		return "its changes conflict in " + phrase.List(conflicts), nil
	} else if err != nil {
		return "", err
	}
	incoming, err := p.Tree.Between(ctx, move.From, move.To)
	if err != nil {
		return "", err
	}
	status, err := p.Puller.Status(ctx)
	if err != nil {
		return "", err
	}
	if paths := p.Tree.InTheWay(incoming, status); len(paths) > 0 {
		return "its changes would overwrite the uncommitted " + phrase.List(paths), nil
	}
	if err := p.Tree.Intend(ctx, ledger.Intent{Move: move}); err != nil {
		return "", err
	}
	failure, err := p.Puller.MoveFiles(ctx, head, move.To, func() error { return p.Tree.Repo.SwitchFiles(ctx, move.From, move.To) })
	if failure != nil {
		return "", errors.Join(failure, err, p.Tree.ClearIntent(ctx))
	} else if err != nil {
		return "", err
	}
	if moved, err := p.FinishMove(ctx, move); err != nil || !moved {
		return "someone committed meanwhile", err
	}
	p.Reporter.Renamed(renamed)
	pulled.listeners = lists.AppendNew(pulled.listeners, o.listeners()...)
	pulled.paths = append(pulled.paths, incoming.Paths()...)
	return "", p.Puller.Arrived(ctx, incoming)
}

// replayed is what replays have brought in, to be told once however many it took.
type replayed struct {
	paths     []string
	listeners []ledger.SessionKey
}

func (p *Pusher) reportReplays(pulled *replayed, from git.RemoteBranch) {
	if paths := slices.Compact(slices.Sorted(slices.Values(pulled.paths))); len(paths) > 0 {
		p.Reporter.Tell(pulled.listeners, report.Noticef("pulled %s from %s, and put the turn's work on top", phrase.List(paths), phrase.Quote(from.String())))
	}
}

// Rebuild copies turns' commits, given children first, onto move.To, and maps the old ids to the
// new. A commit whose changes are there already is left out.
func (p *Pusher) Rebuild(ctx context.Context, commits []git.Commit, l *ledger.Ledger, move *ledger.MoveIntent) (renamed map[git.ID]git.ID, conflicts []string, err error) {
	config, err := p.Tree.Config(ctx)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, p.CommitTimeout)
	defer cancel()
	tip, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{move.To}, Limit: 1})
	if err != nil {
		return nil, nil, err
	}
	renamed, current := map[git.ID]git.ID{}, tip[0].Tree
	for _, commit := range slices.Backward(commits) {
		tree, conflicts, err := p.Tree.Repo.Pick(ctx, commit, move.To)
		if err != nil {
			return nil, conflicts, err
		}
		if renamed[commit.ID] = ""; tree == current {
			continue
		}
		record := *l.Commit(commit.ID, move.Branch)
		record.Parent, record.Branch, record.Pushed = move.To, move.Branch, false
		if record.ID, err = p.Tree.Repo.Rewrite(ctx, config, commit, tree, move.To); err != nil {
			return nil, nil, err
		}
		renamed[commit.ID], move.To, current = record.ID, record.ID, tree
		move.Commits = append(move.Commits, record)
	}
	return renamed, nil, nil
}

// FinishMove moves the branch after its files, if they have moved. It serves after a crash too.
func (p *Pusher) FinishMove(ctx context.Context, move *ledger.MoveIntent) (moved bool, err error) {
	ref := git.BranchRef(move.Branch)
	tip, err := p.Tree.Repo.Resolve(ctx, ref)
	if err != nil {
		return false, err
	}
	if moved, err = p.Tree.Repo.Contains(ctx, tip, move.To); err != nil {
		return false, err
	}
	if !moved {
		switched, err := p.filesSwitched(ctx, move)
		if err != nil {
			return false, err
		}
		moved = switched && worktree.RetryOnLock(func() error { return p.Tree.Repo.SwapRef(ctx, ref, move.From, move.To, "replay") }) == nil
		if switched && !moved && tip == move.From {
			if err := p.Tree.Repo.SwitchFiles(ctx, move.To, move.From); err != nil {
				return false, err
			}
		}
	}
	return moved, p.Tree.Update(ctx, func(l *ledger.Ledger) {
		if l.Intent = nil; moved {
			l.Forget(move.Branch, move.Replaced...)
			for _, commit := range move.Commits {
				l.Record(commit)
			}
		}
	})
}

// filesSwitched reports whether the index has left move.From for move.To.
func (p *Pusher) filesSwitched(ctx context.Context, move *ledger.MoveIntent) (bool, error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil || head.Branch != move.Branch {
		return false, err
	}
	incoming, err := p.Tree.Between(ctx, move.From, move.To)
	if err != nil {
		return false, err
	}
	staged, err := p.Tree.Repo.Staged(ctx, move.To, git.NoRenames)
	return !slices.ContainsFunc(staged, func(change git.Change) bool {
		arriving, ok := incoming[change.Path]
		return ok && change.New == arriving.Old
	}), err
}
