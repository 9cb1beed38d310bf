package index

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
)

const (
	cacheVersion = 1
	gitlinkMode  = 0o160000
)

// Worktree is what the cache must know of a worktree, and the two things that it must ask.
type Worktree struct {
	Top, GitDir, CommonDir, IndexFile string
	// Branch is checked out, at Commit.
	Branch, Commit string
	// Env is git's environment, as KEY=VALUE pairs.
	Env []string
	// ListSettings returns the output of `git config -z --list --show-origin`.
	ListSettings func(context.Context) ([]byte, error)
	// IsWorktree reports whether git takes a folder for a nested repository.
	IsWorktree func(top string) bool
}

// Cache is git's list of untracked and ignored files, with all that the list depends on.
// git's own untracked cache does not serve: it is off once ignored files are asked for, and needs the index written.
type Cache struct {
	// Index is as it was when the cache was opened.
	Index *Index
	// Fresh is true if no name has come or gone since the list was made.
	Fresh bool

	worktree Worktree
	file     string
	stored   storedCache
}

type storedCache struct {
	Version int   `json:"version"`
	Rules   rules `json:"rules"`
	// Tracked is the index's Names, and Checksum that of the last index known to have them.
	Tracked  []byte       `json:"tracked"`
	Checksum []byte       `json:"checksum"`
	Folders  folderRecord `json:"folders"`
	// Records are the list, as git printed it.
	Records []byte `json:"records"`
	// NothingStaged names the last commit and index that were found to have the same files.
	NothingStaged string `json:"level,omitempty"`
}

// OpenCache reads the index and the cache, and checks the one against the other and the worktree.
// A file that is missing, damaged or of another version gives a cache that is not Fresh.
func OpenCache(ctx context.Context, file string, w Worktree) (*Cache, error) {
	c := &Cache{worktree: w, file: file}
	err := parallel.Do(
		func() (err error) {
			c.Index, err = Read(w.IndexFile, len(w.Commit)/2)
			return err
		},
		func() (err error) {
			c.load()
			if !w.stillHas(c.stored.Rules) {
				c.stored.Rules, err = w.readRules(ctx, c.stored.Rules.Files)
				c.stored.Tracked = nil
				c.save()
			}
			c.Fresh = c.stored.Tracked != nil && c.stored.Folders.stillTrue(w.Top, w.IsWorktree)
			return err
		},
	)
	switch {
	case err != nil:
		return nil, err
	case c.stored.Rules.Unusual:
		return nil, ErrUnusual
	}
	c.Fresh = c.Fresh && (c.hasChecksumOfIndex() || bytes.Equal(c.stored.Tracked, c.Index.Names()))
	return c, nil
}

func (c *Cache) hasChecksumOfIndex() bool {
	return len(c.stored.Checksum) > 0 && bytes.Equal(c.stored.Checksum, c.Index.Checksum)
}

func (c *Cache) load() {
	data, err := os.ReadFile(c.file)
	if err != nil || json.Unmarshal(data, &c.stored) != nil || c.stored.Version != cacheVersion {
		c.stored = storedCache{Version: cacheVersion}
	}
}

// save reports no failure, which costs only time.
func (c *Cache) save() {
	if data, err := json.Marshal(c.stored); err == nil {
		_ = atomicfile.Write(c.file, data)
	}
}

// Untracked returns the records of a Fresh cache, as `git status --porcelain=v2 -z` prints them.
func (c *Cache) Untracked() []byte { return c.stored.Records }

// Compare returns the entries whose files have changed, and those that git must be asked about.
func (c *Cache) Compare() (changed, doubtful []Entry) {
	how := c.stored.Rules.Comparison
	how.Converts = how.Converts || bytes.Contains(c.stored.Records, []byte(attributesFile))
	return c.Index.compare(c.worktree.Top, how)
}

func (c *Cache) commitAndIndex() string {
	return fmt.Sprintf("%s %x", c.worktree.Commit, c.Index.Checksum)
}

// NothingStaged reports whether the commit and the index are already known to have the same files.
func (c *Cache) NothingStaged() bool { return c.stored.NothingStaged == c.commitAndIndex() }

// Confirm records that a Fresh cache has served, and whether git found anything staged.
func (c *Cache) Confirm(nothingStaged bool) {
	// An index without a checksum cannot be recognised again.
	if len(c.Index.Checksum) == 0 || c.hasChecksumOfIndex() && nothingStaged == c.NothingStaged() {
		return
	}
	if nothingStaged {
		c.stored.NothingStaged = c.commitAndIndex()
	}
	c.stored.Checksum = c.Index.Checksum
	c.save()
}

// Renew runs a whole `git status`, and keeps its answer unless what that depends on has changed meanwhile.
func (c *Cache) Renew(status func() ([]byte, error)) ([]byte, error) {
	began, clockErr := readClock(filepath.Dir(c.file))
	out, err := status()
	if err != nil || clockErr != nil || !c.Index.Current() {
		return out, err
	}
	var untracked []byte
	for record := range bytes.SplitAfterSeq(out, []byte{0}) {
		if bytes.HasPrefix(record, []byte("? ")) || bytes.HasPrefix(record, []byte("! ")) {
			untracked = append(untracked, record...)
		}
	}
	if folders, err := began.record(c.worktree.Top, c.closedFolders(untracked), c.stored.Folders); err == nil {
		c.stored.Folders, c.stored.Records = folders, untracked
		c.stored.Tracked, c.stored.Checksum = c.Index.Names(), c.Index.Checksum
		c.save()
	}
	return out, nil
}

// closedFolders are those that a status has not looked into: ignored ones, nested repositories and submodules.
func (c *Cache) closedFolders(untracked []byte) map[string]closedBy {
	top := c.worktree.Top
	closed := map[string]closedBy{filepath.Join(top, ".git"): skipped}
	for record := range strings.SplitSeq(string(untracked), "\x00") {
		kind, path, _ := strings.Cut(record, " ")
		switch isFolder := strings.HasSuffix(path, "/"); {
		case isFolder && kind == "!":
			closed[filepath.Join(top, path)] = skipped
		case isFolder:
			closed[filepath.Join(top, path)] = nestedRepository
		}
	}
	for _, entry := range c.Index.Entries {
		if entry.Mode() == gitlinkMode {
			closed[filepath.Join(top, string(entry.Path))] = skipped
		}
	}
	return closed
}
