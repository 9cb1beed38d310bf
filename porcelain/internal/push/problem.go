package push

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/protect"
)

// problem is why commits stay unpushed, with what to do about it.
type problem struct {
	report.Message
	// verb ends the remedy, if that is a command that works only while the branch is checked out.
	verb string
}

func problemf(format string, args ...any) problem {
	return problem{Message: report.Problemf(format, args...)}
}

func (p problem) hint(remedy string) problem { return p.then(remedy, "") }

func (p problem) then(lead, verb string) problem {
	p.Remedy, p.verb = lead, verb
	return p
}

// Explain words a stored problem for the branch that is checked out now, which need not be the one that has it.
func Explain(stored *ledger.PushProblem, checkedOut string, hints phrase.Hints) report.Message {
	m := report.Stored(report.Problem, stored.Text)
	switch {
	case stored.Verb == "":
	case stored.Branch == checkedOut:
		m.Remedy += hints.Command(stored.Verb)
	default:
		// Without --merge, git refuses to switch beside an edit to any file in which the branches differ.
		m.Remedy += hints.Shell("git switch --merge " + phrase.ShellWord(stored.Branch) + " && " + hints.Call(stored.Verb))
	}
	return m
}

func (p *Pusher) kept(o *Outgoing, why string) problem {
	kept := problemf("%s is committed but not pushed to %s: %s", o.Commits[0].ID.Short(), phrase.Quote(o.To.String()), why)
	if o.request.Confirmed != nil {
		return kept.then("once that is mended, run: ", "safe-push")
	}
	return kept.hint("the next turn end tries again, or run: " + p.Reporter.Hints.Command("flush"))
}

// withMoreTime gives a timeout the one remedy that works if every try takes as long.
func (p *Pusher) withMoreTime(o *Outgoing, timeout problem, lead string) problem {
	verb := "flush"
	if o.request.Confirmed != nil {
		verb = "safe-push"
	}
	return timeout.hint(lead + p.Reporter.Hints.Patiently(verb))
}

// tellSoFar tells of the commits and replays that have come before a problem. Their notes had waited for the push's end.
func (p *Pusher) tellSoFar(o *Outgoing) {
	p.Reporter.TellCommits()
	p.reportReplays(o.To)
}

// pushProblem records why commits stay unpushed. A session hears once of one cause for one oldest commit.
func (p *Pusher) pushProblem(ctx context.Context, o *Outgoing, class protect.Class, cause problem) error {
	p.tellSoFar(o)
	head, err := p.Tree.Repo.Head(ctx)
	stored, oldest := o.stored(class, cause), o.Commits[len(o.Commits)-1]
	p.Reporter.Report.PushFailure = class
	p.Reporter.Tell(o.listeners(), Explain(stored, head.Branch, p.Reporter.Hints).Once(cmp.Or(cause.Topic, fmt.Sprint("push ", class, cause.verb, oldest.Author, oldest.Message))).
		While(ledger.NoteTopic{Kind: ledger.UnpushedCommits}))
	return errors.Join(err, p.record(ctx, stored))
}

// strandedOnClosed reports commits that a closed branch will not take, and that the guard may not drop.
func (p *Pusher) strandedOnClosed(ctx context.Context, o *Outgoing, why, consequence string) error {
	stored := o.stored(protect.Protected, problemf("%s, so %s", why, consequence).then("run: ", "propose"))
	head, err := p.Tree.Repo.Head(ctx)
	if p.tellSoFar(o); head.Branch == o.branch {
		p.Reporter.TellProtected(o.listeners(), o.branch, why, consequence)
	} else {
		p.Reporter.Tell(o.listeners(), Explain(stored, head.Branch, p.Reporter.Hints).Once("stranded "+o.branch).While(ledger.NoteTopic{Kind: ledger.UnpushedCommits}))
	}
	return errors.Join(err, p.record(ctx, stored))
}

func (o *Outgoing) stored(class protect.Class, cause problem) *ledger.PushProblem {
	stored := &ledger.PushProblem{Class: string(class), Text: cause.Text(), Branch: o.branch, Verb: cause.verb}
	if o.request.Confirmed != nil {
		stored.Confirmed = o.Commits[0].ID
	}
	return stored
}

func (p *Pusher) record(ctx context.Context, stored *ledger.PushProblem) error {
	return p.Tree.Update(ctx, func(l *ledger.Ledger) { l.PushProblem = stored })
}

// ForgetSolved clears the last push problem once nothing waits because of it. A person's
// commit has no record that would say so, and is looked for among the unpushed ones.
func (p Planner) ForgetSolved(ctx context.Context) error {
	l, err := p.Tree.Store.Read(ctx)
	if err != nil || l.PushProblem == nil {
		return err
	}
	problem := *l.PushProblem
	waiting, err := p.confirmedAndWaiting(ctx, problem)
	if err != nil {
		return err
	}
	return p.Tree.Update(ctx, func(l *ledger.Ledger) {
		if l.PushProblem != nil && *l.PushProblem == problem && len(waiting) == 0 {
			l.PushProblem.Confirmed = ""
		}
		claims.ForgetSolvedProblem(l)
	})
}

// confirmedAndWaiting returns the commit that a person has confirmed, with those under it, if no remote has it.
func (p Planner) confirmedAndWaiting(ctx context.Context, problem ledger.PushProblem) ([]git.Commit, error) {
	if problem.Confirmed == "" {
		return nil, nil
	}
	tip, err := p.Tree.Repo.Resolve(ctx, git.BranchRef(problem.Branch))
	if err != nil {
		return nil, err
	}
	unpushed, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{tip}, NotOnRemotes: "*", Limit: MaxOutgoing})
	return ancestorsOf(unpushed, problem.Confirmed, func(git.ID) bool { return true }), err
}

// Refused returns the commits that a person has confirmed, and that the checked-out branch then turned out to be closed to.
func (p Planner) Refused(ctx context.Context) (map[git.ID]bool, error) {
	l, readErr := p.Tree.Store.Read(ctx)
	head, err := p.Tree.Repo.Head(ctx)
	if err = errors.Join(readErr, err); err != nil || l.PushProblem == nil {
		return nil, err
	}
	if problem := l.PushProblem; problem.Branch != head.Branch || problem.Class != string(protect.Protected) {
		return nil, nil
	}
	refused, err := p.confirmedAndWaiting(ctx, *l.PushProblem)
	if len(refused) == 0 {
		return nil, err
	}
	return Confirm(refused), nil
}

// Confirm makes a Request's Confirmed.
func Confirm(commits []git.Commit) map[git.ID]bool {
	confirmed := map[git.ID]bool{}
	for _, commit := range commits {
		confirmed[commit.ID] = true
	}
	return confirmed
}
