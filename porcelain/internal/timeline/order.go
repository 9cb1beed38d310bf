package timeline

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Place is a record's position in the timeline.
type Place struct {
	ID ID
	At time.Time
	// Bytes is about how much the record added to the store.
	Bytes int64
}

// The order file has a line for each sealed record. It only spares readers opening them all, and Trim writes it anew.
func (s *Store) orderFile() string { return filepath.Join(s.dir, "order") }

func (p Place) line() []byte { return fmt.Appendf(nil, "\n%s %d %d", p.ID, p.At.UnixNano(), p.Bytes) }

// Seal adds a turn's changes to its record, once their contents have added some bytes to the archive. It needs the lock.
func (s *Store) Seal(id ID, changes Changes, ended time.Time, added int64) error {
	if err := s.Add(id, Fact{Changes: &changes}); err != nil {
		return err
	}
	return appendBytes(s.orderFile(), os.O_CREATE, Place{id, ended, added + sizeOf(s.recordFile(id))}.line())
}

// Write records a change that one of our own verbs has made, and that nobody has to commit. It needs the lock.
func (s *Store) Write(origin *Origin, changes Changes, ended time.Time, added int64) error {
	id := s.IDOf(origin.Turn.ID)
	if err := s.Begin(id, Fact{Began: origin, Ended: &Ending{At: ended, Finished: true}, Waiting: &[]ledger.Path{}}); err != nil {
		return err
	}
	return s.Seal(id, changes, ended, added)
}

func (s *Store) readOrder() map[ID]Place {
	data, _ := os.ReadFile(s.orderFile())
	places := make(map[ID]Place, len(data)/32)
	for line := range strings.SplitSeq(string(data), "\n") {
		id, rest, _ := strings.Cut(line, " ")
		at, size, _ := strings.Cut(rest, " ")
		nanos, atErr := strconv.ParseInt(at, 10, 64)
		if bytes, err := strconv.ParseInt(size, 10, 64); err == nil && atErr == nil {
			places[ID(id)] = Place{ID(id), time.Unix(0, nanos), bytes + places[ID(id)].Bytes}
		}
	}
	return places
}

// Newest lists all records, newest first. One that is not sealed goes by its last step.
func (s *Store) Newest() []Place {
	known := s.readOrder()
	for _, draft := range s.Drafts() {
		if written := draft.Written(); !written.IsZero() {
			known[draft.ID] = Place{ID: draft.ID, At: written}
		}
	}
	ids := s.IDs()
	places := make([]Place, 0, len(ids))
	for _, id := range ids {
		place, listed := known[id]
		if !listed {
			place = s.placeOf(id)
		}
		places = append(places, place)
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.ID, b.ID)) })
	return places
}

func (s *Store) placeOf(id ID) Place {
	if record, err := s.Read(id); err == nil && record.Ended != nil {
		return Place{ID: id, At: record.Ended.At}
	}
	if info, err := os.Stat(s.recordFile(id)); err == nil {
		return Place{ID: id, At: info.ModTime()}
	}
	return Place{ID: id}
}

func sizeOf(file string) int64 {
	if info, err := os.Lstat(file); err == nil {
		return info.Size()
	}
	return 0
}
