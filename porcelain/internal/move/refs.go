package move

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/protect"
)

// pinRef is not under refs/worktree, which a gc in another worktree does not see.
func (m *Mover) pinRef() string {
	return fmt.Sprintf("%smoving-%08x", protect.KeptRefs, crc32.ChecksumIEEE([]byte(filepath.Base(m.Tree.Repo.Dir))))
}

// pin keeps objects from a gc for as long as the intent lasts.
func (m *Mover) pin(ctx context.Context, objects []git.ID) error {
	if len(objects) == 0 {
		return nil
	}
	anchor, anchorErr := m.Tree.Repo.Anchor(ctx, objects)
	stale, err := m.Tree.Repo.Resolve(ctx, m.pinRef())
	if err = errors.Join(anchorErr, err); err != nil {
		return err
	}
	return git.RetryOnLock(func() error { return m.Tree.Repo.SwapRef(ctx, m.pinRef(), stale, anchor, "pin") })
}

// unpin only logs a failure, since Expire tries again.
func (m *Mover) unpin(ctx context.Context) {
	anchor, err := m.Tree.Repo.Resolve(ctx, m.pinRef())
	if err == nil && anchor != "" {
		err = m.Tree.Repo.SwapRef(ctx, m.pinRef(), anchor, "", "unpin")
	}
	if err != nil {
		m.Reporter.Log("cannot delete " + m.pinRef() + ": " + phrase.ErrorText(err))
	}
}

// Keep makes a commit that is about to leave its branch reachable for 30 days.
func (m *Mover) Keep(ctx context.Context, tip git.ID) error {
	return errors.Join(m.Expire(ctx), git.RetryOnLock(func() error {
		return m.Tree.Repo.SwapRef(ctx, protect.KeptRef(string(tip), time.Now()), "", tip, "keep")
	}))
}

// Expire deletes the refs that have kept commits for long enough, and a pin that a kill has left. No move may be under way.
func (m *Mover) Expire(ctx context.Context) error {
	kept, err := m.Tree.Repo.Refs(ctx, protect.KeptRefs)
	for _, ref := range kept {
		if ref.Name == m.pinRef() || protect.Expired(ref.Name, time.Now()) {
			err = errors.Join(err, m.Tree.Repo.SwapRef(ctx, ref.Name, ref.ID, "", "expire"))
		}
	}
	return err
}
