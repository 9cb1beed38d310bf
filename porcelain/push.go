package porcelain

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

// pushAll pushes every branch that has finished turns' commits.
func (w *site) pushAll(ctx context.Context, keepLocal bool) error {
	done := map[string]bool{}
	for {
		l, err := w.tree.Store.Read(ctx)
		if err != nil {
			return err
		}
		unpushed := l.Unpushed()
		i := slices.IndexFunc(unpushed, func(commit *ledger.Commit) bool { return !done[commit.Branch] })
		if i < 0 {
			return w.tree.Update(ctx, claims.ForgetSolvedProblem)
		}
		branch := unpushed[i].Branch
		done[branch] = true
		to, pushes, err := w.pushTarget(ctx, branch)
		if err != nil {
			return err
		}
		pushes = pushes && !keepLocal
		err = w.tree.Update(ctx, func(l *ledger.Ledger) {
			for _, commit := range l.Unpushed() {
				if commit.Branch == branch {
					commit.Local = !pushes
				}
			}
		})
		if err == nil && pushes {
			err = w.pushBranch(ctx, branch, to, w.opts.Replay)
		}
		if err != nil {
			return err
		}
	}
}

// pushTarget reports false for a branch whose commits stay local by choice.
func (w *site) pushTarget(ctx context.Context, branch string) (git.RemoteBranch, bool, error) {
	config, err := w.tree.Config(ctx)
	to, ok := config.PushTarget(branch)
	return to, ok && branch != "" && w.opts.Push && !filters.MatchBranch(w.opts.LocalBranches, branch), err
}

// pushBranch pushes until the commits land, the remote refuses them, or the time is up.
func (w *site) pushBranch(ctx context.Context, branch string, to git.RemoteBranch, mayReplay bool) error {
	defer w.reportReplays(to)
	var deadline time.Time
	behind, contended := false, 0
	var race contention
	for {
		o, err := w.outgoing(ctx, branch, to)
		if err != nil || len(o.commits) == 0 {
			return err
		}
		if objection, err := w.objection(ctx, o); err != nil {
			return err
		} else if objection != nil {
			return w.pushProblem(ctx, o, "", *objection)
		}
		if why := w.branches.WhyClosed(branch); why != "" {
			w.reporter.TellProtected(claims.Listeners(o.ledger, o.turns()), branch, why, phrase.Count(len(o.commits), "commit")+" cannot be pushed")
			return nil
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(w.opts.PushTimeout)
		}
		if behind {
			behind = false
			level, err := w.tree.Repo.Contains(ctx, o.commits[0].ID, o.theirs)
			if err != nil {
				return err
			}
			if !level {
				if caughtUp, err := w.catchUp(ctx, o, mayReplay, deadline); err != nil || !caughtUp {
					return err
				}
				continue
			}
			if contended++; !mayReplay || contended > maxContendedPushes {
				return w.pushProblem(ctx, o, protect.Behind, w.keptNote(o, "the remote says that someone pushed first, but a fetch finds nothing new"))
			}
		}

		push, landed, err := w.pushOnce(ctx, o, deadline)
		if err != nil {
			return err
		}
		if landed {
			return w.landed(ctx, o, push)
		}
		switch class := protect.Classify(push, branch); {
		case class == protect.Protected, class == protect.Content:
			return w.guard(ctx, o, class, push)
		case class == protect.Behind:
			race.backOff(deadline)
			// What the fetch finds removed from the remote is judged at the top of the loop.
			if _, err := w.fetch(ctx, to); err != nil {
				return w.pushProblem(ctx, o, class, w.keptNote(o, "someone pushed first, and the fetch failed: "+phrase.ErrorText(err)))
			}
			behind = true
		case class == protect.Transient && protect.Contended(push) && mayReplay && contended < maxContendedPushes:
			contended++
			race.backOff(deadline)
		default:
			return w.pushProblem(ctx, o, class, w.keptNote(o, fmt.Sprintf("the push failed (%s): %s", class, wordsOf(push))))
		}
	}
}

func (w *site) pushOnce(ctx context.Context, o *outgoing, deadline time.Time) (push protect.Push, landed bool, err error) {
	config, err := w.tree.Config(ctx)
	if err != nil {
		return push, false, err
	}
	ctx, end := w.reporter.Step(ctx, time.Until(deadline), "pushing to "+o.to.String())
	defer end()
	result, err := w.tree.Repo.Configured(config).Push(ctx, o.commits[0].ID, o.to)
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

func (w *site) keptNote(o *outgoing, why string) report.Message {
	return report.Problemf("%s is committed but not pushed to %s: %s", o.commits[0].ID.Short(), phrase.Show(o.to.String()), why).
		Hint("the next turn end tries again, or run: " + w.reporter.Hints.For("flush"))
}

// pushProblem records why commits stay unpushed. A session hears once of one cause for one oldest commit.
func (w *site) pushProblem(ctx context.Context, o *outgoing, class protect.Class, problem report.Message) error {
	w.reporter.Report.PushFailure = class
	oldest := o.commits[len(o.commits)-1]
	w.reporter.Tell(claims.Listeners(o.ledger, o.turns()), problem.Once(fmt.Sprint("push ", class, oldest.Author, oldest.Message)))
	return w.recordProblem(ctx, class, problem.Text())
}

func (w *site) recordProblem(ctx context.Context, class protect.Class, text string) error {
	return w.tree.Update(ctx, func(l *ledger.Ledger) { l.PushProblem = &ledger.PushProblem{Class: string(class), Text: text} })
}
