package hidden

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// addNested takes the uncommitted work of a submodule, a nested repository or a worktree inside this one.
func (f *finder) addNested(ctx context.Context, top string) error {
	repo, ok := f.tree.Repo.Nested(top)
	if !ok {
		return nil
	}
	return f.addWorktree(ctx, repo, top)
}

func (f *finder) addWorktree(ctx context.Context, repo *git.Repo, top string) error {
	head, err := repo.Head(ctx)
	if err != nil {
		return err
	}
	in := &ledger.OtherWorktree{
		Top: ledger.Path(top), GitDir: ledger.Path(repo.Dir), Head: head,
		Linked: filters.RealPath(repo.CommonDir()) == filters.RealPath(f.tree.Repo.CommonDir()),
	}
	if takesItsHistory(ctx, repo, head) {
		for file := range Walk(f.tree, top) {
			f.add(file, ledger.HiddenFile{Kind: ledger.UncommittedFile, In: in})
		}
	}
	status, err := repo.Status(ctx)
	if err != nil {
		return err
	}
	for _, name := range status.Ignored {
		f.addIgnored(top+"/"+name, in)
	}
	own, litter := f.sessionsWork(ctx, repo), filters.LitterIn(repo.Top)
	for _, file := range status.Dirty {
		if _, nested := repo.Nested(file.Path); nested && !file.Tracked() {
			err = errors.Join(err, f.addNested(ctx, path.Join(top, file.Path)))
		} else if !litter(file.Path, file.Tracked()) {
			f.add(path.Join(top, file.Path), ledger.HiddenFile{Kind: ledger.UncommittedFile, In: in, Committed: file.Head, Unowned: own[file.Path]})
		}
	}
	unwatched, unread := repo.Unwatched(ctx)
	for name, entry := range unwatched {
		if entry.Mode == git.Gitlink {
			err = errors.Join(err, f.addNested(ctx, path.Join(top, name)))
		}
	}
	return errors.Join(err, unread)
}

// takesItsHistory reports whether a repository has commits that would go with its folder, so that none of its files is safe.
func takesItsHistory(ctx context.Context, repo *git.Repo, head git.Head) bool {
	if repo.Dir != filepath.Join(repo.Top, ".git") {
		return false
	}
	unpushed, _ := repo.Log(ctx, git.Range{From: []git.ID{head.Commit}, NotOnRemotes: "*", Limit: 1})
	return len(unpushed) > 0
}

// sessionsWork lists the files of another worktree that hold only the work of the turn's own session.
func (f *finder) sessionsWork(ctx context.Context, repo *git.Repo) map[string]bool {
	l, err := ledger.Peek(ctx, repo.Dir)
	if err != nil {
		return nil
	}
	own := map[string]bool{}
	for name, claim := range l.Claims {
		byOthers := slices.ContainsFunc(claim.Owners, func(owner ledger.Owner) bool { return l.Turns[owner.Turn].Listener != f.turn.Listener })
		now, _ := ledger.Capture(filepath.Join(repo.Top, name), claim.After, ledger.LargestImage)
		own[name] = !byOthers && claim.Mixed == "" && claim.After.Same(now)
	}
	return own
}
