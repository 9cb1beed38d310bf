package porcelain

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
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
	text := phrase.Show(filepath.Base(w.repo.Top)) + ": " + fmt.Sprintf(format, args...)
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
		session.Said = lists.Latest(append(session.Said, topic), maxSaidTopics)
	}
	if note.Kind == Success && len(session.Notes) >= maxWaitingNotes {
		return
	}
	session.Notes = lists.Latest(append(session.Notes, ledger.Note{Text: note.Text, ForPerson: true, ForModel: note.Kind != Success}), maxWaitingNotes)
}

func (w *worktree) log(text string) {
	w.state.Log(ledger.Entry{Session: w.session.Name, Worktree: ledger.Path(w.repo.Top), Text: text})
}

// failed reports an error that has no caller to return to.
func (w *worktree) failed(doing string, err error) {
	if err != nil {
		words := phrase.ErrorText(err)
		w.tell(Problem, w.ownListener(), words, "could not %s: %s\nhint: %s", doing, words, w.hints().For("doctor"))
	}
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
func (e *Engine) Log(text string) { e.state.Log(ledger.Entry{Text: phrase.OneLine(text)}) }

// ReadLog returns a reader at the start of the log.
func (e *Engine) ReadLog() *ledger.LogReader { return e.state.ReadLog() }

func (w *worktree) hints() phrase.Hints {
	return phrase.Hints{Top: w.repo.Top, Dir: filters.RealPath(w.dir)}
}
