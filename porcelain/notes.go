package porcelain

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxWaitingNotes = 20
	maxSaidTopics   = 200
)

// note tells the caller's session, or the person who called by hand.
func (w *worktree) note(kind NoteKind, format string, args ...any) {
	w.tell(kind, w.ownListener(), "", format, args...)
}

func (w *worktree) ownListener() []ledger.SessionKey {
	return []ledger.SessionKey{w.session.Listener()}
}

// tell reports and logs a note, and leaves it with the listeners. With a topic,
// a listener that has heard of that topic is not told again.
func (w *worktree) tell(kind NoteKind, listeners []ledger.SessionKey, topic, format string, args ...any) {
	text := show(filepath.Base(w.repo.Top)) + ": " + fmt.Sprintf(format, args...)
	w.report.Notes = append(w.report.Notes, Note{kind, text})
	w.report.NeedsPerson = w.report.NeedsPerson || kind == Problem
	if w.store.Rehearsing() {
		return
	}
	w.log(text)
	if topic != "" {
		sum := sha256.Sum256([]byte(w.repo.Top + "\x00" + topic))
		topic = hex.EncodeToString(sum[:6])
	}
	// A note matters most when the caller's own deadline has just passed.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	err := w.state.Update(ctx, func(tx *ledger.Tx) {
		for _, key := range listeners {
			leaveNote(tx.Session(key), Note{kind, text}, topic)
		}
	})
	if err != nil {
		w.log("cannot leave that note: " + err.Error())
	}
}

func leaveNote(session *ledger.Session, note Note, topic string) {
	if session.Host == "" || session.Host == byHand || topic != "" && slices.Contains(session.Said, topic) {
		return
	}
	if topic != "" {
		session.Said = latest(append(session.Said, topic), maxSaidTopics)
	}
	if note.Kind == Success && len(session.Notes) >= maxWaitingNotes {
		return
	}
	session.Notes = latest(append(session.Notes, ledger.Note{Text: note.Text, ForPerson: true, ForModel: note.Kind != Success}), maxWaitingNotes)
}

func latest[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

func (w *worktree) log(text string) {
	w.state.Log(ledger.Entry{Session: w.session.Name, Worktree: ledger.Path(w.repo.Top), Text: text})
}

// failed reports an error that has no caller to return to.
func (w *worktree) failed(doing string, err error) {
	if err != nil {
		words := describe(err)
		w.tell(Problem, w.ownListener(), words, "could not %s: %s\nhint: %s", doing, words, w.hint("doctor"))
	}
}

// describe puts an error into a note.
func describe(err error) string {
	if failure, ok := errors.AsType[*git.Error](err); ok && failure.TimedOut {
		return failure.Error()
	}
	return excerpt(err.Error())
}

// hint writes a hermes-git command so that it works from the caller's directory.
func (w *worktree) hint(command string) string { return w.shellHint("hermes-git " + command) }

func (w *worktree) shellHint(command string) string {
	if filters.RealPath(w.dir) == w.repo.Top {
		return command
	}
	return "cd " + shellWord(w.repo.Top) + " && " + command
}

// listenersOf returns the sessions that hear about the turns.
func listenersOf(l *ledger.Ledger, turns []ledger.TurnID) []ledger.SessionKey {
	var listeners []ledger.SessionKey
	for _, id := range turns {
		if turn := l.Turns[id]; turn != nil {
			listeners = appendNew(listeners, turn.Listener)
		}
	}
	return listeners
}

func appendNew[T comparable](items []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// Readers says who can be reached by the reply to an event.
type Readers struct {
	Person, Model bool
	// NoPerson is true for a host that never shows hook output, so that nothing is kept for it to show.
	NoPerson bool
}

// TakeNotes returns the notes that wait in a session for each of the readers. Each gets a note once.
func (e *Engine) TakeNotes(ctx context.Context, key ledger.SessionKey, readers Readers) (person, model string, err error) {
	wanted := func(note ledger.Note) bool {
		return note.ForPerson && (readers.Person || readers.NoPerson) || note.ForModel && readers.Model
	}
	if session, err := e.state.Session(key); err != nil || !slices.ContainsFunc(session.Notes, wanted) {
		return "", "", err
	}
	var forPerson, forModel []string
	err = e.state.Update(ctx, func(tx *ledger.Tx) {
		session := tx.Session(key)
		var kept []ledger.Note
		for _, note := range session.Notes {
			if note.ForPerson && readers.Person {
				forPerson = append(forPerson, note.Text)
			}
			if note.ForModel && readers.Model {
				forModel = append(forModel, note.Text)
			}
			note.ForPerson = note.ForPerson && !readers.Person && !readers.NoPerson
			note.ForModel = note.ForModel && !readers.Model
			if note.ForPerson || note.ForModel {
				kept = append(kept, note)
			}
		}
		session.Notes = kept
	})
	return strings.Join(forPerson, "\n"), strings.Join(forModel, "\n"), err
}

// Log adds a line to the log, without any credentials or control characters in it.
func (e *Engine) Log(text string) { e.state.Log(ledger.Entry{Text: oneLine(text)}) }

// ReadLog returns a reader at the start of the log.
func (e *Engine) ReadLog() *ledger.LogReader { return e.state.ReadLog() }
