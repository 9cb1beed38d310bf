package git

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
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
			listing.Entries[string(path)] = IndexEntry{parseEntry(fields[1], fields[2]), fields[0] != "H"}
		}
	}
	return listing, err
}

// Comparison is how an index stands against a commit.
type Comparison struct {
	// Entries are those of the paths that were asked about.
	Entries map[string]IndexEntry
	// Staged and Unmerged cover the whole index.
	Staged   []Change
	Unmerged bool
}

// CompareIndex looks some paths up in the index, and compares it with a commit, or with nothing.
func (r *Repo) CompareIndex(ctx context.Context, base ID, paths []string) (c Comparison, err error) {
	err = parallel.Do(
		func() (err error) { c.Entries, err = r.lookUp(ctx, paths); return err },
		func() error {
			out, err := r.onTrees(ctx, slices.Concat([]string{"diff-index", "--cached", string(NoRenames)}, rawDiff), base)
			if err == nil {
				c.Staged, c.Unmerged, err = parseRawRecords(out)
			}
			return err
		},
	)
	return c, err
}

func (r *Repo) lookUp(ctx context.Context, paths []string) (map[string]IndexEntry, error) {
	wanted := make(map[string]bool, len(paths))
	for _, path := range paths {
		wanted[path] = true
	}
	listing, err := r.listIndex(ctx, wanted, fewPathspecs(paths))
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
