package pull

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// uncommittedObstacle looks for uncommitted work that makes the worktree dirty, or that incoming changes would overwrite.
func (p *Puller) uncommittedObstacle(ctx context.Context, head git.Head, incoming ledger.ByPath[git.Change]) (obstacle, error) {
	status, err := p.Mover.Status(ctx)
	if err != nil {
		return obstacle{}, err
	}
	if paths := p.Tree.InTheWay(incoming, status); len(paths) > 0 {
		stop := obstacle{what: "that would overwrite " + phrase.List(paths)}
		if ignored := p.Tree.InTheWay(incoming, git.Status{Ignored: status.Ignored}); slices.ContainsFunc(ignored, func(path string) bool { return !isDirty(status, path) }) {
			stop.first = "once " + phrase.List(ignored) + " is moved away"
		}
		return stop, nil
	}
	if p.EvenIfDirty {
		return obstacle{}, nil
	}
	dirty, err := p.dirtyPaths(ctx, head, status)
	if err != nil || len(dirty) == 0 {
		return obstacle{}, err
	}
	return obstacle{what: "there are uncommitted changes in " + phrase.List(dirty)}, nil
}

func isDirty(status git.Status, path string) bool {
	return slices.ContainsFunc(status.Dirty, func(file git.DirtyFile) bool { return file.Path == path })
}

// dirtyPaths lists what `git diff HEAD` shows, less held work, submodules and the line that Hermes adds to .gitignore.
func (p *Puller) dirtyPaths(ctx context.Context, head git.Head, status git.Status) ([]string, error) {
	if !slices.ContainsFunc(status.Dirty, git.DirtyFile.Tracked) {
		return nil, nil
	}
	l, _, err := p.Tracker.DropStaleClaims(ctx)
	if err != nil {
		return nil, err
	}
	// git diff writes the index that it reads.
	index, err := p.Tree.Repo.CopyIndex(p.Tree.Scratch("dirty"))
	if err != nil {
		return nil, err
	}
	changed, err := index.ChangedFiles(ctx, head.Commit)
	return slices.DeleteFunc(changed, func(path string) bool {
		return isHeld(l, path) || path == ignoreFile && p.onlyHermesChangedIgnores(ctx, status)
	}), err
}

func isHeld(l *ledger.Ledger, path string) bool {
	if claim := l.Claims[path]; claim != nil {
		return claim.Hold != nil && !l.HasOpenOwner(claim)
	}
	return l.Withheld[path] != nil
}
