package conclude

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A forge answers a merge only once it has made it, which takes longer than any question.
const mergeTimeouts = 5

// Merge is one that nothing is known to stand in the way of.
type Merge struct {
	Request forge.PullRequest
	Commit  git.ID
	Method  forge.Method

	branch     string
	client     forge.Forge
	unresolved []forge.Comment
}

// PlanMerge asks the forge about the current task, which has just been looked at. Without a method, it takes the first that is allowed.
func PlanMerge(ctx context.Context, tasks *task.Watcher, method forge.Method) (Merge, error) {
	c, theirs, err := allPushed(ctx, tasks)
	if err != nil {
		return Merge{}, err
	}
	hints := tasks.Reporter.Hints
	if c.Request.Number == 0 {
		return Merge{}, refusef("to open one, run: "+hints.Command("task ready"), "%s has no pull request", phrase.Quote(c.Head.Branch))
	}
	facts := facts{pushed: c.Pushed, theirs: theirs}
	facts.drift, err = tasks.Compare(ctx, c)
	if err != nil {
		return Merge{}, err
	}
	ctx, end := tasks.Reporter.Step(ctx, tasks.Timeout, "asking whether it can be merged")
	defer end()
	_, client, err := tasks.Client(ctx, c.Base, c.Head.Branch)
	if err == nil {
		err = facts.ask(ctx, client, c.Request.Number)
	}
	if err != nil {
		return Merge{}, forgeFailed(tasks, err)
	}
	if err := facts.obstacle(hints); err != nil {
		return Merge{}, err
	}
	switch {
	case len(facts.methods) == 0:
		return Merge{}, refusef("merge it at "+phrase.Quote(facts.request.Link), "the repository allows none of squash, merge and rebase")
	case method == "":
		method = facts.methods[0]
	case !slices.Contains(facts.methods, method):
		return Merge{}, refusef("run: "+hints.Command("task merge --method "+string(facts.methods[0])), "the repository does not allow the method %s", method)
	}
	return Merge{facts.request, c.Pushed, method, c.Head.Branch, client, facts.unresolved}, nil
}

// facts are all that bears on a merge.
type facts struct {
	// pushed is the task's commit, and theirs the tip of its branch on the remote.
	pushed, theirs git.ID
	drift          ledger.Drift
	request        forge.PullRequest
	checks         []forge.Check
	methods        []forge.Method
	unresolved     []forge.Comment
}

func (f *facts) ask(ctx context.Context, client forge.Forge, number int) (err error) {
	f.request, err = client.Get(ctx, number)
	if err != nil {
		return err
	}
	f.checks, err = client.Checks(ctx, f.request, f.pushed)
	if err != nil {
		return err
	}
	// Comments stop no merge, so neither does a failure to read them.
	f.unresolved, _ = client.Comments(ctx, f.request)
	f.methods, err = client.Methods(ctx, f.request)
	return err
}

func (f facts) obstacle(hints phrase.Hints) error {
	names := map[ledger.CheckState][]string{}
	for _, check := range f.checks {
		names[check.State] = append(names[check.State], check.Name)
	}
	switch link := phrase.Quote(f.request.Link); {
	case f.request.State == ledger.Draft:
		return refusef("once it is, run: "+hints.Command("task ready"), "%s is a draft, and not ready", link)
	case f.request.State != ledger.InReview:
		return refusef("run: "+hints.Command("task"), "%s is %s", link, f.request.State)
	case f.theirs != f.pushed:
		return refusef("to bring them in first, run: "+hints.Command("resolve"), "%s has commits that this worktree lacks", link)
	case len(f.drift.Conflicts) > 0:
		return refusef("run: "+hints.Command("resolve"), "it conflicts with %s", phrase.Quote(f.request.Base))
	case len(names[ledger.CheckFailed]) > 0:
		return refusef("to see why, run: "+hints.Command("task"), "a check has failed: %s", phrase.Excerpt(strings.Join(names[ledger.CheckFailed], ", ")))
	case len(names[ledger.CheckPending]) > 0:
		return refusef("run: "+hints.Command("task wait"), "a check is pending: %s", phrase.Excerpt(strings.Join(names[ledger.CheckPending], ", ")))
	}
	return nil
}

// String completes "it would".
func (m Merge) String() string {
	return fmt.Sprintf("merge #%d %s at %s into %s, by %s%s",
		m.Request.Number, phrase.Excerpt(m.Request.Title), m.Commit.Short(), phrase.Quote(m.Request.Base), m.Method, m.despite())
}

// despite ends a sentence about the merge with what its reviewers are still waiting for.
func (m Merge) despite() string {
	switch {
	case slices.ContainsFunc(m.unresolved, func(comment forge.Comment) bool { return comment.WantsChanges }):
		return ", although a reviewer requests changes"
	case len(m.unresolved) > 0:
		return ", with " + phrase.Count(len(m.unresolved), "unresolved comment")
	}
	return ""
}

// Run merges exactly the planned commit, or puts it in the merge queue.
func (m Merge) Run(ctx context.Context, tasks *task.Watcher) (ledger.TaskState, error) {
	limited, end := tasks.Reporter.Step(ctx, mergeTimeouts*tasks.Timeout, "merging")
	state, err := m.client.Merge(limited, m.Request, m.Commit, m.Method)
	end()
	link, base := phrase.Quote(m.Request.Link), phrase.Quote(m.Request.Base)
	switch {
	case errors.Is(err, forge.ErrUnavailable):
		return "", phrase.Problemf("it is not known whether %s was merged: %w", link, err).Hint("to see, run: " + tasks.Reporter.Hints.Command("task"))
	case err != nil:
		return "", refusef("see what it still needs at "+link, "%s", phrase.OneLine(err.Error()))
	case state == ledger.Queued:
		tasks.Reporter.Note(report.Successf("%s is in the merge queue of %s", link, base))
	default:
		tasks.Reporter.Note(report.Successf("merged %s into %s, by %s%s", link, base, m.Method, m.despite()))
	}
	return state, tasks.Change(ctx, m.branch, func(task *ledger.Task) {
		task.Request.State = state
		if state == ledger.Merged {
			task.Merged = m.Commit
		}
	})
}

// Covers is what a person's yes is given for.
func (m Merge) Covers() []string {
	return []string{fmt.Sprintln(m.Request.Number, m.Commit, m.Request.Base, m.Method)}
}
