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

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Place is a record's position in the timeline.
type Place struct {
	ID ID
	At time.Time
	// Rank orders the records. It is At, unless the clock has been set back.
	Rank Rank
	// Bytes is about how much the record added to the store.
	Bytes int64
}

// The order file has a line for each sealed record. It only spares readers opening them all, and Trim writes it anew.
func (s *Store) orderFile() string { return filepath.Join(s.dir, "order") }

func (p Place) line() []byte {
	return fmt.Appendf(nil, "\n%s %d %d %d", p.ID, p.At.UnixNano(), p.Bytes, p.Rank)
}

// Seal adds a turn's changes to its record, once their contents have added some bytes to the store. It needs the lock.
func (s *Store) Seal(id ID, changes Changes, ended time.Time, added int64) error {
	if err := s.Add(id, Fact{Changes: &changes}); err != nil {
		return err
	}
	if err := s.markBulky(id, changes, added); err != nil {
		return err
	}
	place := s.placeOf(id, ended)
	place.Bytes = added + sizeOf(s.recordFile(id))
	s.rankAfter(place.Rank)
	return appendBytes(s.orderFile(), os.O_CREATE, place.line())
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
		// Older lines have no rank.
		fields := append(strings.Fields(line), "0")
		if len(fields) < 4 {
			continue
		}
		id := ID(fields[0])
		nanos, atErr := strconv.ParseInt(fields[1], 10, 64)
		bytes, bytesErr := strconv.ParseInt(fields[2], 10, 64)
		rank, rankErr := strconv.ParseInt(fields[3], 10, 64)
		if cmp.Or(atErr, bytesErr, rankErr) == nil {
			places[id] = Place{id, time.Unix(0, nanos), Rank(max(rank, nanos)), bytes + places[id].Bytes}
		}
	}
	return places
}

// Newest lists all records, newest first. One that is not sealed goes by its last step.
func (s *Store) Newest() []Place {
	known := s.readOrder()
	for _, draft := range s.Drafts() {
		if written := draft.Written(); !written.IsZero() {
			known[draft.ID] = s.placeOf(draft.ID, written)
		}
	}
	ids := s.IDs()
	places := make([]Place, 0, len(ids))
	for _, id := range ids {
		place, listed := known[id]
		if !listed {
			place = s.placeOf(id, time.Time{})
		}
		places = append(places, place)
	}
	slices.SortFunc(places, func(a, b Place) int { return cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(a.ID, b.ID)) })
	return places
}

// placeOf reads a record's place. The zero time stands for that of its end.
func (s *Store) placeOf(id ID, at time.Time) Place {
	record, err := s.Read(id)
	if err != nil {
		record = &Record{}
	}
	if at.IsZero() && record.Ended != nil {
		at = record.Ended.At
	}
	if info, err := os.Stat(s.recordFile(id)); at.IsZero() && err == nil {
		at = info.ModTime()
	}
	return Place{ID: id, At: at, Rank: max(record.Rank, Rank(at.UnixNano()))}
}

// Rank is a time in nanoseconds, by a clock that never goes back.
type Rank int64

// NextRank is above every rank so far.
func (s *Store) NextRank() Rank { return s.rankAfter(Rank(time.Now().UnixNano())) }

// rankAfter moves the clock on to at least a rank. If it cannot be stored, the wall clock has to do.
func (s *Store) rankAfter(least Rank) Rank {
	file := filepath.Join(s.dir, "clock")
	data, _ := os.ReadFile(file)
	last, _ := strconv.ParseInt(string(data), 10, 64)
	rank := max(least, Rank(last+1))
	_ = atomicfile.WriteFleeting(file, fmt.Append(nil, rank))
	return rank
}

func sizeOf(file string) int64 {
	if info, err := os.Lstat(file); err == nil {
		return info.Size()
	}
	return 0
}
