package report

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxWaitingNotes = 20
	maxSaidTopics   = 200
)

func leaveNote(session *ledger.Session, note Note, topic string, about *ledger.NoteTopic, relayed bool) {
	hasHeard := topic != "" && slices.Contains(session.Said, topic)
	if !hasReaders(session) || hasHeard {
		return
	}
	if topic != "" {
		session.Said = lists.Latest(append(session.Said, topic), maxSaidTopics)
	}
	if note.Kind == Success && len(session.Notes) >= maxWaitingNotes {
		return
	}
	session.Notes = lists.Latest(append(session.Notes, ledger.Note{Text: note.Text, ForPerson: true, ForModel: note.Kind != Success && !relayed, Relayed: relayed, About: about, Topic: topic}), maxWaitingNotes)
}

// Brief tells a session's model alone of what a person has done, and so knows already.
func (r *Reporter) Brief(ctx context.Context, listener ledger.SessionKey, m Message) error {
	m.What = r.Mask(m.What)
	note := ledger.Note{Text: r.noteOf(m).Text, ForModel: true}
	return r.session.State.Update(ctx, func(tx *ledger.Tx) {
		if session := tx.Session(listener); hasReaders(session) {
			session.Notes = lists.Latest(append(session.Notes, note), maxWaitingNotes)
		}
	})
}

// hasReaders is false for a session by hand, whose calls print their own notes.
func hasReaders(s *ledger.Session) bool { return s.Host != "" && s.Host != session.CLIHost }

// Readers says who can be reached by the reply to an event.
type Readers struct {
	Person, Model bool
	// NoPerson is true for a host that never shows hook output, so that nothing is kept for it to show.
	NoPerson bool
}

// TakeNotes returns the notes that wait in a session for each of the readers. Each gets a note once, and none whose topic has passed.
func TakeNotes(ctx context.Context, state *ledger.State, key ledger.SessionKey, readers Readers, passed func(ledger.NoteTopic) bool) (person, model string, err error) {
	wanted := func(note ledger.Note) bool {
		return note.ForPerson && (readers.Person || readers.NoPerson) || note.ForModel && readers.Model
	}
	session, err := state.Session(key)
	if err != nil {
		return "", "", err
	}
	// The test may be slow, so it runs outside the index's lock. A person alone is told at a turn's end, when the news is fresh.
	stale := map[string]bool{}
	for _, note := range session.Notes {
		if readers.Model && note.About != nil && passed(*note.About) {
			stale[note.Text] = true
		}
	}
	if len(stale) == 0 && !slices.ContainsFunc(session.Notes, wanted) {
		return "", "", nil
	}
	var forPerson, forModel []string
	err = state.Update(ctx, func(tx *ledger.Tx) {
		session := tx.Session(key)
		dropNotes(session, stale)
		var kept []ledger.Note
		for _, note := range session.Notes {
			note.ForModel = note.ForModel || note.Relayed && note.ForPerson && readers.NoPerson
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

// dropNotes also forgets that the notes were said, so that a problem that comes back is told.
func dropNotes(session *ledger.Session, texts map[string]bool) {
	var kept []ledger.Note
	for _, note := range session.Notes {
		if texts[note.Text] {
			session.Said = slices.DeleteFunc(session.Said, func(topic string) bool { return topic == note.Topic })
		} else {
			kept = append(kept, note)
		}
	}
	session.Notes = kept
}
