package timeline

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// Trim reads every record, so it leaves itself room before it has to run again. With a limit
// of 30 days it waits until a record is 31 days old, and with one of 500 MB it frees 50 MB more.
const (
	ageSlack  = 30
	sizeSlack = 10
)

// Trim deletes the oldest turns past the limits, and the contents that no record needs.
// Size spares the newest turn, the only copy of destroyed work, and the turns for which spare is true.
func (s *Store) Trim(ctx context.Context, tree *worktree.Worktree, spare func(*Record) bool) error {
	s.expireVaults()
	if s.Off() {
		for _, id := range s.IDs() {
			s.Remove(id)
		}
		return errors.Join(os.RemoveAll(s.dir), os.RemoveAll(string(s.Backups)))
	}
	overdue, tooLarge := s.pastLimits()
	if !overdue && !tooLarge && len(s.bulky().Names()) == 0 {
		return nil
	}
	unlock, err := s.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if slimmed := s.slim(ctx, tree); !slimmed && !overdue && !tooLarge {
		return nil
	}
	room := s.Limits.Bytes
	if tooLarge {
		room -= room / sizeSlack
	}
	needed, order := map[git.ID]bool{}, []byte(nil)
	unsealed := map[ID]bool{}
	for _, draft := range s.Drafts() {
		unsealed[draft.ID] = true
	}
	isNewest := true
	for _, place := range s.Newest() {
		record, err := s.Read(place.ID)
		if errors.Is(err, ErrDamaged) {
			record = &Record{ID: place.ID}
		} else if err != nil {
			return err
		}
		var contents []git.ID
		contents, place.Bytes = s.weigh(record, needed)
		room -= place.Bytes
		if !unsealed[place.ID] && (s.Expired(place.At) || room < 0 && !isNewest && !record.HasOnlyCopy() && !spare(record)) {
			s.Remove(place.ID)
			continue
		}
		for _, name := range contents {
			needed[name] = true
		}
		isNewest = isNewest && record.Changes == nil
		order = append(order, place.line()...)
	}
	for name := range s.Archive.Names() {
		if !needed[name] {
			s.Archive.Remove(name)
		}
	}
	return atomicfile.Write(s.orderFile(), order)
}

func (s *Store) pastLimits() (overdue, tooLarge bool) {
	var total int64
	for _, place := range s.readOrder() {
		total += place.Bytes
		overdue = overdue || time.Since(place.At)-s.Limits.Age/ageSlack > s.Limits.Age
	}
	return overdue, total > s.Limits.Bytes
}

// weigh returns a record's contents that are not counted yet, and their size with its own.
func (s *Store) weigh(record *Record, counted map[git.ID]bool) (contents []git.ID, bytes int64) {
	contents = record.Changes.Contents()
	slices.Sort(contents)
	contents = slices.DeleteFunc(slices.Compact(contents), func(name git.ID) bool { return counted[name] })
	bytes = sizeOf(s.recordFile(record.ID))
	for _, name := range contents {
		bytes += sizeOf(s.Archive.File(name))
	}
	vault := s.Vault(record.Origin)
	for _, name := range record.Changes.copies(true) {
		bytes += sizeOf(vault.File(name))
	}
	return contents, bytes
}
