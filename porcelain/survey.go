package porcelain

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	lockPatience = 2 * time.Second
	orphanGrace  = 50 * time.Millisecond
)

// survey is how HEAD and the real index stand. It serves every turn's batch until a commit is made.
type survey struct {
	head    git.Head
	wanted  map[string]bool
	listing git.Listing
	staged  ledger.ByPath[git.Change]
	// obstacle stops every commit.
	obstacle *hold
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
	for _, path := range paths {
		s.wanted[path] = true
	}
	if s.obstacle, err = w.obstacle(ctx, head); err != nil {
		return nil, err
	}
	// Whoever held a lock may have committed meanwhile.
	if s.head, err = w.repo.Head(ctx); err != nil {
		return nil, err
	}
	if s.listing, err = w.repo.ListIndex(ctx, s.wanted); err != nil {
		return nil, err
	}
	staged, err := w.repo.Staged(ctx, s.head.Commit, git.NoRenames)
	if err != nil {
		return nil, err
	}
	s.staged = byPath(staged)
	if s.obstacle == nil && s.listing.Unmerged {
		s.obstacle = &hold{HeldBusy, "the index has unmerged paths"}
	}
	w.survey = s
	return s, nil
}

// obstacle says what stops any commit now, if anything does. It gives a lock time to go away.
func (w *worktree) obstacle(ctx context.Context, head git.Head) (*hold, error) {
	operation, err := w.repo.Operation(ctx)
	switch {
	case err != nil || operation != "":
		return &hold{HeldBusy, "a " + operation + " is in progress"}, err
	case head.Branch == "":
		return &hold{HeldDetached, "HEAD is on no branch"}, nil
	}
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(20 * time.Millisecond) {
		locks := w.repo.Locks(head.Branch)
		if len(locks) == 0 {
			return nil, nil
		}
		if time.Now().After(deadline) {
			return &hold{HeldBusy, show(filepath.Base(locks[0])) + " exists, so another git is running or has crashed"}, nil
		}
	}
}

// entries returns a path's version in HEAD and in the real index.
func (s *survey) entries(path string) (head, index git.Entry) {
	if change, staged := s.staged[path]; staged {
		return change.Old, change.New
	}
	return s.listing.Entries[path].Entry, s.listing.Entries[path].Entry
}

// tracked counts the files in HEAD.
func (s *survey) tracked() int {
	total := s.listing.Total
	for _, change := range s.staged {
		if !change.Old.Exists() {
			total--
		} else if !change.New.Exists() {
			total++
		}
	}
	return total
}

// patiently retries a step that fails because another git holds a lock.
func patiently(step func() error) error {
	err := step()
	for deadline := time.Now().Add(lockPatience); git.IsLocked(err) && time.Now().Before(deadline); err = step() {
		time.Sleep(20 * time.Millisecond)
	}
	return err
}
