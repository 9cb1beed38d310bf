package porcelain

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	lockPatience = 2 * time.Second
	orphanGrace  = 50 * time.Millisecond
)

// survey is how HEAD and the real index stand. It serves every turn's batch until a commit is made.
type survey struct {
	head     git.Head
	wanted   map[string]bool
	listed   map[string]git.IndexEntry
	staged   ledger.ByPath[git.Change]
	unmerged bool
	// pinned is true if the index that was surveyed can be told from any later one.
	pinned bool
	// plain is that index, if a private one may ever take its place.
	plain *index.Index
	// obstacle stops every commit.
	obstacle *hold.Hold
}

func (w *worktree) surveyFor(ctx context.Context, paths []string) (*survey, error) {
	head, err := w.repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if s := w.survey; s != nil && s.head == head && !slices.ContainsFunc(paths, func(path string) bool { return !s.wanted[path] }) {
		return s, nil
	}
	s := &survey{wanted: map[string]bool{}}
	for _, path := range slices.Concat(paths, policyFiles) {
		s.wanted[path] = true
	}
	if s.obstacle, err = w.obstacle(ctx, head); err != nil {
		return nil, err
	}
	// Whoever held a lock may have committed meanwhile.
	if s.head, err = w.repo.Head(ctx); err != nil {
		return nil, err
	}
	surveyed := w.repo
	if s.pinned = !w.store.Rehearsing() && w.pinIndex(); s.pinned {
		surveyed = surveyed.UsingIndex(w.pinnedIndex())
	}
	var staged []git.Change
	err = parallel.Do(
		func() (err error) { staged, s.unmerged, err = surveyed.CompareIndex(ctx, s.head.Commit); return err },
		func() error { _, err := w.gitConfig(ctx); return err },
		func() (err error) {
			if s.plain = w.plainIndex(s); s.plain != nil {
				s.listed = lookUp(s.plain, s.wanted)
			} else {
				s.listed, err = surveyed.LookUp(ctx, s.wanted)
			}
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	s.staged = byPath(staged)
	if s.obstacle == nil && s.unmerged {
		s.obstacle = hold.New(hold.Busy, "the index has unmerged paths")
	}
	w.survey = s
	return s, nil
}

// lookUp spares git reading an index that has been read already.
func lookUp(plain *index.Index, wanted map[string]bool) map[string]git.IndexEntry {
	listed := map[string]git.IndexEntry{}
	for _, e := range plain.Entries {
		if wanted[string(e.Path)] {
			listed[string(e.Path)] = git.IndexEntry{Entry: git.Entry{Mode: git.Mode(e.Mode()), ID: git.ID(e.ID())}}
		}
	}
	return listed
}

// obstacle says what stops any commit now, if anything does. It gives a lock time to go away.
func (w *worktree) obstacle(ctx context.Context, head git.Head) (*hold.Hold, error) {
	operation, err := w.repo.Operation(ctx)
	switch {
	case err != nil || operation != "":
		return hold.New(hold.Busy, "a "+operation+" is in progress"), err
	case head.Branch == "":
		return hold.New(hold.Detached, "HEAD is on no branch"), nil
	}
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(20 * time.Millisecond) {
		locks := w.repo.Locks(head.Branch)
		if len(locks) == 0 {
			return nil, nil
		}
		if time.Now().After(deadline) {
			return hold.New(hold.Busy, phrase.Show(filepath.Base(locks[0]))+" exists, so another git is running or has crashed"), nil
		}
	}
}

// entries returns a path's version in HEAD and in the real index.
func (s *survey) entries(path string) (inHead, inIndex git.Entry) {
	if change, staged := s.staged[path]; staged {
		return change.Old, change.New
	}
	return s.listed[path].Entry, s.listed[path].Entry
}

// patiently retries a step that fails because another git holds a lock.
func patiently(step func() error) error {
	err := step()
	for deadline := time.Now().Add(lockPatience); git.IsLocked(err) && time.Now().Before(deadline); err = step() {
		time.Sleep(20 * time.Millisecond)
	}
	return err
}
