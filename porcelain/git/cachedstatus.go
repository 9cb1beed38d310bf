package git

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
)

// With a smaller index, of about 500 files, a cache saves too little.
const smallestCachedIndex = 40 << 10

// CachedStatus is Status at about half the cost, and mostly without a process, if no name has
// come or gone since an earlier call with the same file. It still looks at every tracked file.
func (r *Repo) CachedStatus(ctx context.Context, file string) (Status, error) {
	if info, err := os.Stat(r.indexFile()); err != nil || info.Size() < smallestCachedIndex {
		return r.Status(ctx)
	}
	return r.cachedStatus(ctx, file)
}

func (r *Repo) cachedStatus(ctx context.Context, file string) (Status, error) {
	head, err := r.Head(ctx)
	if err != nil || head.Commit == "" {
		return r.Status(ctx)
	}
	var cache statusCache
	var tracked *index.Index
	var fresh bool
	err = parallel.Do(
		func() (err error) {
			tracked, err = index.Read(r.indexFile(), hex.DecodedLen(len(head.Commit)))
			return err
		},
		func() (err error) {
			if cache = readStatusCache(file); !r.holds(cache.Rules, head) {
				cache.Rules, err = r.readStatusRules(ctx, cache.Rules.Files, head)
				cache.Tracked = nil
				cache.save(file)
			}
			fresh = cache.Tracked != nil && cache.Folders.Holds(r.Top, r.runner.isWorktree)
			return err
		},
	)
	if err != nil || cache.Rules.Unusual {
		return r.Status(ctx)
	}
	if fresh && cache.tracks(tracked) {
		level := cache.Level
		status, err := r.statusFromCache(ctx, &cache, head.Commit, tracked)
		if now, _ := r.Head(ctx); err == nil && now == head && tracked.Current() {
			if cache.Level != level || !bytes.Equal(cache.Checksum, tracked.Checksum) {
				cache.Checksum = tracked.Checksum
				cache.save(file)
			}
			return status, nil
		}
		cache.Level = level
	}
	return r.renewStatusCache(ctx, file, cache, tracked)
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

// statusFromCache adds the staged and the edited files to the untracked ones, and updates the cache's Level.
func (r *Repo) statusFromCache(ctx context.Context, cache *statusCache, head ID, tracked *index.Index) (Status, error) {
	var staged []Change
	var edited []DirtyFile
	err := parallel.Do(
		func() (err error) {
			level := fmt.Sprintf("%s %x", head, tracked.Checksum)
			if level == cache.Level {
				return nil
			}
			if staged, err = r.Staged(ctx, head, NoRenames); len(staged) == 0 && len(tracked.Checksum) > 0 {
				cache.Level = level
			}
			return err
		},
		func() (err error) {
			settings := cache.Rules.Settings
			settings.Converts = settings.Converts || bytes.Contains(cache.Records, []byte(index.AttributesFile))
			edited, err = r.editedFiles(ctx, tracked, settings)
			return err
		},
	)
	if err != nil {
		return Status{}, err
	}
	status, err := parseStatus(cache.Records)
	var dirty []DirtyFile
	for _, change := range staged {
		dirty = append(dirty, DirtyFile{Path: change.Path, Head: change.Old, Index: change.New})
	}
	status.Dirty = firstOfEach(slices.Concat(dirty, edited, status.Dirty))
	return status, err
}

// editedFiles lists those that differ from the index, as if nothing were staged.
func (r *Repo) editedFiles(ctx context.Context, tracked *index.Index, settings index.Settings) ([]DirtyFile, error) {
	changed, doubtful := tracked.Compare(r.Top, settings)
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
