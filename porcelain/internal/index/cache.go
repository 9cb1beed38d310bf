package index

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/gitconfig"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
)

const (
	cacheVersion = 4
	gitlinkMode  = 0o160000
)

// Worktree is what the cache must know of a worktree, and the things that it must ask.
type Worktree struct {
	gitconfig.Source
	IndexFile string
	// IDSize is the number of bytes in an object id.
	IDSize int
	// IsWorktree reports whether git takes a folder for a nested repository.
	IsWorktree func(top string) bool
	// Ignored returns those of the paths that an ignore rule matches.
	Ignored func(ctx context.Context, paths []string) ([]string, error)
}

// Cache is git's list of untracked and ignored files, with all that the list depends on, folder by folder.
// git's own untracked cache does not serve: it is off once ignored files are asked for, and needs the index written.
type Cache struct {
	// Index is as it was when the cache was opened.
	Index *Index

	worktree Worktree
	file     string
	stored   storedCache
	survey   survey
	known    []Other
}

// storedCache is a line of JSON, and then Top in its packed form.
type storedCache struct {
	Version int                     `json:"version"`
	Rules   gitconfig.Cached[rules] `json:"rules"`
	// Checksum is that of the index which Top describes, and Overlooked a digest of its overlooked entries.
	Checksum   []byte `json:"checksum"`
	Overlooked uint64 `json:"overlooked"`
	Top        node   `json:"-"`
}

// OpenCache reads the index and the cache, for one call of Others. The caller closes the Index.
// A file that is missing, damaged or of another version gives a cache that knows nothing.
func OpenCache(file string, w Worktree) (*Cache, error) {
	c := &Cache{worktree: w, file: file}
	err := parallel.Do(
		func() (err error) {
			c.Index, err = Read(w.IndexFile, w.IDSize)
			return err
		},
		func() error {
			c.load()
			changed, err := c.stored.Rules.Refresh(w.Source, pickRules)
			if changed {
				c.stored.Top.forget()
				c.save()
			}
			return err
		},
	)
	if err == nil && c.stored.Rules.Value.Unusual {
		err = ErrUnusual
	}
	if err != nil {
		c.Index.Close()
		return nil, err
	}
	return c, nil
}

// review checks the cache against the index and the worktree.
func (c *Cache) review() {
	c.stored.Top.expire(c.worktree.Top, c.worktree.IsWorktree)
	names := c.stored.Rules.Value.Naming
	digests := sync.OnceValue(func() map[string]uint64 { return c.Index.digestFolders(names) })
	c.survey = survey{
		top: c.worktree.Top, index: c.Index, names: names,
		tracked: func(folder string) uint64 { return digests()[names.key(folder)] },
		// An index without a checksum cannot be recognised again.
		sameIndex: len(c.stored.Checksum) > 0 && bytes.Equal(c.stored.Checksum, c.Index.Checksum),
		began:     sync.OnceValue(func() moment { return readClock(filepath.Dir(c.file)) }),
	}
	if overlooked := c.Index.digestOverlooked(); overlooked != c.stored.Overlooked {
		c.stored.Overlooked = overlooked
		c.stored.Top.forget()
	}
	c.survey.review("", &c.stored.Top)
	c.survey.changed = c.survey.changed || !bytes.Equal(c.stored.Checksum, c.Index.Checksum)
	c.stored.Checksum = c.Index.Checksum
}

// sortNewFiles asks only the ignore rules, which spares git reading the index.
func (c *Cache) sortNewFiles(ctx context.Context) error {
	if !c.survey.changed {
		return nil
	}
	files := map[string]*node{}
	c.stored.Top.each("", func(path string, n *node) {
		if n.Kind == newFile {
			files[path], n.Kind = n, untrackedFile
		}
	})
	paths := slices.Sorted(maps.Keys(files))
	if len(paths) == 0 || !mayBeIgnored(c.worktree.Top, c.stored.Rules.Value.IgnoreFiles, paths) {
		return nil
	}
	ignored, err := c.worktree.Ignored(ctx, paths)
	for _, path := range ignored {
		if n := files[path]; n != nil {
			n.Kind = ignoredFile
		}
	}
	return err
}

func (c *Cache) load() {
	data, _ := os.ReadFile(c.file)
	line, packed, _ := bytes.Cut(data, []byte("\n"))
	top, whole := unpack(packed)
	c.stored.Top = top
	if !whole || json.Unmarshal(line, &c.stored) != nil || c.stored.Version != cacheVersion {
		c.stored = storedCache{Version: cacheVersion}
	}
}

// save reports no failure, which costs only time.
func (c *Cache) save() {
	if line, err := json.Marshal(c.stored); err == nil {
		_ = atomicfile.WriteFleeting(c.file, c.stored.Top.pack(append(line, '\n')))
	}
}

// KnowsNothing reports whether git must be asked about the whole worktree.
func (c *Cache) KnowsNothing() bool { return c.stored.Top.Kind == unknown }

// Others returns every untracked and ignored path. If some are not known, it calls status once, for the
// output of `git status --porcelain=v2 -z` on those paths. It passes none for the whole worktree.
func (c *Cache) Others(ctx context.Context, status func(paths []string) ([]byte, error)) ([]Other, error) {
	c.review()
	if err := c.sortNewFiles(ctx); err != nil {
		return nil, err
	}
	var unknowns []string
	c.known, unknowns = c.stored.Top.list()
	if len(unknowns) == 0 {
		return c.known, nil
	}
	c.survey.began()
	asked := unknowns
	if c.KnowsNothing() {
		asked = nil
	}
	out, err := status(asked)
	if err != nil {
		return nil, err
	}
	answer, wanted := map[string]bool{}, map[string]bool{}
	for _, path := range unknowns {
		wanted[path] = true
	}
	for _, other := range othersIn(out) {
		// git also lists an ignored folder whose name only starts like one of the paths.
		if asked == nil || isAtOrUnder(other.Path, wanted) {
			c.known, answer[other.Path] = append(c.known, other), other.Ignored
		}
	}
	c.stored.Top.each("", func(path string, n *node) {
		if n.Kind == unknown && wanted[path] {
			c.survey.learn(path, n, answer)
		}
	})
	for unplaced := range answer {
		if !c.survey.names.gitSpellsAlike(unplaced) {
			c.stored.Top.forget()
		}
	}
	c.survey.changed = true
	return c.known, nil
}

func isAtOrUnder(path string, folders map[string]bool) bool {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if folders[path[:end]] {
			return true
		}
	}
	return false
}

// Stat looks at every tracked file. The function that it returns is to be called after Others, which may find
// attributes. That gives the entries whose files have changed, and those that git must be asked about.
func (c *Cache) Stat() func() (changed, doubtful []Entry) {
	how := c.stored.Rules.Value.Comparison
	findings := c.Index.statAll(&c.Index.Entries, c.worktree.Top, how)
	return func() (changed, doubtful []Entry) {
		setsAttributes := func(other Other) bool { return strings.HasSuffix(other.Path, attributesFile) }
		return compare(&c.Index.Entries, c.worktree.Top, findings, how.Converts || c.Index.hasAttributes || slices.ContainsFunc(c.known, setsAttributes))
	}
}

// Save keeps what has been learnt. It is for an Index that is still Current.
func (c *Cache) Save() {
	if c.survey.changed {
		c.save()
	}
}
