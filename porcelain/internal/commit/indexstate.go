package commit

import (
	"context"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// indexState is how HEAD and the real index stand. It serves every turn's batch until a commit is made.
type indexState struct {
	head     git.Head
	wanted   map[string]bool
	listed   map[string]git.IndexEntry
	staged   ledger.ByPath[git.Change]
	unmerged bool
	// pinned is true if the index that was read can be told from any later one.
	pinned bool
	// plain is that index, if a private one may ever take its place.
	plain *index.Index
	// obstacle stops every commit.
	obstacle *hold.Hold
}

func (c *Committer) readIndexState(ctx context.Context, paths []string) (*indexState, error) {
	head, err := c.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if s := c.state; s != nil && s.head == head && !slices.ContainsFunc(paths, func(path string) bool { return !s.wanted[path] }) {
		return s, nil
	}
	s := &indexState{wanted: map[string]bool{}}
	for _, path := range slices.Concat(paths, screen.PolicyFiles) {
		s.wanted[path] = true
	}
	s.obstacle, err = c.Tree.Obstacle(ctx, head)
	if err != nil {
		return nil, err
	}
	// Whoever held a lock may have committed meanwhile.
	s.head, err = c.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	surveyed := c.Tree.Repo
	s.pinned = !c.Tree.Store.IsDryRun() && c.pinIndex()
	if s.pinned {
		surveyed = surveyed.UsingIndex(c.Tree.PinnedIndex())
	}
	var staged []git.Change
	err = parallel.Do(
		func() (err error) {
			staged, s.unmerged, err = surveyed.CompareIndex(ctx, c.Tree.Store.StatusCache(), s.head.Commit)
			return err
		},
		func() (err error) {
			s.plain = c.plainIndex(s)
			if s.plain != nil {
				s.listed = git.LookUpIn(s.plain, s.wanted)
				s.plain.Close()
			} else {
				s.listed, err = surveyed.LookUp(ctx, s.wanted)
			}
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	s.staged = worktree.ByPath(staged)
	if s.obstacle == nil && s.unmerged {
		s.obstacle = hold.New(hold.Busy, "the index has unmerged paths")
	}
	c.state = s
	return s, nil
}

// entries returns a path's version in HEAD and in the real index.
func (s *indexState) entries(path string) (inHead, inIndex git.Entry) {
	if change, staged := s.staged[path]; staged {
		return change.Old, change.New
	}
	return s.listed[path].Entry, s.listed[path].Entry
}

// policyAt spares the screener a git, if the commit's entries have been read already.
func (c *Committer) policyAt(ctx context.Context, commit git.ID) (*scan.Scanner, error) {
	var known map[string]git.Entry
	if s := c.state; s != nil && s.head.Commit == commit && s.pinned && !s.unmerged {
		known = map[string]git.Entry{}
		for _, name := range screen.PolicyFiles {
			known[name], _ = s.entries(name)
		}
	}
	return c.Screener.PolicyAt(ctx, commit, known)
}

// pinIndex links to the real index. git replaces that file whenever it writes, so the link keeps this version.
func (c *Committer) pinIndex() bool {
	_ = os.Remove(c.Tree.PinnedIndex())
	info, err := os.Lstat(c.Tree.RealIndex())
	return err == nil && info.Mode().IsRegular() && os.Link(c.Tree.RealIndex(), c.Tree.PinnedIndex()) == nil
}

// plainIndex reads the pinned index. It returns nil for one with skip-worktree or assume-unchanged
// flags, which a hook or a restored entry may have dropped from the private one, and for any unusual one.
func (c *Committer) plainIndex(s *indexState) *index.Index {
	if !s.pinned {
		return nil
	}
	pinned, err := index.Read(c.Tree.PinnedIndex(), s.head.Commit.Size())
	if err != nil || pinned.Overlooks() {
		pinned.Close()
		return nil
	}
	return pinned
}

// replaceable returns the real index, if that should be just like the private one after a commit.
func (s *indexState) replaceable(files ledger.ByPath[ledger.PlannedFile]) *index.Index {
	if s == nil {
		return nil
	}
	for path := range s.staged {
		if _, committed := files[path]; !committed {
			return nil
		}
	}
	for _, file := range files {
		if file.IndexTo != file.New {
			return nil
		}
	}
	return s.plain
}
