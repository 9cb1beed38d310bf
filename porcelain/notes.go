package porcelain

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Log adds a line to the log, without any credentials or control characters in it.
func (e *Engine) Log(text string) { e.state.Log(ledger.Entry{Text: phrase.OneLine(text)}) }

// ReadLog returns a reader at the start of the log.
func (e *Engine) ReadLog() *ledger.LogReader { return e.state.ReadLog() }

// TakeNotes returns the notes that wait in a session for each of the readers. Each gets a note once, and none that is no longer true.
func (e *Engine) TakeNotes(ctx context.Context, key ledger.SessionKey, readers Readers) (person, model string, err error) {
	return report.TakeNotes(ctx, e.state, key, readers, e.passedTopics(ctx))
}

// passedTopics returns a test that goes by each worktree's status, which it reads once.
func (e *Engine) passedTopics(ctx context.Context) func(ledger.NoteTopic) bool {
	statuses := map[ledger.Path][]Status{}
	return func(subject ledger.NoteTopic) bool {
		if subject.Kind == ledger.HeldFiles && e.heldAsBefore(ctx, subject) {
			return false
		}
		if subject.Kind == ledger.FailedChecks {
			return !e.stillFails(ctx, subject)
		}
		if subject.Kind == ledger.DestroyedWork {
			return e.isRestored(subject)
		}
		if _, read := statuses[subject.Worktree]; !read {
			statuses[subject.Worktree], _ = e.Status(ctx, string(subject.Worktree))
		}
		return slices.ContainsFunc(statuses[subject.Worktree], func(status Status) bool { return status.Path == subject.Worktree && !status.shows(subject) })
	}
}

// isRestored reports whether the work that a turn destroyed has been brought back.
func (e *Engine) isRestored(subject ledger.NoteTopic) bool {
	w := e.newJob("/").enabledAt(string(subject.Worktree))
	if w == nil {
		return false
	}
	store := w.recorder.Store
	record, err := store.Read(store.IDOf(subject.Turn))
	return err == nil && record.Changes != nil && len(record.Destroyed()) == 0
}

// heldAsBefore tells without git that neither HEAD nor one of the files has changed since it was held.
func (e *Engine) heldAsBefore(ctx context.Context, subject ledger.NoteTopic) bool {
	w := e.newJob("/").enabledAt(string(subject.Worktree))
	if w == nil {
		return false
	}
	l, readErr := w.tree.Store.Read(ctx)
	head, headErr := w.tree.Repo.Head(ctx)
	return readErr == nil && headErr == nil && slices.ContainsFunc(subject.Paths, func(path ledger.Path) bool {
		now, _ := w.tree.ReadFile(ctx, string(path), ledger.Image{}, 0)
		if claim := l.Claims[string(path)]; claim != nil {
			return claim.Hold != nil && claim.Hold.At == head && now.Same(claim.After)
		}
		withheld := l.Withheld[string(path)]
		return withheld != nil && withheld.At == head && now.Exists() && now.Stamp.Changed < withheld.Tried.UnixNano()
	})
}

func (s Status) shows(subject ledger.NoteTopic) bool {
	switch subject.Kind {
	case ledger.HeldFiles:
		return slices.ContainsFunc(s.Held, func(held Held) bool { return slices.Contains(subject.Paths, held.Path) })
	case ledger.UnfinishedTurn:
		return slices.ContainsFunc(s.Turns, func(turn PendingTurn) bool { return turn.ID == subject.Turn })
	case ledger.UnpushedCommits:
		return len(s.Unpushed) > 0 || s.PushFailure != ""
	case ledger.ClosedToPushes:
		return len(s.Unpushed) > 0 || slices.ContainsFunc(s.Held, func(held Held) bool { return held.Reason == hold.Protected })
	case ledger.StuckTask:
		return s.stuckOnTask
	case ledger.TaskConflict:
		return s.Conflict
	case ledger.NotPulled:
		return s.Behind > 0
	}
	return true
}
