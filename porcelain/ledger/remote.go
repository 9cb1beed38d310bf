package ledger

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// HalfPull is a move of the files from Head to a later commit that has begun, and not ended.
type HalfPull struct {
	Head git.Head `json:"head"`
	To   git.ID   `json:"to"`
	// Left are the files that could not be put back, and Why the reason. Both are empty before the first try.
	Left []Path `json:"left,omitempty"`
	Why  string `json:"why,omitempty"`
}

func (h *HalfPull) clone() *HalfPull {
	if h = shallow(h); h != nil {
		h.Left = slices.Clone(h.Left)
	}
	return h
}

// The time is the file's own, so that a read need not decode anything.
func (s *Store) reachedFile() string { return filepath.Join(s.dir, "reached") }

// MarkReached records that a fetch or a push has just reached the remote.
func (s *Store) MarkReached() error { return writePointer(s.reachedFile(), "") }

// Reached returns when MarkReached was last called, or the zero time.
func (s *Store) Reached() time.Time {
	info, err := os.Stat(s.reachedFile())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (s *Store) publishersFile() string { return filepath.Join(s.dir, "publishers.lock") }

// JoinPublishers makes AwaitPublishers wait for the caller, until it leaves or dies.
func (s *Store) JoinPublishers(ctx context.Context) (leave func(), err error) {
	shared := flock.New(s.publishersFile())
	_, err = shared.TryRLockContext(ctx, time.Millisecond)
	return func() { _ = shared.Close() }, err
}

// AwaitPublishers waits, while there is time, until no turn end is left at work in the background.
func (s *Store) AwaitPublishers(ctx context.Context) {
	if _, err := os.Stat(s.publishersFile()); err != nil {
		return
	}
	if unlock, err := lock(ctx, s.publishersFile(), true); err == nil {
		unlock()
	}
}

// WasPushed reports whether the commit went from a branch to a remote one. Older records do not say where they went.
func (c *Commit) WasPushed(branch string, to git.RemoteBranch) bool {
	return c.Pushed && !c.OnlyMirrored && c.Branch == branch && (c.To == "" || c.To == to.Tracking)
}
