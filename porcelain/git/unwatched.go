package git

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
)

// Unwatched returns the entries whose files Status does not look at: those that git is set to overlook, and submodules.
// Given any id of the repository, it starts no process for an ordinary index.
func (r *Repo) Unwatched(ctx context.Context, like ID) (map[string]Entry, error) {
	entries := map[string]Entry{}
	if x, err := index.Read(r.indexFile(), len(like)/2); err == nil && like != "" {
		for _, e := range x.Overlooked() {
			entries[string(e.Path)] = entryOf(e)
		}
		for _, e := range x.Entries {
			if Mode(e.Mode()) == Gitlink {
				entries[string(e.Path)] = entryOf(e)
			}
		}
		return entries, nil
	}
	out, err := r.output(ctx, "ls-files", "-z", "-v", "--stage", "--sparse")
	for _, record := range splitNUL(out) {
		info, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(info)
		if entry := parseEntry(fields[1], fields[2]); fields[0] == "h" || strings.EqualFold(fields[0], "s") || entry.Mode == Gitlink {
			entries[path] = entry
		}
	}
	return entries, err
}

// OtherWorktrees opens the repository's linked worktrees, less this one and those that are gone.
func (r *Repo) OtherWorktrees() (others []*Repo) {
	for _, dir := range r.OtherDirs() {
		if link := readLine(filepath.Join(dir, "gitdir")); link != "" {
			if other, ok := r.runner.Open(filepath.Dir(filters.Absolute(dir, link))); ok {
				others = append(others, other)
			}
		}
	}
	return others
}
