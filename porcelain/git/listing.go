package git

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/index"
)

// IndexEntry is a path's place in the index.
type IndexEntry struct {
	Entry
	// Overlooked is true for skip-worktree and assume-unchanged entries.
	Overlooked bool
}

// LookUp returns the index's entries of the wanted paths. It starts no process for an ordinary index.
func (r *Repo) LookUp(ctx context.Context, wanted map[string]bool) (map[string]IndexEntry, error) {
	if x, err := r.readIndex(ctx); err == nil {
		defer x.Close()
		return LookUpIn(x, wanted), nil
	}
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

// LookUpIn is LookUp in an index that has been read already.
func LookUpIn(x *index.Index, wanted map[string]bool) map[string]IndexEntry {
	entries := map[string]IndexEntry{}
	for path := range wanted {
		if e, found := x.Entries.Find(path); found {
			entries[path] = IndexEntry{Entry: entryOf(e)}
		} else if e, found := x.Overlooked.Find(path); found {
			entries[path] = IndexEntry{Entry: entryOf(e), Overlooked: true}
		}
	}
	return entries
}

// readIndex fails before the first commit, where the size of an id is not known.
func (r *Repo) readIndex(ctx context.Context) (*index.Index, error) {
	head, err := r.Head(ctx)
	if err != nil {
		return nil, err
	}
	return index.Read(r.indexFile(), head.Commit.Size())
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

// Unwatched returns the entries whose files Status does not look at: those that git is set to overlook, and submodules.
// It starts no process for an ordinary index.
func (r *Repo) Unwatched(ctx context.Context) (map[string]Entry, error) {
	entries := map[string]Entry{}
	if x, err := r.readIndex(ctx); err == nil {
		defer x.Close()
		for e := range x.Overlooked.All() {
			entries[string(e.Path)] = entryOf(e)
		}
		for e := range x.Entries.All() {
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

// FilesNamed lists the files that have one of some parts in their names, whether they are tracked, ignored or neither, and perhaps more.
// It enters no ignored folder, and is faster than Status since it looks at no file. A file of CachedStatus, if given, spares it the walk.
func (r *Repo) FilesNamed(ctx context.Context, cacheFile string, parts ...string) ([]string, error) {
	if paths, known := r.cachedNames(ctx, cacheFile, parts); known {
		return paths, nil
	}
	args, globs := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}, []string{"--"}
	for _, part := range parts {
		glob := "*" + part + "*"
		args, globs = append(args, "--exclude=!"+glob, "--exclude="+glob+"/"), append(globs, glob)
	}
	return r.records(ctx, command{args: append(args, globs...)})
}

// TrackedIn lists the index's files under some folders.
func (r *Repo) TrackedIn(ctx context.Context, folders []string) ([]string, error) {
	args := []string{"ls-files", "-z", "--"}
	for _, folder := range folders {
		args = append(args, ":(literal)"+folder)
	}
	out, err := r.output(ctx, args...)
	return splitNUL(out), err
}
