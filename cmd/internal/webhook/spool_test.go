package webhook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// open returns a spool and the events that it passes on.
func open(t *testing.T, dir string) (*spool, *[]string) {
	var stored []string
	s, err := openSpool(dir, func(e *event) { stored = append(stored, string(e.Event)) }, t.Logf)
	check(t, err)
	t.Cleanup(func() { _ = s.close() })
	return s, &stored
}

func newEvent(id, text string) *event { return &event{record: record{ID: id, Event: []byte(text)}} }

func TestCrashAtAnyByteKeepsWhatWasStored(t *testing.T) {
	s, _ := open(t, t.TempDir())
	first := newEvent("1", "handled")
	check(t, errors.Join(s.store(first), s.store(newEvent("2", "two")), s.finish(first), s.store(newEvent("3", "three"))))
	acknowledged := s.journal.size
	check(t, s.store(newEvent("4", "torn")))
	journal, err := os.ReadFile(s.journal.path)
	check(t, err)

	for size := acknowledged; size < s.journal.size-1; size++ {
		dir := t.TempDir()
		check(t, os.WriteFile(filepath.Join(dir, journalName), journal[:size], 0o600))
		restarted, stored := open(t, dir)
		check(t, errors.Join(restarted.store(newEvent("1", "repeated")), restarted.store(newEvent("4", "retried"))))
		if want := []string{"two", "three", "retried"}; !slices.Equal(*stored, want) {
			t.Fatalf("cut at byte %d: got %q, want %q", size, *stored, want)
		}
	}
}

func TestSpoolRefusals(t *testing.T) {
	busy, newer := t.TempDir(), t.TempDir()
	open(t, busy)
	check(t, os.WriteFile(filepath.Join(newer, journalName), []byte(`{"version": 2}`), 0o600))
	for dir, want := range map[string]string{busy: "another server", newer: journalName + " has format version 2"} {
		if _, err := openSpool(dir, nil, t.Logf); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestFailedWriteIsNeitherAcknowledgedNorRemembered(t *testing.T) {
	s, stored := open(t, t.TempDir())
	check(t, s.journal.file.Close())
	batch := []*event{newEvent("1", "x"), newEvent("1", "x")}
	s.storeBatch(batch, time.Now())
	if batch[0].err == nil || batch[1].err == nil || len(*stored) > 0 || s.seen.ids["1"] {
		t.Errorf("errors %v and %v, stored %q, seen %v", batch[0].err, batch[1].err, *stored, s.seen.ids)
	}
}

func TestJournalShrinksAsEventsAreHandled(t *testing.T) {
	s, _ := open(t, t.TempDir())
	for i := range 40 {
		e := newEvent(fmt.Sprint(i), strings.Repeat("x", compactionSlack/8))
		check(t, errors.Join(s.store(e), s.finish(e)))
	}
	info, err := os.Stat(s.journal.path)
	check(t, err)
	if info.Size() > 2*compactionSlack || info.Mode() != 0o600 {
		t.Errorf("the journal has %d bytes and mode %v", info.Size(), info.Mode())
	}
}

func TestFullBacklogRefusesUntilThereIsRoom(t *testing.T) {
	s, _ := open(t, t.TempDir())
	huge := newEvent("1", strings.Repeat("x", maxBacklogBytes))
	check(t, s.store(huge))
	if err := s.store(newEvent("2", "x")); !errors.Is(err, errBacklogFull) {
		t.Errorf("got %v, want %v", err, errBacklogFull)
	}
	check(t, errors.Join(s.finish(huge), s.store(newEvent("2", "x"))))
}

func TestSeenIDsAreBounded(t *testing.T) {
	var s seen
	now := time.Now()
	for i := range maxSeen + 1 {
		s.add(fmt.Sprint(i), now.Unix())
	}
	if s.prune(now); len(s.ids) != maxSeen || s.ids["0"] {
		t.Errorf("%d ids are left, the oldest among them: %v", len(s.ids), s.ids["0"])
	}
	if s.prune(now.Add(2 * rememberFor)); len(s.ids) != 0 {
		t.Errorf("%d expired ids are left", len(s.ids))
	}
}

func TestBodiesShareABudget(t *testing.T) {
	var inFiles atomic.Int64
	inFiles.Store(maxBytesInFiles)
	b := &body{dir: t.TempDir(), inFiles: &inFiles}
	_, err := b.Write(make([]byte, maxBytesInMemory))
	check(t, err)
	if _, err := b.Write([]byte("x")); !errors.Is(err, errTooManyBodies) {
		t.Errorf("got %v, want %v", err, errTooManyBodies)
	}
	if b.discard(); inFiles.Load() != maxBytesInFiles {
		t.Errorf("the budget is off by %d", inFiles.Load()-maxBytesInFiles)
	}
}
