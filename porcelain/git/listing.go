package git

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
)

// IndexEntry is a path's place in the index.
type IndexEntry struct {
	Entry
	// Overlooked is true for skip-worktree and assume-unchanged entries.
	Overlooked bool
}

// Listing is part of an index.
type Listing struct {
	Entries  map[string]IndexEntry
	Total    int
	Unmerged bool
}

// ListIndex counts the index's entries, and returns those of the wanted paths.
func (r *Repo) ListIndex(ctx context.Context, wanted map[string]bool) (Listing, error) {
	return r.listIndex(ctx, wanted, nil)
}

func (r *Repo) listIndex(ctx context.Context, wanted map[string]bool, pathspecs []string) (Listing, error) {
	out, err := r.output(ctx, append([]string{"ls-files", "-z", "-v", "--stage", "--"}, pathspecs...)...)
	listing := Listing{Entries: map[string]IndexEntry{}}
	for record := range bytes.SplitSeq(out, []byte{0}) {
		info, path, ok := bytes.Cut(record, []byte("\t"))
		if !ok {
			continue
		}
		listing.Total++
		listing.Unmerged = listing.Unmerged || !bytes.HasSuffix(info, []byte(" 0"))
		if wanted[string(path)] {
			fields := strings.Fields(string(info))
			listing.Entries[string(path)] = IndexEntry{parseEntry(fields[1], fields[2]), fields[0] != "H" && fields[0] != "M"}
		}
	}
	return listing, err
}

// LookUp returns the index's entries of the wanted paths. Unlike ListIndex, it has git list no more than it must.
func (r *Repo) LookUp(ctx context.Context, wanted map[string]bool) (map[string]IndexEntry, error) {
	listing, err := r.listIndex(ctx, wanted, fewPathspecs(slices.Sorted(maps.Keys(wanted))))
	return listing.Entries, err
}

// fewPathspecs returns none for many paths, since git compares every pathspec with every entry.
func fewPathspecs(paths []string) []string {
	const many = 20
	if len(paths) > many {
		return nil
	}
	var pathspecs []string
	for _, path := range paths {
		pathspecs = append(pathspecs, ":(literal)"+path)
	}
	return pathspecs
}
