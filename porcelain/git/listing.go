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

// LookUp returns the index's entries of the wanted paths.
func (r *Repo) LookUp(ctx context.Context, wanted map[string]bool) (map[string]IndexEntry, error) {
	out, err := r.output(ctx, append([]string{"ls-files", "-z", "-v", "--stage", "--"}, fewPathspecs(slices.Sorted(maps.Keys(wanted)))...)...)
	entries := map[string]IndexEntry{}
	for record := range bytes.SplitSeq(out, []byte{0}) {
		if info, path, ok := bytes.Cut(record, []byte("\t")); ok && wanted[string(path)] {
			fields := strings.Fields(string(info))
			entries[string(path)] = IndexEntry{parseEntry(fields[1], fields[2]), fields[0] != "H" && fields[0] != "M"}
		}
	}
	return entries, err
}

// HasUnmerged reports whether the index has a conflict.
func (r *Repo) HasUnmerged(ctx context.Context) (bool, error) {
	out, err := r.output(ctx, "ls-files", "--unmerged")
	return len(out) > 0, err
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
