// Package browse reads the timeline for a person: it lists turns, finds one by name, and shows its diff.
package browse

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Browser reads one repository's timeline, from one of its worktrees.
type Browser struct {
	Tree  *worktree.Worktree
	Store *timeline.Store
	// Prefix is shown before each path, for a submodule that is seen from its parent.
	Prefix string
	// Damaged collects the records that were passed over.
	Damaged []timeline.ID

	ledgers map[ledger.Path]*queue
	drafts  map[timeline.ID][]timeline.Draft
	// byCommit has the newest records, and unread the rest.
	byCommit map[git.ID][]*timeline.Record
	unread   []timeline.Place
}

// Filter selects turns. Its zero value takes all.
type Filter struct {
	// Paths are files or folders, from the top. "." is the top itself.
	Paths []string
	Since time.Time
	Limit int
}

// Covers reports whether a path is one of some files, or lies in one of some folders.
func Covers(paths []string, path ledger.Path) bool { return filters.Covers(string(path), paths...) }

// List returns the turns, newest first.
func (b *Browser) List(ctx context.Context, filter Filter) ([]Turn, error) {
	turns := []Turn{}
	err := b.each(ctx, filter.Since, func(entry *Entry) bool {
		if len(filter.Paths) == 0 || slices.ContainsFunc(filter.Paths, entry.MayHaveChanged) {
			turns = append(turns, b.Describe(ctx, entry))
		}
		return len(turns) != filter.Limit || filter.Limit == 0
	})
	return turns, err
}

// Touching returns the turns that changed a file, newest first.
func (b *Browser) Touching(ctx context.Context, path string) (entries []*Entry, err error) {
	err = b.each(ctx, time.Time{}, func(entry *Entry) bool {
		if slices.ContainsFunc(entry.Files, func(file timeline.File) bool { return string(file.Path) == path }) {
			entries = append(entries, entry)
		}
		return true
	})
	return entries, err
}

// Entry is a record with its files, which for an open turn come from its draft.
type Entry struct {
	*timeline.Record
	Place timeline.Place
	Files []timeline.File
}

// MayHaveChanged reports whether the turn changed a file or a folder, or the submodule that has it.
func (e *Entry) MayHaveChanged(path string) bool {
	isNamed := func(changed ledger.Path) bool { return Covers([]string{path}, changed) }
	hasIt := func(submodule ledger.Path) bool {
		return isNamed(submodule) || strings.HasPrefix(path, string(submodule)+"/")
	}
	return slices.ContainsFunc(e.Submodules, hasIt) || slices.ContainsFunc(e.Files, func(file timeline.File) bool { return isNamed(file.Path) })
}

func (e *Entry) didAnything() bool {
	return len(e.Files)+len(e.Commits)+len(e.Submodules) > 0 || e.Changes != nil && e.Changes.Move != nil
}

// each visits the turns that have changed anything, newest first, for as long as visit returns true.
func (b *Browser) each(ctx context.Context, since time.Time, visit func(*Entry) bool) error {
	for _, place := range b.Store.Newest() {
		if b.Store.Expired(place.At) || place.At.Before(since) {
			continue
		}
		entry, err := b.open(ctx, place)
		switch {
		case errors.Is(err, timeline.ErrDamaged):
			b.Damaged = append(b.Damaged, place.ID)
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case entry.didAnything() && !visit(entry):
			return nil
		}
	}
	return nil
}

func (b *Browser) open(ctx context.Context, place timeline.Place) (*Entry, error) {
	record, err := b.Store.Read(place.ID)
	if err != nil {
		return nil, err
	}
	entry := &Entry{record, place, record.Files()}
	err = b.read(ctx, entry, func(now *Entry, _ reader) { entry = now })
	return entry, err
}

func (b *Browser) draftsOf(id timeline.ID) []timeline.Draft {
	if b.drafts == nil {
		b.drafts = map[timeline.ID][]timeline.Draft{}
		for _, draft := range b.Store.Drafts() {
			b.drafts[draft.ID] = append(b.drafts[draft.ID], draft)
		}
	}
	return b.drafts[id]
}

// Lineage returns a turn, and then those that have taken over its work.
func (b *Browser) Lineage(record *timeline.Record) []*timeline.Record {
	records := []*timeline.Record{record}
	for record.Heir != "" && !slices.ContainsFunc(records, func(seen *timeline.Record) bool { return seen.ID == record.Heir }) {
		heir, err := b.Store.Read(record.Heir)
		if err != nil {
			break
		}
		record, records = heir, append(records, heir)
	}
	return records
}

func (b *Browser) lastHeir(record *timeline.Record) *timeline.Record {
	lineage := b.Lineage(record)
	return lineage[len(lineage)-1]
}

// Commits lists the commits that have a turn's work, oldest first.
func (b *Browser) Commits(record *timeline.Record) []timeline.Commit {
	var commits []timeline.Commit
	for _, record := range b.Lineage(record) {
		for _, commit := range record.Commits {
			commits = append(slices.DeleteFunc(commits, func(known timeline.Commit) bool { return known.ID == commit.ID }), commit)
		}
	}
	return commits
}

// WithCommit returns the records of the turns whose work is in a commit.
func (b *Browser) WithCommit(id git.ID) []*timeline.Record {
	// The turns of one commit are near each other, so the search need not go on to the oldest.
	const beyondTheFirst = 100
	if b.byCommit == nil {
		b.byCommit, b.unread = map[git.ID][]*timeline.Record{}, b.Store.Newest()
	}
	for further := beyondTheFirst; further > 0 && len(b.unread) > 0; b.unread = b.unread[1:] {
		if record, err := b.Store.Read(b.unread[0].ID); err == nil {
			for _, commit := range record.Commits {
				b.byCommit[commit.ID] = append(b.byCommit[commit.ID], record)
			}
		}
		if b.byCommit[id] != nil {
			further--
		}
	}
	return b.byCommit[id]
}
