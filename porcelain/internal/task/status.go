package task

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
)

// Notes says what is still open about a task, for status.
func (c Current) Notes() (notes []report.Message) {
	if c.Stuck != "" {
		notes = append(notes, report.Stored(report.Problem, c.Stuck))
	}
	if c.Request.Note != "" && !c.Over() {
		notes = append(notes, report.Stored(report.Notice, c.Request.Note))
	}
	return notes
}

// InMerge reports whether a task waits for the markers of a merge to be removed, and so cannot be left.
func (w *Watcher) InMerge(ctx context.Context, c Current) bool {
	// A restore, or a reset, may have taken the merge back.
	return c.Merging != "" && w.contains(ctx, c.Head.Commit, c.Merging)
}

// Unsettled lists the clashes of a task's open merge that still have only our side in HEAD, although nobody has chosen that.
func (w *Watcher) Unsettled(ctx context.Context, c Current) ([]string, error) {
	if len(c.Clashes) == 0 || w.contains(ctx, c.Head.Commit, c.MergingFrom.Commit) {
		return nil, nil
	}
	committed, stands, err := w.Tree.SinceMergeBegan(ctx, c.OpenMerge, c.Head.Commit)
	if err != nil || !stands {
		return nil, err
	}
	return slices.DeleteFunc(lists.As[string](c.Clashes), func(path string) bool { _, settled := committed[path]; return settled }), nil
}

// Prune forgets the tasks that nothing leads to any more: no branch here, no open one on the remote, and no task on top.
func (w *Watcher) Prune(ctx context.Context) error {
	tasks, err := w.Tree.Tasks.All()
	if err != nil {
		return err
	}
	branches, err := w.Tree.Repo.Refs(ctx, git.BranchRef(""))
	if err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, ref := range branches {
		needed[strings.TrimPrefix(ref.Name, git.BranchRef(""))] = true
	}
	for _, task := range tasks {
		needed[string(task.Parent)], needed[task.Base.Branch] = true, true
	}
	for branch, task := range tasks {
		// A branch that was merged and kept on the remote could be checked out again.
		if onRemote := task.Pushed != "" && !task.Gone; !onRemote && !needed[branch] {
			err = errors.Join(err, w.Tree.Tasks.Forget(ctx, branch))
		}
	}
	return err
}

// LeaveByGit is the remedy where only git can take a merged task's later commits, those above bottom, to its target's tip.
// The old branch gives them up, or they would go on waiting there.
func LeaveByGit(branch string, tip, bottom git.ID, hints phrase.Hints) string {
	command := fmt.Sprintf(phrase.SwitchToNew+" && git branch -f %[1]s %[2]s && git rebase --autostash --onto %[3]s %[2]s && %[4]s",
		phrase.ShellWord(branch), bottom.Short(), tip.Short(), hints.Call("safe-push"))
	return "to take the later commits along by hand, run: " + hints.Shell(command) + "; to leave them here, run: " + hints.Command("next")
}
