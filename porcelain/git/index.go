package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// UsingIndex returns a Repo that works on another index file.
func (r *Repo) UsingIndex(file string) *Repo {
	private := *r
	private.index = file
	return &private
}

func (r *Repo) indexFile() string { return cmp.Or(r.index, filepath.Join(r.Dir, "index")) }

// CopyIndex returns a Repo that works on a copy of the index. A copy, unlike an
// index read from a tree, keeps the stat data and the sparse checkout.
func (r *Repo) CopyIndex(file string) (*Repo, error) {
	// An earlier copy may be linked to the real index by now, and must not be written through.
	_ = os.Remove(file)
	in, err := os.Open(r.indexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return r.UsingIndex(file), nil
	} else if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(out, in)
	// git distrusts the stat data of files that are as new as the index itself.
	return r.UsingIndex(file), errors.Join(err, out.Chmod(info.Mode()), out.Close(), os.Chtimes(file, info.ModTime(), info.ModTime()))
}

// SetEntries writes entries into the index, without stat data. A zero Entry removes its path.
func (r *Repo) SetEntries(ctx context.Context, entries map[string]Entry) error {
	if len(entries) == 0 {
		return nil
	}
	empty, err := r.emptyTree(ctx)
	if err != nil {
		return err
	}
	// Removals go first, to make room where a file becomes a folder.
	var removals, additions []string
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[path]
		if entry.Exists() {
			additions = append(additions, fmt.Sprintf("%o %s\t%s", entry.Mode, entry.ID, path))
		} else {
			removals = append(removals, fmt.Sprintf("0 %s\t%s", empty, path))
		}
	}
	return r.write(ctx, command{args: []string{"update-index", "-z", "--index-info"}, stdin: joinNUL(append(removals, additions...))})
}

// Stage copies files from the worktree into the index, through the user's filters.
func (r *Repo) Stage(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return r.write(ctx, command{args: []string{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, stdin: joinNUL(paths)})
}

// RefreshIndex brings the index's stat data up to date.
func (r *Repo) RefreshIndex(ctx context.Context) error {
	return r.write(ctx, command{args: []string{"update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh"}})
}

// RefreshEntries is RefreshIndex for some paths, which spares a large worktree a look at every file.
func (r *Repo) RefreshEntries(ctx context.Context, paths []string) error {
	if pathspecs := fewPathspecs(paths); pathspecs != nil || len(paths) == 0 {
		return r.write(ctx, command{args: append([]string{"add", "--refresh", "--"}, pathspecs...)})
	}
	return r.RefreshIndex(ctx)
}

// WriteTree stores the index as a tree.
func (r *Repo) WriteTree(ctx context.Context) (ID, error) {
	return r.id(ctx, command{args: []string{"write-tree"}, changes: true})
}

// TreeWith sets entries in a private index, and stores it as a tree.
func (r *Repo) TreeWith(ctx context.Context, entries map[string]Entry) (ID, error) {
	if err := r.SetEntries(ctx, entries); err != nil {
		return "", err
	}
	return r.WriteTree(ctx)
}

// LockPatience is how long another git's lock is waited for.
const LockPatience = 2 * time.Second

// RetryOnLock retries a step that fails because another git holds a lock.
func RetryOnLock(step func() error) error {
	err := step()
	for deadline := time.Now().Add(LockPatience); IsLocked(err) && time.Now().Before(deadline); err = step() {
		time.Sleep(20 * time.Millisecond)
	}
	return err
}

// IsLocked reports whether git failed because another process holds a lock file.
func IsLocked(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && strings.Contains(failure.Stderr, "lock") && strings.Contains(failure.Stderr, ": File exists")
}

// ReadTree makes a private index hold a commit's files, or none.
func (r *Repo) ReadTree(ctx context.Context, commit ID) error {
	tree, err := r.orEmptyTree(ctx, commit)
	if err != nil {
		return err
	}
	return r.write(ctx, command{args: []string{"read-tree", "--no-sparse-checkout", "--no-recurse-submodules", string(tree)}})
}

// ReapplySparse marks again the entries that a sparse checkout leaves out, which SetEntries does not.
func (r *Repo) ReapplySparse(ctx context.Context, config Config) error {
	if !config.Bool("core.sparsecheckout") {
		return nil
	}
	return r.write(ctx, command{args: []string{"sparse-checkout", "reapply"}})
}
