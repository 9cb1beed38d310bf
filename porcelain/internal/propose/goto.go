package propose

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// GoTo checks out a task by its branch or its request's number, under the rules of Next. It reports what stops it.
func (p *Proposer) GoTo(ctx context.Context, name string) (arrived bool, err error) {
	to, err := p.find(ctx, name)
	if err != nil {
		return false, err
	}
	branch, again := to.Head.Branch, "task switch "+phrase.ShellWord(to.Head.Branch)
	if head, err := p.Tree.Repo.Head(ctx); err != nil || head.Branch == branch {
		p.Reporter.Note(report.Noticef("%s is checked out already", phrase.Quote(branch)))
		return err == nil, err
	}
	if to.Merged != "" {
		p.Reporter.Note(report.Problemf("%s is merged, so nothing was switched", phrase.Quote(branch)).Hint("for a fresh base, run: " + p.Reporter.Hints.Command("next")))
		return false, nil
	}
	if holder, err := p.Tree.Repo.WorktreeOf(ctx, branch); err != nil {
		return false, err
	} else if holder != "" {
		remedy := "work there: cd " + phrase.ShellWord(holder)
		if _, err := os.Stat(holder); err != nil {
			remedy = "if that folder is gone for good, run: " + p.Reporter.Hints.Shell("git worktree prune && "+p.Reporter.Hints.Call(again))
		}
		p.Reporter.Note(report.Problemf("%s is checked out in %s", phrase.Quote(branch), phrase.Quote(holder)).Hint(remedy))
		return false, nil
	}
	if err := p.Ready(ctx, again); err != nil {
		return false, err
	}
	p.Tasks.Reconsider(ctx)
	intent, err := p.leaving(ctx)
	if err != nil || intent == nil {
		return false, err
	}
	if err := p.aimAt(ctx, intent, to); err != nil {
		return false, err
	}
	if obstacle, err := p.inTheWay(ctx, intent); err != nil {
		return false, err
	} else if obstacle != "" {
		p.refuse(phrase.Quote(branch), obstacle, again)
		return false, nil
	}
	if err := p.switchTo(ctx, intent); err != nil {
		return false, err
	}
	return true, p.Tasks.Adopt(ctx)
}

// find also knows the open pull requests that were made in another clone.
func (p *Proposer) find(ctx context.Context, name string) (task.Current, error) {
	tasks, err := p.Tree.Tasks.All()
	if err != nil {
		return task.Current{}, err
	}
	branch := ""
	number, _ := strconv.Atoi(strings.TrimLeft(name, "#!"))
	if _, isTask := tasks[name]; isTask {
		branch = name
	} else if number > 0 {
		for other, task := range tasks {
			if task.Request.Number == number {
				branch = other
			}
		}
		if branch == "" {
			branch, err = p.Tasks.BranchOf(ctx, number)
		}
	} else if p.Tasks.HasRequest(ctx, name) {
		branch = name
	}
	if err != nil {
		return task.Current{}, err
	}
	if branch == "" || p.Branches.WhyClosed(branch) != "" && tasks[branch].Base.Branch == "" {
		return task.Current{}, phrase.Problemf("no task has the branch or the number %s", phrase.Quote(name)).Hint("to see the open ones, run: " + p.Reporter.Hints.Command("task list"))
	}
	return p.Tasks.On(ctx, branch)
}

// aimAt completes the plan of a switch to a task. A branch that is missing here comes from the remote.
func (p *Proposer) aimAt(ctx context.Context, intent *ledger.SwitchIntent, to task.Current) error {
	intent.To, intent.BaseWas = to.Head, to.Head.Commit
	if to.Head.Commit != "" {
		return p.recallCommits(ctx, intent, to)
	}
	remote, _, err := p.Planner.Target(ctx, to.Head.Branch)
	if err != nil {
		return err
	}
	intent.Base = ledger.Base{Remote: remote.Remote, Branch: remote.Branch}
	intent.To.Commit, err = p.Fetcher.FetchTip(ctx, remote)
	if err != nil {
		return phrase.Problemf("the branch %s was deleted here, and could not be fetched: %w", phrase.Quote(remote.Branch), err).Hint(p.Reporter.Hints.Command("doctor"))
	}
	return nil
}

// recallCommits makes turns' work again of the commits that were left on a task while its request was closed.
func (p *Proposer) recallCommits(ctx context.Context, intent *ledger.SwitchIntent, to task.Current) error {
	left, err := p.stackOf(ctx, to.Head, git.Range{NotOnRemotes: "*", Not: []git.ID{to.Pushed}})
	for _, commit := range slices.Backward(left.commits) {
		if left.record(commit.ID) == nil && slices.Contains(left.ledger.Retired, commit.ID) {
			intent.Commits = append(intent.Commits, ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: to.Head.Branch})
		}
	}
	return err
}
