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
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// catchUp puts the outgoing commits on top of the remote's new tip, or reports why not.
func (p *Pusher) catchUp(ctx context.Context, o *Outgoing, deadline time.Time) (caughtUp bool, err error) {
	var obstacle string
	late := time.Now().After(deadline)
	switch {
	case late:
		obstacle = "others kept pushing until the push timeout"
	case !o.request.MayReplay:
		obstacle, err = p.describeIncoming(ctx, o)
	default:
		if obstacle, err = p.replay(ctx, o); err != nil {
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
		behind = p.withMoreTime(o, behind, "")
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
func (p *Pusher) replay(ctx context.Context, o *Outgoing) (obstacle string, err error) {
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
	case slices.ContainsFunc(o.Commits, git.Commit.IsMerge):
		return "a merge cannot be replayed", nil
	}
	// Commits pulled from another upstream would be left behind.
	if based, err := p.Tree.Repo.Contains(ctx, o.theirs, o.Commits[len(o.Commits)-1].Parent()); err != nil || !based {
		return "the branch has been rebased", err
	}
	intent := &ledger.MoveIntent{Branch: o.branch, From: head.Commit, To: o.theirs, Replaced: git.IDs(o.Commits)}
	renamed, conflicts, err := p.Mover.Rebuild(ctx, o.Commits, o.ledger, intent)
	if errors.Is(err, git.ErrConflict) {
		return "its changes conflict in " + phrase.List(conflicts), nil
	} else if err != nil {
		return "", err
	}
	if paths, err := p.Mover.InTheWay(ctx, intent.From, intent.To); err != nil || len(paths) > 0 {
		return "its changes would overwrite the uncommitted " + phrase.List(paths), err
	}
	if err := p.Mover.Run(ctx, ledger.Intent{Move: intent}, p.Mover.Replay(*intent)); err != nil {
		return "", err
	}
	incoming, err := p.Tree.Between(ctx, intent.From, intent.To)
	p.Reporter.Renamed(renamed)
	p.pulled.listeners = lists.AppendNew(p.pulled.listeners, o.listeners()...)
	p.pulled.paths = append(p.pulled.paths, incoming.Paths()...)
	return "", err
}

// replayed is what replays have brought in, to be told once however many it took.
type replayed struct {
	paths     []string
	listeners []ledger.SessionKey
}

func (p *Pusher) reportReplays(from git.RemoteBranch) {
	if paths := slices.Compact(slices.Sorted(slices.Values(p.pulled.paths))); len(paths) > 0 {
		p.Reporter.Tell(p.pulled.listeners, report.Noticef("pulled %s from %s, and put the turn's work on top", phrase.List(paths), phrase.Quote(from.String())))
	}
	p.pulled = replayed{}
}
