package porcelain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// claimWhole queues files as they are, in a turn of their own.
func (w *worktree) claimWhole(ctx context.Context, paths []string, opts CommitOptions) (publishing, error) {
	head, err := w.repo.Head(ctx)
	if err != nil || !w.opts.Commit {
		return publishing{}, err
	}
	if !opts.DryRun {
		if err := errors.Join(w.introduce(ctx), w.state.AddWorktree(w.repo.Top)); err != nil {
			return publishing{}, err
		}
	}
	w.setTurn(newTurn())
	_, err = w.store.Update(ctx, func(l *ledger.Ledger) error {
		turn := w.openTurn(l)
		turn.State, turn.Ended, turn.Message, turn.Unlimited = ledger.Finished, time.Now(), opts.Message, true
		for _, path := range paths {
			now, err := w.look(ctx, l, path, ledger.Image{})
			if err != nil {
				return fmt.Errorf("cannot read %w", err)
			}
			l.Claims[path] = &ledger.Claim{Head: head, After: now, Whole: true}
			l.Claims[path].Join(turn.ID)
			claims.MarkAccountedFor(l, path, now)
		}
		return nil
	})
	return publishing{only: w.turn.ID, noPush: opts.NoPush}, err
}

// changedUnder lists the files that the names stand for, or all changed ones if there
// are no names. Files that exist need no git, so they are queued before any can be killed.
func (w *worktree) changedUnder(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 {
		names = []string{w.repo.Top}
	}
	changed := sync.OnceValues(func() (git.Status, error) { return w.repo.Status(ctx) })
	chosen := ledger.ByPath[bool]{}
	for _, name := range names {
		path, err := w.namedPath(name)
		if err != nil {
			return nil, err
		}
		info, missing := os.Lstat(w.file(path))
		if missing == nil && !info.IsDir() {
			chosen[path] = true
			continue
		}
		status, err := changed()
		if err != nil {
			return nil, err
		}
		for _, file := range status.Dirty {
			if path == "." || file.Path == path || strings.HasPrefix(file.Path, path+"/") {
				chosen[file.Path], missing = true, nil
			}
		}
		if missing != nil {
			return nil, fmt.Errorf("%s does not exist, and is no deleted file\nhint: git status lists what has changed", phrase.Show(name))
		}
	}
	return chosen.Paths(), nil
}

// namedPath resolves a name that a person gave. A symlink stands for itself.
func (w *worktree) namedPath(name string) (string, error) {
	file := filters.Absolute(w.dir, name)
	if filters.RealPath(file) == w.repo.Top {
		return ".", nil
	}
	file = filepath.Join(filters.RealPath(filepath.Dir(file)), filepath.Base(file))
	path, inside := w.relative(file)
	if holder, ok := w.opts.Git.Discover(filepath.Dir(file)); !inside || !ok || holder.Top != w.repo.Top {
		return "", fmt.Errorf("%s is not in the worktree %s\nhint: name its own worktree with -C DIR", phrase.Show(name), phrase.Show(w.repo.Top))
	}
	return path, nil
}
