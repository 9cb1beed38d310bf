package task

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Moment is when a session can be told which task is checked out.
type Moment int

// The moments. After a compaction, a model may have forgotten what it was told.
const (
	MidTurn Moment = iota
	AtPrompt
	AfterCompaction
)

// mustTell decides whether a session needs to hear what is checked out: now is that task's branch, if it is one.
func mustTell(known ledger.KnownTasks, now ledger.Path, when Moment) bool {
	switch {
	case now == "":
		return known.Told != "" && when != MidTurn
	case when == AfterCompaction:
		return true
	case now == known.Worked:
		return false
	}
	return now != known.Told || known.Worked != "" && when == AtPrompt
}

// TellSession says which task is checked out, where the caller's session may expect another. It starts no git.
func (w *Watcher) TellSession(ctx context.Context, when Moment) error {
	c, err := w.Current(ctx)
	if err != nil || c.Over() {
		return err
	}
	session, top := w.Session, w.Tree.Repo.Top
	var known ledger.KnownTasks
	var now ledger.Path
	if visit := session.Worktrees[top]; visit != nil {
		known = visit.Tasks
	}
	if c.IsTask {
		now = ledger.Path(c.Head.Branch)
	}
	if !mustTell(known, now, when) {
		return nil
	}
	var earlier Current
	if known.Worked != "" && known.Worked != now {
		if earlier, err = w.On(ctx, string(known.Worked)); err != nil {
			return err
		}
	}
	if note := whichTask(c, earlier, w.Reporter.Hints); note.What != "" {
		w.Reporter.Note(note)
	}
	if err := session.WorkIn(ctx, top); err != nil {
		return err
	}
	return session.Change(ctx, func(stored *ledger.Session) {
		tasks := &stored.Visit(top).Tasks
		tasks.Told = now
		if earlier.Over() {
			tasks.Worked = ""
		}
	})
}

// whichTask is empty if no task is checked out, and there is none to go back to.
func whichTask(now, earlier Current, hints phrase.Hints) (note report.Message) {
	name := func(c Current) string {
		if c.Title() == "" {
			return phrase.Quote(c.Head.Branch)
		}
		return phrase.Quote(c.Head.Branch) + " " + phrase.Excerpt(c.Title())
	}
	canGoBack := earlier.IsTask && !earlier.Over()
	switch {
	case now.IsTask:
		note = report.Noticef("the task %s is checked out, and turns' work joins it", name(now)).
			Hint("if the prompt is about something else, first run: " + hints.Command("next"))
	case canGoBack:
		note = report.Noticef("no task is checked out")
	}
	if canGoBack {
		note.What += "; this session last worked on " + name(earlier)
		if note.Remedy != "" {
			note.Remedy += "\nhint: "
		}
		note.Remedy += "if the prompt is about that, first run: " + hints.Command("task switch "+phrase.ShellWord(earlier.Head.Branch))
	}
	return note
}

// RecordWorkers remembers, for the sessions whose commits wait on the current task, that they have worked on it.
func (w *Watcher) RecordWorkers(ctx context.Context) error {
	c, err := w.Current(ctx)
	if err != nil || !c.IsTask {
		return err
	}
	l, err := w.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	var workers []ledger.SessionKey
	for _, commit := range l.Unpushed() {
		if commit.Branch == c.Head.Branch {
			workers = lists.AppendNew(workers, claims.Listeners(l, commit.Turns)...)
		}
	}
	if len(workers) == 0 {
		return nil
	}
	branch := ledger.Path(c.Head.Branch)
	return w.Session.State.Update(context.WithoutCancel(ctx), func(tx *ledger.Tx) {
		for _, key := range workers {
			if visit := tx.Session(key).Worktrees[w.Tree.Repo.Top]; visit != nil {
				visit.Tasks = ledger.KnownTasks{Worked: branch, Told: branch}
			}
		}
	})
}

// TellOfSubmodule warns of a new task in a submodule, whose commits the parent's task will point to.
func (w *Watcher) TellOfSubmodule(listeners []ledger.SessionKey, branch string) {
	if _, isSubmodule := w.Tree.Repo.Superproject(); isSubmodule {
		w.Reporter.Tell(listeners, report.Noticef("%s is a submodule's task: merge it first, and without a squash or a rebase, since the parent's points to its commits", phrase.Quote(branch)))
	}
}
