package ledger

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

// State is a user's session index and log. Each session has a file of its own,
// so that the cost of an event does not depend on how many there are.
type State struct{ dir string }

// NewState returns the state in dir. It creates nothing yet.
func NewState(dir string) *State { return &State{dir} }

// Vaults is the folder for the timelines' copies of private files.
func (s *State) Vaults() string { return filepath.Join(s.dir, "private") }

// Names come from hosts, so they are hashed rather than trusted as file names.
func (s *State) file(folder, name string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(s.dir, folder, hex.EncodeToString(sum[:12])+".json")
}

func (s *State) sessionFile(key SessionKey) string { return s.file("sessions", string(key)) }

func (s *State) load(key SessionKey) (*Session, []byte, error) {
	session := &Session{Key: key}
	data, err := readJSON(s.sessionFile(key), session)
	if err == nil && (slices.Contains(session.Turns, nil) || hasNil(session.Worktrees)) {
		err = errDamaged
	}
	session.Epoch.follow(session, s.sessionFile(key))
	return session, data, err
}

// Session reads a session. One that is unknown or damaged is empty.
func (s *State) Session(key SessionKey) (*Session, error) {
	session, _, err := s.load(key)
	if errors.Is(err, errDamaged) {
		return &Session{Key: key}, nil
	}
	return session, err
}

// Tx is a change to any number of sessions.
type Tx struct {
	state  *State
	loaded map[SessionKey]loadedSession
	err    error
}

type loadedSession struct {
	session *Session
	data    []byte
}

// Session returns a session to read or change.
func (tx *Tx) Session(key SessionKey) *Session {
	if loaded, ok := tx.loaded[key]; ok {
		return loaded.session
	}
	session, data, err := tx.state.load(key)
	if errors.Is(err, errDamaged) {
		var aside string
		aside, err = setAside(tx.state.sessionFile(key))
		tx.state.Log(Entry{Session: string(key), Text: "the session's record was damaged, and is now " + aside})
		session, data = &Session{Key: key}, nil
	}
	if data == nil {
		// A session that is only looked at gets no file.
		session.Version = formatVersion
		data, _ = json.Marshal(session)
	}
	tx.err = errors.Join(tx.err, err)
	tx.loaded[key] = loadedSession{session, data}
	return session
}

// Update runs change under the index's lock, and saves the sessions that it changed.
func (s *State) Update(ctx context.Context, change func(*Tx)) error {
	unlock, err := lock(ctx, filepath.Join(s.dir, "sessions.lock"), true)
	if err != nil {
		return err
	}
	defer unlock()
	tx := &Tx{state: s, loaded: map[SessionKey]loadedSession{}}
	if change(tx); tx.err != nil {
		return tx.err
	}
	for key, loaded := range tx.loaded {
		data, err := json.Marshal(loaded.session)
		if err == nil && !bytes.Equal(data, loaded.data) {
			err = s.save(key, loaded.session, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// save spares the disk at a session's start and in mid-turn, when every event rewrites the session.
// A power cut then ends the turn anyway, and its work is in the ledger.
func (s *State) save(key SessionKey, session *Session, data []byte) error {
	inTurn := slices.ContainsFunc(session.Turns, func(turn *SessionTurn) bool { return turn.Open })
	owesPersonNote := slices.ContainsFunc(session.Notes, func(note Note) bool { return note.ForPerson })
	if (inTurn || session.TurnsEnded == 0) && !owesPersonNote {
		return atomicfile.WriteFleeting(s.sessionFile(key), data)
	}
	return atomicfile.Write(s.sessionFile(key), data)
}

// FirstTime reports true once for each text.
func (s *State) FirstTime(text string) bool {
	file := s.file("told", text)
	_, err := os.Lstat(file)
	return err != nil && atomicfile.Write(file, nil) == nil
}

// Remove forgets a session.
func (s *State) Remove(key SessionKey) { _ = os.Remove(s.sessionFile(key)) }

// SeenSince lists the sessions that have had an event since a time.
func (s *State) SeenSince(since time.Time) []*Session {
	var sessions []*Session
	for _, file := range s.files("sessions", func(modified time.Time) bool { return modified.After(since) }) {
		var session Session
		if _, err := readJSON(file, &session); err == nil && session.Seen.After(since) && session.SameAs == "" {
			sessions = append(sessions, &session)
		}
	}
	slices.SortFunc(sessions, func(a, b *Session) int { return strings.Compare(a.Name, b.Name) })
	return sessions
}

func (s *State) files(folder string, keep func(modified time.Time) bool) []string {
	entries, _ := os.ReadDir(filepath.Join(s.dir, folder))
	var files []string
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".json" && keep(info.ModTime()) {
			files = append(files, filepath.Join(s.dir, folder, entry.Name()))
		}
	}
	return files
}

// Prune removes the sessions that have been silent for 7 days and have nothing
// queued. It reads the whole index, so it does so at most once a day.
func (s *State) Prune(hasQueuedWork func(*Session) bool) {
	marker := filepath.Join(s.dir, "pruned")
	if info, err := os.Stat(marker); err == nil && time.Since(info.ModTime()) < 24*time.Hour {
		return
	}
	_ = os.WriteFile(marker, nil, 0o600) // This makes no folder, so one that was just deleted stays gone.
	old := func(modified time.Time) bool { return time.Since(modified) > keptFor }
	for _, file := range s.files("sessions", old) {
		var session Session
		if _, err := readJSON(file, &session); errors.Is(err, errDamaged) || err == nil && !hasQueuedWork(&session) {
			_ = os.Remove(file)
		}
	}
	for _, file := range append(s.files("turns", old), s.files("messages", old)...) {
		_ = os.Remove(file)
	}
	for _, top := range s.Worktrees() {
		if _, err := os.Stat(top); errors.Is(err, os.ErrNotExist) {
			_ = os.Remove(s.file("worktrees", top))
		}
	}
}

// Check fails if a hook could not record an event: if the index cannot be written, or has a live session in a newer format.
func (s *State) Check() error {
	// The nearest folder that exists must let the rest be made.
	dir := filepath.Join(s.dir, "sessions")
	for _, err := os.Lstat(dir); errors.Is(err, os.ErrNotExist); _, err = os.Lstat(dir) {
		dir = filepath.Dir(dir)
	}
	if err := unix.Access(dir+"/.", unix.W_OK|unix.X_OK); err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	for _, file := range s.files("sessions", func(modified time.Time) bool { return time.Since(modified) < time.Hour }) {
		if _, err := readJSON(file, &Session{}); err != nil && !errors.Is(err, errDamaged) {
			return err
		}
	}
	return nil
}
