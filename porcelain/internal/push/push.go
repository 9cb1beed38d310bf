package push

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// A lock on the server that outlasts this many pushes is stale, not contended.
const maxContendedPushes = 4

// All pushes every branch that has finished turns' commits.
func (p *Pusher) All(ctx context.Context, request Request) (outcome Outcome, err error) {
	done := map[string]bool{}
	for {
		l, err := p.Tree.Store.Read(ctx)
		if err != nil {
			return outcome, err
		}
		unpushed := l.Unpushed()
		i := slices.IndexFunc(unpushed, func(commit *ledger.Commit) bool { return !done[commit.Branch] })
		if i < 0 {
			return outcome, p.Tree.Update(ctx, claims.ForgetSolvedProblem)
		}
		branch := unpushed[i].Branch
		done[branch] = true
		to, pushes, err := p.Target(ctx, branch)
		if err != nil {
			return outcome, err
		}
		pushes = pushes && !request.KeepLocal
		err = p.Tree.Update(ctx, func(l *ledger.Ledger) {
			for _, commit := range l.Unpushed() {
				if commit.Branch == branch {
					commit.Local = !pushes
				}
			}
		})
		if err == nil && pushes {
			var pushed Outcome
			pushed, err = p.Branch(ctx, branch, to, request)
			outcome.ServerLines = append(outcome.ServerLines, pushed.ServerLines...)
		}
		if err != nil {
			return outcome, err
		}
	}
}

// Target reports false for a branch whose commits stay local by choice.
func (p Planner) Target(ctx context.Context, branch string) (git.RemoteBranch, bool, error) {
	config, err := p.Tree.Config(ctx)
	to, ok := config.PushTarget(branch)
	return to, ok && branch != "" && !p.Off && !filters.MatchBranch(p.LocalBranches, branch), err
}

// Branch pushes until the commits land, the remote refuses them, or the time is up.
func (p *Pusher) Branch(ctx context.Context, branch string, to git.RemoteBranch, request Request) (Outcome, error) {
	var pulled replayed
	defer p.reportReplays(&pulled, to)
	var deadline time.Time
	behind, contended := false, 0
	var race contention
	for {
		o, err := p.Reconcile(ctx, branch, to, request)
		if err != nil || len(o.Commits) == 0 {
			return Outcome{}, err
		}
		if blocker, err := p.pushBlocker(ctx, o); err != nil {
			return Outcome{}, err
		} else if blocker != nil {
			return Outcome{}, p.pushProblem(ctx, o, "", *blocker)
		}
		if why := p.Branches.WhyClosed(branch); why != "" {
			p.Reporter.TellProtected(claims.Listeners(o.ledger, o.turns()), branch, why, phrase.Count(len(o.Commits), "commit")+" cannot be pushed")
			return Outcome{}, nil
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(p.Timeout)
		}
		if behind {
			behind = false
			level, err := p.Tree.Repo.Contains(ctx, o.Commits[0].ID, o.theirs)
			if err != nil {
				return Outcome{}, err
			}
			if !level {
				if caughtUp, err := p.catchUp(ctx, o, deadline, &pulled); err != nil || !caughtUp {
					return Outcome{}, err
				}
				continue
			}
			if contended++; !request.MayReplay || contended > maxContendedPushes {
				return Outcome{}, p.pushProblem(ctx, o, protect.Behind, p.keptNote(o, "the remote says that someone pushed first, but a fetch finds nothing new"))
			}
		}

		push, landed, err := p.pushOnce(ctx, o, deadline)
		if err != nil {
			return Outcome{}, err
		}
		if landed {
			return Outcome{ServerLines: push.Remote}, p.landed(ctx, o, push)
		}
		switch class := protect.Classify(push, branch); {
		case class == protect.Protected, class == protect.Content:
			return Outcome{}, p.guard(ctx, o, class, push)
		case class == protect.Behind:
			race.backOff(deadline)
			// What the fetch finds removed from the remote is judged at the top of the loop.
			if _, err := p.Fetcher.Fetch(ctx, to); err != nil {
				return Outcome{}, p.pushProblem(ctx, o, class, p.keptNote(o, "someone pushed first, and the fetch failed: "+phrase.ErrorText(err)))
			}
			behind = true
		case class == protect.Transient && protect.Contended(push) && request.MayReplay && contended < maxContendedPushes:
			contended++
			race.backOff(deadline)
		default:
			return Outcome{}, p.pushProblem(ctx, o, class, p.keptNote(o, fmt.Sprintf("the push failed (%s): %s", class, wordsOf(push))))
		}
	}
}

func (p *Pusher) pushOnce(ctx context.Context, o *Outgoing, deadline time.Time) (push protect.Push, landed bool, err error) {
	config, err := p.Tree.Config(ctx)
	if err != nil {
		return push, false, err
	}
	ctx, end := p.Reporter.Step(ctx, time.Until(deadline), "pushing to "+o.To.String())
	defer end()
	result, err := p.Tree.Repo.Configured(config).Push(ctx, o.Commits[0].ID, o.To)
	return protect.Push{
		Status: result.Status, Reason: result.Reason, Remote: result.Remote, Local: result.Local,
		HookFailed: result.HookFailed, TimedOut: result.TimedOut,
	}, result.Landed, err
}

func wordsOf(push protect.Push) string {
	if push.TimedOut {
		return "it timed out, and may have landed"
	}
	if push.Status == "" {
		return phrase.Excerpt(slices.Concat(push.Remote, push.Local)...)
	}
	return phrase.Excerpt(append(slices.Clone(push.Remote), push.Reason)...)
}

func (p *Pusher) keptNote(o *Outgoing, why string) report.Message {
	return report.Problemf("%s is committed but not pushed to %s: %s", o.Commits[0].ID.Short(), phrase.Show(o.To.String()), why).
		Hint("the next turn end tries again, or run: " + p.Reporter.Hints.For("flush"))
}

// pushProblem records why commits stay unpushed. A session hears once of one cause for one oldest commit.
func (p *Pusher) pushProblem(ctx context.Context, o *Outgoing, class protect.Class, problem report.Message) error {
	p.Reporter.Report.PushFailure = class
	oldest := o.Commits[len(o.Commits)-1]
	p.Reporter.Tell(claims.Listeners(o.ledger, o.turns()), problem.Once(fmt.Sprint("push ", class, oldest.Author, oldest.Message)))
	return p.recordProblem(ctx, class, problem.Text())
}

func (p *Pusher) recordProblem(ctx context.Context, class protect.Class, text string) error {
	return p.Tree.Update(ctx, func(l *ledger.Ledger) { l.PushProblem = &ledger.PushProblem{Class: string(class), Text: text} })
}
