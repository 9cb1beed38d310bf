package webhook

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	journalName = "events.jsonl"

	maxBacklogBytes = 32 << 20
	eventOverhead   = 256     // roughly what an event costs in memory besides its bytes
	compactionSlack = 1 << 20 // the journal is compacted at twice its last compacted size, plus this
)

var errBacklogFull = errors.New("too many events are waiting")

// An event is a delivery on its way through the spool.
type event struct {
	record
	answered chan struct{} // closed once the sender has its answer; nil after a restart
	err      error         // why it was not stored
}

func (e *event) cost() int { return len(e.Event) + len(e.Session) + eventOverhead }

// A spool keeps events on disk from before they are acknowledged until they are handled.
type spool struct {
	lock   *flock.Flock
	stored func(*event) // called in the order of the journal
	logf   func(format string, args ...any)

	inboxMu sync.Mutex
	inbox   []*event

	mu        sync.Mutex
	journal   journal
	compactAt int64
	seen      seen
	waiting   map[uint64]*event
	backlog   int // the cost of the waiting events
	lastSeq   uint64
}

// openSpool locks dir, and passes on the events that an earlier server left.
func openSpool(dir string, stored func(*event), logf func(string, ...any)) (*spool, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s := &spool{
		lock:    flock.New(filepath.Join(dir, "lock")),
		stored:  stored,
		logf:    logf,
		journal: journal{path: filepath.Join(dir, journalName)},
		waiting: map[uint64]*event{},
	}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("another server is using %s; stop it first", dir)
	}
	damaged, err := s.journal.read(func(r record) { s.apply(&event{record: r}) })
	if err == nil {
		err = s.compact()
	}
	if err != nil {
		return nil, errors.Join(err, s.lock.Unlock())
	}
	if damaged > 0 {
		logf("%s: skipped torn or damaged lines: %d", s.journal.path, damaged)
	}
	for _, seq := range slices.Sorted(maps.Keys(s.waiting)) {
		stored(s.waiting[seq])
	}
	return s, nil
}

// apply brings the state in memory up to one record of the journal.
func (s *spool) apply(e *event) {
	s.seen.add(e.ID, e.At)
	if e.Seq != 0 {
		s.waiting[e.Seq] = e
		s.backlog += e.cost()
		s.lastSeq = max(s.lastSeq, e.Seq)
	}
	if done, ok := s.waiting[e.Done]; ok {
		delete(s.waiting, e.Done)
		s.backlog -= done.cost()
	}
}

// store returns once e, or an earlier delivery with its id, is safe on disk.
// Events that arrive during one sync share the next: whoever gets the lock stores them all.
func (s *spool) store(e *event) error {
	s.inboxMu.Lock()
	s.inbox = append(s.inbox, e)
	s.inboxMu.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.inboxMu.Lock()
	batch := s.inbox
	s.inbox = nil
	s.inboxMu.Unlock()
	s.storeBatch(batch, time.Now())
	return e.err
}

func (s *spool) storeBatch(batch []*event, now time.Time) {
	s.seen.prune(now)
	var fresh, twins []*event
	var records []record
	backlog := s.backlog
	for _, e := range batch {
		switch {
		case s.seen.ids[e.ID]:
		case e.ID != "" && slices.ContainsFunc(fresh, func(f *event) bool { return f.ID == e.ID }):
			twins = append(twins, e)
		case backlog >= maxBacklogBytes:
			e.err = errBacklogFull
		default:
			s.lastSeq++
			e.Seq, e.At = s.lastSeq, now.Unix()
			backlog += e.cost()
			fresh, records = append(fresh, e), append(records, e.record)
		}
	}
	if len(fresh) == 0 {
		return
	}
	if err := s.journal.append(records, true); err != nil {
		for _, e := range slices.Concat(fresh, twins) {
			e.err = err
		}
		return
	}
	for _, e := range fresh {
		s.apply(e)
		s.stored(e)
	}
}

// finish records that e was handled.
func (s *spool) finish(e *event) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	done := record{Done: e.Seq}
	s.apply(&event{record: done})
	err := s.journal.append([]record{done}, false)
	if s.journal.size > s.compactAt {
		if err := s.compact(); err != nil {
			s.logf("cannot compact %s: %v", s.journal.path, err)
		}
	}
	return err
}

// compact rewrites the journal with only the remembered ids and the waiting events.
func (s *spool) compact() error {
	s.seen.prune(time.Now())
	records := slices.Clone(s.seen.order)
	for _, e := range s.waiting {
		records = append(records, record{Seq: e.Seq, Session: e.Session, Event: e.Event})
	}
	err := s.journal.rewrite(records)
	s.compactAt = 2*s.journal.size + compactionSlack
	return err
}

// close leaves no handled event on disk. Later calls of store fail.
func (s *spool) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.compact(); err != nil {
		s.logf("cannot compact %s: %v", s.journal.path, err)
	}
	return errors.Join(s.journal.file.Close(), s.lock.Unlock())
}
