package porcelain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// publishWhole commits files as they are, in a turn of their own.
func (w *worktree) publishWhole(ctx context.Context, paths []string, opts CommitOptions) error {
	if !w.opts.Commit {
		return w.publish(ctx, publishing{})
	}
	return w.exclusively(ctx, true, func() error { return w.commitWhole(ctx, paths, opts) })
}

func (w *worktree) commitWhole(ctx context.Context, paths []string, opts CommitOptions) error {
	head, err := w.repo.Head(ctx)
	if err != nil {
		return err
	}
	if !opts.DryRun {
		if err := errors.Join(w.introduce(ctx), w.state.AddWorktree(w.repo.Top)); err != nil {
			return err
		}
	}
	w.setTurn(newTurn())
	_, err = w.store.Update(ctx, func(l *ledger.Ledger) error {
		turn := w.openTurn(l)
		turn.State, turn.Ended, turn.Message, turn.Unlimited = ledger.Finished, time.Now(), opts.Message, true
		for _, path := range paths {
			now, err := w.capture(ctx, path, ledger.Image{}, ledger.LargestImage)
			if err != nil {
				return fmt.Errorf("cannot read %w", err)
			}
			l.Claims[path] = &ledger.Claim{Head: head, After: now, Whole: true}
			l.Claims[path].Join(turn.ID)
			explain(l, path, now)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.commitAndPush(ctx, publishing{only: w.turn.ID, noPush: opts.NoPush})
}

// changedUnder lists the changed files that the names stand for, or all of them if there are no names.
func (w *worktree) changedUnder(ctx context.Context, names []string) ([]string, error) {
	status, err := w.repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	changed := ledger.ByPath[bool]{}
	for _, file := range status.Dirty {
		changed[file.Path] = true
	}
	all := changed.Paths()
	if len(names) == 0 {
		return all, nil
	}
	chosen := ledger.ByPath[bool]{}
	for _, name := range names {
		file := absolute(w.dir, name)
		if realPath(file) == w.repo.Top {
			return all, nil
		}
		file = filepath.Join(realPath(filepath.Dir(file)), filepath.Base(file))
		path, inside := w.relative(file)
		if holder, ok := w.opts.Git.Discover(filepath.Dir(file)); !inside || !ok || holder.Top != w.repo.Top {
			return nil, fmt.Errorf("%s is not in the worktree %s\nhint: name its own worktree with -C DIR", show(name), show(w.repo.Top))
		}
		info, err := os.Lstat(file)
		matched := err == nil || changed[path]
		if changed[path] || err == nil && !info.IsDir() {
			chosen[path] = true
		}
		for i, _ := slices.BinarySearch(all, path+"/"); i < len(all) && strings.HasPrefix(all[i], path+"/"); i++ {
			chosen[all[i]], matched = true, true
		}
		if !matched {
			return nil, fmt.Errorf("%s does not exist, and is no deleted file\nhint: git status lists what has changed", show(name))
		}
	}
	return chosen.Paths(), nil
}
