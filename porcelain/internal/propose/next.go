package propose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Next goes to a fresh base by hand, with nothing but the uncommitted work. It reports what stops it.
func (p *Proposer) Next(ctx context.Context) error {
	if err := p.Ready(ctx, "next"); err != nil {
		return err
	}
	base, tip, failure := p.fetchForNext(ctx)
	if failure != nil {
		p.Reporter.Note(report.Problemf("there is no fresh base to go to: %s", phrase.ErrorText(failure)).Hint(p.Reporter.Hints.Command("doctor")))
		return nil
	}
	intent, err := p.leaving(ctx)
	if err != nil || intent == nil {
		return err
	}
	var obstacle string
	if intent.From.Branch == base.Branch {
		obstacle, err = p.pullBase(ctx, base, tip)
	} else {
		intent.To.Commit = tip
		if obstacle, err = p.inTheWay(ctx, intent); err == nil && obstacle == "" {
			return p.toBase(ctx, intent, base)
		}
	}
	if obstacle != "" {
		p.refuse("a fresh "+phrase.Quote(base.Branch), obstacle, "next")
	}
	return err
}

// leaving begins the plan of a switch that takes no commit along. It returns nil, and says why, if commits must be pushed first.
func (p *Proposer) leaving(ctx context.Context) (*ledger.SwitchIntent, error) {
	c, left, err := p.unpushed(ctx)
	if err != nil {
		return nil, err
	}
	config, err := p.Tree.Config(ctx)
	if err == nil && len(config.Remotes()) == 0 {
		// With no remote, a commit is safe if a branch keeps it.
		left, err = p.stackOf(ctx, c.Head, git.Range{NotOnBranches: true})
	}
	if err != nil {
		return nil, err
	}
	where, unpushed := phrase.Quote(cmp.Or(c.Head.Branch, "HEAD")), phrase.Count(len(left.commits), "unpushed commit")
	intent := &ledger.SwitchIntent{From: c.Head, Keeps: c.Head.Commit, Replaced: git.IDs(left.commits)}
	switch {
	case p.Tasks.InMerge(ctx, c):
		p.Reporter.Note(report.Problemf("%s was not left: %s", where, inMerge).Hint("to see the files, run: " + p.Reporter.Hints.Command("status")))
		return nil, nil
	case len(left.commits) == 0:
	case c.Over():
		intent.Because = where + " keeps its " + unpushed
		// To leave a closed task gives its work up. What came after a merge is still owed to a new task, so status goes on naming it.
		if c.State() == ledger.Merged {
			intent.Replaced = nil
		}
	default:
		p.Reporter.Note(report.Problemf("%s has %s, so it was not left", where, unpushed).Hint("first run: " + p.Reporter.Hints.Command(left.pushedBy())))
		return nil, nil
	}
	return intent, nil
}

// fetchForNext also finds out whether the task is over.
func (p *Proposer) fetchForNext(ctx context.Context) (base ledger.Base, tip git.ID, err error) {
	if err := p.Tasks.Look(ctx); err != nil {
		return base, "", err
	}
	if _, err = p.Tasks.AskDefault(ctx); err != nil {
		return base, "", err
	}
	c, currentErr := p.Tasks.Current(ctx)
	base, err = p.Tasks.Default(ctx)
	if err = errors.Join(currentErr, err); err != nil {
		return base, "", err
	}
	if fetched := c.IsTask && c.Base == base; !fetched {
		if base, err = p.Tasks.FetchBase(ctx, base); err != nil {
			return base, "", err
		}
	}
	if tip, err = p.Tasks.Tip(ctx, base); err == nil && tip == "" {
		err = fmt.Errorf("%s has no commit", base.Branch)
	}
	return base, tip, err
}

// pullBase serves where the base is checked out already.
func (p *Proposer) pullBase(ctx context.Context, base ledger.Base, tip git.ID) (obstacle string, err error) {
	puller := *p.Puller
	puller.EvenIfDirty = true
	if _, obstacle, err = puller.FastForward(ctx, tip); err == nil && obstacle == "" {
		p.Reporter.Note(report.Noticef("%s is checked out already, and is at %s", phrase.Quote(base.Branch), tip.Short()))
	}
	return obstacle, err
}

func (p *Proposer) refuse(goal, obstacle, command string) {
	p.Reporter.Note(report.Problemf("nothing was moved to %s: %s", goal, obstacle).
		Hint("commit that work or put it aside, then run: " + p.Reporter.Hints.Command(command)))
}

// pushedBy names the verb that publishes the stack.
func (s stack) pushedBy() string {
	if slices.ContainsFunc(s.commits, s.isPersons) {
		return "safe-push"
	}
	return "flush"
}
