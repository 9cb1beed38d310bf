package git

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
)

// With a smaller index, of about 500 files, a cache saves too little.
const smallestCachedIndex = 40 << 10

// CachedStatus is Status at less than half the cost. It asks git only about the names that have come
// since an earlier call with the same file, but it still looks at every tracked file. With no file it asks git about all.
func (r *Repo) CachedStatus(ctx context.Context, file string) (Status, error) {
	if info, err := os.Stat(r.indexFile()); err != nil || file == "" || info.Size() < smallestCachedIndex {
		return r.uncachedStatus(ctx)
	}
	return r.cachedStatus(ctx, file)
}

func (r *Repo) uncachedStatus(ctx context.Context) (status Status, err error) {
	var hidden []string
	err = parallel.Do(
		func() (err error) { status, err = r.Status(ctx); return err },
		func() (err error) { hidden, err = r.hiddenEdits(ctx); return err },
	)
	status.HiddenEdits = hidden
	return status, err
}

func (r *Repo) cachedStatus(ctx context.Context, file string) (Status, error) {
	head, err := r.Head(ctx)
	if err != nil || head.Commit == "" {
		return r.uncachedStatus(ctx)
	}
	cache, err := r.openStatusCache(ctx, file, head)
	if err != nil {
		return r.uncachedStatus(ctx)
	}
	defer cache.Index.Close()
	if cache.KnowsNothing() {
		return r.statusIntoCache(ctx, cache)
	}
	status, err := r.statusFromCache(ctx, file, cache, head.Commit)
	if now, _ := r.Head(ctx); err != nil || now != head || !cache.Index.Current() {
		return r.uncachedStatus(ctx)
	}
	cache.Save()
	return status, nil
}

func (r *Repo) statusIntoCache(ctx context.Context, cache *index.Cache) (Status, error) {
	var out []byte
	_, err := cache.Others(ctx, func([]string) (_ []byte, err error) {
		out, err = r.status(ctx, allFiles...)
		return out, err
	})
	if err != nil {
		return Status{}, err
	}
	if cache.Index.Current() {
		cache.Save()
	}
	status, err := parseStatus(out)
	status.HiddenEdits = withDeletions(cache.Index.HiddenEdits(r.Top))
	return status, err
}

func (r *Repo) openStatusCache(ctx context.Context, file string, head Head) (*index.Cache, error) {
	return index.OpenCache(file, index.Worktree{
		Source: r.configSource(ctx), IndexFile: r.indexFile(), IDSize: head.Commit.Size(), IsWorktree: r.runner.isWorktree, Ignored: r.Ignored,
	})
}

// isWorktree asks all that git does of a nested repository. git lists the files of one that fails.
func (r Runner) isWorktree(top string) bool {
	nested, ok := r.Open(top)
	if !ok {
		return false
	}
	head := readLine(filepath.Join(nested.Dir, "HEAD"))
	searchable := func(folder string) bool { return exists(filepath.Join(nested.commonDir, folder) + "/.") }
	return (strings.HasPrefix(head, "ref: refs/") || isObjectID(head)) && searchable("objects") && searchable("refs")
}

// statusFromCache puts together the staged, the edited and the untracked files.
func (r *Repo) statusFromCache(ctx context.Context, file string, cache *index.Cache, head ID) (status Status, err error) {
	var staged []Change
	var others []index.Other
	var compare func() (changed, doubtful []index.Entry)
	err = parallel.Do(
		func() (err error) { staged, _, err = r.CompareIndex(ctx, file, head); return err },
		func() (err error) { others, err = r.othersIn(ctx, cache); return err },
		func() error { compare = cache.Stat(); return nil },
	)
	if err != nil {
		return Status{}, err
	}
	for _, change := range staged {
		status.Dirty = append(status.Dirty, DirtyFile{Path: change.Path, Head: change.Old, Index: change.New})
	}
	changed, doubtful := compare()
	edited, err := r.editedFiles(ctx, changed, doubtful)
	status.Dirty = append(status.Dirty, edited...)
	for _, other := range others {
		if other.Ignored {
			status.Ignored = append(status.Ignored, other.Path)
		} else {
			status.Dirty = append(status.Dirty, DirtyFile{Path: strings.TrimSuffix(other.Path, "/")})
		}
	}
	status.Dirty, status.HiddenEdits = firstOfEach(status.Dirty), withDeletions(cache.Index.HiddenEdits(r.Top))
	slices.Sort(status.Ignored)
	return status, err
}

func (r *Repo) othersIn(ctx context.Context, cache *index.Cache) ([]index.Other, error) {
	return cache.Others(ctx, func(paths []string) ([]byte, error) {
		return r.status(ctx, slices.Concat(allFiles, []string{"--"}, fewPathspecs(paths))...)
	})
}

// cachedNames is FilesNamed, where a cache knows the worktree.
func (r *Repo) cachedNames(ctx context.Context, file string, parts []string) (paths []string, known bool) {
	head, err := r.Head(ctx)
	if err != nil || head.Commit == "" || !exists(file) {
		return nil, false
	}
	cache, err := r.openStatusCache(ctx, file, head)
	if err != nil {
		return nil, false
	}
	defer cache.Index.Close()
	if cache.KnowsNothing() {
		return nil, false
	}
	others, err := r.othersIn(ctx, cache)
	add := func(path []byte) {
		if slices.ContainsFunc(parts, func(part string) bool { return bytes.Contains(path, []byte(part)) }) {
			paths = append(paths, string(path))
		}
	}
	for _, other := range others {
		add([]byte(other.Path))
	}
	for _, entries := range []index.Entries{cache.Index.Entries, cache.Index.Overlooked} {
		for e := range entries.All() {
			add(e.Path)
		}
	}
	return paths, err == nil && cache.Index.Current()
}

// editedFiles lists those that differ from the index, as if nothing were staged.
func (r *Repo) editedFiles(ctx context.Context, changed, doubtful []index.Entry) ([]DirtyFile, error) {
	var edited []DirtyFile
	for _, e := range changed {
		edited = append(edited, DirtyFile{Path: string(e.Path), Head: entryOf(e), Index: entryOf(e)})
	}
	var paths []string
	for _, e := range doubtful {
		if !r.submoduleIsAt(ctx, string(e.Path), entryOf(e)) {
			paths = append(paths, string(e.Path))
		}
	}
	if len(paths) == 0 {
		return edited, nil
	}
	out, err := r.status(ctx, append([]string{"--untracked-files=no", "--"}, fewPathspecs(paths)...)...)
	if err != nil {
		return nil, err
	}
	asked, err := parseStatus(out)
	return append(edited, asked.Dirty...), err
}

func entryOf(e index.Entry) Entry { return Entry{Mode(e.Mode()), ID(e.ID())} }

func (r *Repo) submoduleIsAt(ctx context.Context, path string, entry Entry) bool {
	if entry.Mode != Gitlink {
		return false
	}
	nested, ok := r.Nested(path)
	if !ok {
		return false
	}
	resolved, _ := filepath.EvalSymlinks(nested.Top)
	head, err := nested.Head(ctx)
	return err == nil && resolved == nested.Top && head.Commit == entry.ID
}
