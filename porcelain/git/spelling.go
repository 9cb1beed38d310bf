package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hermes-git/hermes-git/filters"
)

// Speller tells which name git has for a file, where the file system takes several spellings for one, as on macOS.
// git notes that in the repository's own configuration. Anywhere else a Speller changes nothing, and reads no more than that.
type Speller struct {
	repo               *Repo
	folds, precomposes func() bool

	mu sync.Mutex
	// tracked is the index's paths, and inIndex its folders so far, as of the index file that is indexRead.
	indexRead os.FileInfo
	tracked   []string
	inIndex   map[string]filters.Names
	onDisk    map[string]listedFolder
}

type listedFolder struct {
	names filters.Names
	read  os.FileInfo
}

// NewSpeller returns a Speller that is safe for concurrent use.
func (r *Repo) NewSpeller() *Speller {
	precomposes := sync.OnceValue(func() bool { return r.ownSettingIsOn("precomposeunicode") })
	folds := sync.OnceValue(func() bool { return r.ownSettingIsOn("ignorecase") || precomposes() })
	return &Speller{repo: r, folds: folds, precomposes: precomposes, onDisk: map[string]listedFolder{}}
}

// AsTracked spells a path from the top as the index does, as far as the index has it, and the rest as git would add it.
func (s *Speller) AsTracked(ctx context.Context, path string) string {
	if !s.folds() {
		return path
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readIndex(ctx)
	if _, exact := slices.BinarySearch(s.tracked, path); exact {
		return path
	}
	return filters.Respell(path, func(dir, name string) string {
		tracked := s.trackedIn(dir).Spelling(name)
		if folder := filepath.Join(s.repo.Top, dir); tracked != name && s.areOne(filepath.Join(folder, tracked), filepath.Join(folder, name)) {
			return tracked
		}
		return s.composed(name)
	})
}

// OnDisk spells a path from the top as its folders list it to git.
func (s *Speller) OnDisk(path string) string {
	if !s.folds() {
		return path
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.composed(filters.Respell(path, func(dir, name string) string {
		dir = filepath.Join(s.repo.Top, dir)
		if now, _ := os.Lstat(dir); !unchanged(s.onDisk[dir].read, now) {
			s.onDisk[dir] = listedFolder{filters.NamesIn(dir), now}
		}
		return s.onDisk[dir].names.Spelling(name)
	}))
}

// IsFormerName reports whether a path opens a file that has another name now, both on disk and for git.
func (s *Speller) IsFormerName(ctx context.Context, path string) bool {
	stored := s.OnDisk(path)
	return stored != path && s.AsTracked(ctx, stored) != path && !s.tracks(path)
}

func (s *Speller) tracks(path string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, found := slices.BinarySearch(s.tracked, path)
	return found
}

// TrackedAt lists the index's paths that are a path, or under it.
func (s *Speller) TrackedAt(ctx context.Context, path string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readIndex(ctx)
	if _, isFile := slices.BinarySearch(s.tracked, path); isFile {
		return []string{path}
	}
	return s.withPrefix(path + "/")
}

func (s *Speller) composed(name string) string {
	if s.precomposes() {
		return filters.Composed(name)
	}
	return name
}

// areOne asks the file system, which may fold less than macOS does by default.
func (s *Speller) areOne(a, b string) bool {
	return filters.SameFile(a, b) || !exists(a) && !exists(b) && exists(filepath.Join(s.repo.commonDir, "CoNfIg"))
}

func unchanged(before, now os.FileInfo) bool {
	return before != nil && now != nil && os.SameFile(before, now) && before.ModTime().Equal(now.ModTime())
}

// readIndex starts git only for an index that cannot be read without it.
func (s *Speller) readIndex(ctx context.Context) {
	now, _ := os.Stat(s.repo.indexFile())
	if unchanged(s.indexRead, now) {
		return
	}
	s.indexRead, s.tracked, s.inIndex = now, nil, map[string]filters.Names{}
	if read, err := s.repo.readIndex(ctx); err == nil {
		defer read.Close()
		for entry := range read.Entries.All() {
			s.tracked = append(s.tracked, string(entry.Path))
		}
	} else if now != nil {
		out, _ := s.repo.output(ctx, "ls-files", "-z")
		s.tracked = splitNUL(out)
	}
}

func (s *Speller) withPrefix(prefix string) []string {
	first, _ := slices.BinarySearch(s.tracked, prefix)
	end, _ := slices.BinarySearch(s.tracked, prefix+"\xff\xff")
	return s.tracked[first:end]
}

func (s *Speller) trackedIn(dir string) filters.Names {
	if s.inIndex[dir] == nil {
		prefix, last := strings.TrimPrefix(dir+"/", "./"), ""
		s.inIndex[dir] = filters.Names{}
		for _, path := range s.withPrefix(prefix) {
			if name, _, _ := strings.Cut(path[len(prefix):], "/"); name != last {
				s.inIndex[dir].Add(name)
				last = name
			}
		}
	}
	return s.inIndex[dir]
}
