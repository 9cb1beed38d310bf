package git

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/folders"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
)

const statusCacheVersion = 1

// statusCache is git's list of untracked and ignored files, with all that the list depends on.
// git's own untracked cache does not serve: it is off once ignored files are asked for, and needs the index written.
type statusCache struct {
	Version int         `json:"version"`
	Rules   statusRules `json:"rules"`
	// Tracked is the index's Names, and Checksum that of the last index known to have them.
	Tracked  []byte         `json:"tracked"`
	Checksum []byte         `json:"checksum"`
	Folders  folders.Folder `json:"folders"`
	// Records are as git printed them.
	Records []byte `json:"records"`
	// Level names a commit and an index that were found to be alike.
	Level string `json:"level,omitempty"`
}

// readStatusCache returns an empty cache for a file that is missing, damaged or of another version.
func readStatusCache(file string) (cache statusCache) {
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &cache) != nil || cache.Version != statusCacheVersion {
		return statusCache{Version: statusCacheVersion}
	}
	return cache
}

// tracks reports whether the cache is of an index with the same names.
func (c statusCache) tracks(tracked *index.Index) bool {
	return len(c.Checksum) > 0 && bytes.Equal(c.Checksum, tracked.Checksum) || bytes.Equal(c.Tracked, tracked.Names())
}

// save reports no failure, which costs only time.
func (c statusCache) save(file string) {
	if data, err := json.Marshal(c); err == nil {
		_ = atomicfile.Write(file, data)
	}
}

// renewStatusCache asks git about everything, and keeps the answer unless what it depends on has changed meanwhile.
func (r *Repo) renewStatusCache(ctx context.Context, file string, cache statusCache, tracked *index.Index) (Status, error) {
	began, clockErr := folders.Now(filepath.Dir(file))
	out, err := r.status(ctx, allFiles...)
	if err != nil {
		return Status{}, err
	}
	untracked := slices.DeleteFunc(splitNUL(out), func(record string) bool { return !strings.HasPrefix(record, "? ") && !strings.HasPrefix(record, "! ") })
	if clockErr == nil && tracked.Current() {
		if cache.Folders, err = began.Record(r.Top, r.closedFolders(untracked, tracked), cache.Folders); err == nil {
			cache.Tracked, cache.Checksum, cache.Records = tracked.Names(), tracked.Checksum, joinNUL(untracked)
			cache.save(file)
		}
	}
	return parseStatus(out)
}

// closedFolders are those that a status has not looked into: ignored ones, nested repositories and submodules.
func (r *Repo) closedFolders(untracked []string, tracked *index.Index) map[string]folders.Closed {
	closed := map[string]folders.Closed{filepath.Join(r.Top, ".git"): folders.Skipped}
	for _, record := range untracked {
		if kind, path, _ := strings.Cut(record, " "); strings.HasSuffix(path, "/") && kind == "!" {
			closed[filepath.Join(r.Top, path)] = folders.Skipped
		} else if strings.HasSuffix(path, "/") {
			closed[filepath.Join(r.Top, path)] = folders.Repository
		}
	}
	for _, entry := range tracked.Entries {
		if Mode(entry.Mode()) == Gitlink {
			closed[filepath.Join(r.Top, string(entry.Path))] = folders.Skipped
		}
	}
	return closed
}
