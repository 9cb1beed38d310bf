// Package conclude takes a task's last two steps, which are asked for and never happen by themselves: ready, and merge.
package conclude

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Refusal is a step that was not taken, for a cause that a person or an agent can mend.
type Refusal struct{ *phrase.Problem }

func refusef(remedy, format string, args ...any) error {
	return Refusal{phrase.Problemf(format, args...).Hint(remedy)}
}

// forgeFailed makes a refusal of a forge's failure.
func forgeFailed(tasks *task.Watcher, err error) error {
	return refusef("if the cause is not plain, run: "+tasks.Reporter.Hints.Command("doctor"), "%s", phrase.OneLine(err.Error()))
}

// allPushed returns the current task, if it is not over and its remote has every commit of it. theirs is the remote's tip.
func allPushed(ctx context.Context, tasks *task.Watcher) (c task.Current, theirs git.ID, err error) {
	c, theirs, err = tasks.RecordPushed(ctx)
	hints, branch := tasks.Reporter.Hints, phrase.Quote(c.Head.Branch)
	switch {
	case err != nil:
		return c, "", err
	case c.Over():
		return c, "", refusef("to go on from a fresh base, run: "+hints.Command("next"), "%s is %s", branch, c.State())
	case c.Pushed == "" && c.Head.Commit == c.Start:
		return c, "", refusef("", "%s has no commit of its own yet", branch)
	case c.Head.Commit != c.Pushed:
		return c, "", refusef("push your own with git, or for a turn's run: "+hints.Command("flush"), "%s has commits that are not pushed", branch)
	}
	return c, theirs, nil
}

// Unpublished refuses if there are any paths, which are those of turns' work that is not committed yet.
func Unpublished(paths []ledger.Path, hints phrase.Hints) error {
	if len(paths) == 0 {
		return nil
	}
	return refusef("to see why, run: "+hints.Command("status"), "a turn's work on %s is not published", phrase.List(slices.Compact(slices.Sorted(slices.Values(paths)))))
}
