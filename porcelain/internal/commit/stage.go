package commit

import (
	"context"
	"path"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// stage puts the pending files, whole, into a private index that is otherwise HEAD.
func (c *Committer) stage(ctx context.Context, b *batch) (err error) {
	b.index, err = c.Tree.Repo.CopyIndex(c.Tree.PrivateIndex())
	if err != nil {
		return err
	}
	entries := map[string]git.Entry{}
	for path, change := range b.staged {
		entries[path] = change.Old
	}
	var present []*item
	for _, it := range b.pending() {
		if it.claim.After.Exists() && !it.untracked {
			present = append(present, it)
		} else {
			entries[it.path] = git.Entry{}
		}
	}
	staged, err := b.stageOver(ctx, entries, present)
	if err != nil {
		return err
	}
	// git does not read a file that has kept its size and timestamps. Setting its entry again drops those.
	unread := slices.DeleteFunc(present, func(it *item) bool { _, differs := staged[it.path]; return differs || it.hold != nil })
	if len(unread) > 0 {
		clear(entries)
		for _, it := range unread {
			entries[it.path] = it.head
		}
		if staged, err = b.stageOver(ctx, entries, unread); err != nil {
			return err
		}
	}
	for _, it := range b.pending() {
		change, differs := staged[it.path]
		it.entry, it.skipped = change.New, !differs
	}
	return nil
}

// stageOver sets entries in the private index, adds files from the worktree, and compares the result with HEAD.
func (b *batch) stageOver(ctx context.Context, entries map[string]git.Entry, files []*item) (_ ledger.ByPath[git.Change], err error) {
	if err := b.index.SetEntries(ctx, entries); err != nil {
		return nil, err
	}
	b.add(ctx, files)
	b.changes, err = b.index.Staged(ctx, b.head.Commit, git.FindRenames)
	return worktree.ByPath(b.changes), err
}

// add narrows a failure down by halves: one unreadable file, or one that a filter refuses, must not stop the others.
func (b *batch) add(ctx context.Context, files []*item) {
	paths := make([]string, len(files))
	for i, it := range files {
		paths[i] = it.path
	}
	switch err := b.index.Stage(ctx, paths); {
	case err == nil:
	case len(files) == 1:
		files[0].hold = hold.New(hold.CommitFailed, phrase.ErrorText(err))
	default:
		b.add(ctx, files[:len(files)/2])
		b.add(ctx, files[len(files)/2:])
	}
}

// syncIndex makes the private index differ from HEAD by the pending entries, and by nothing else.
func (c *Committer) syncIndex(ctx context.Context, b *batch) error {
	if b.index == nil {
		return nil
	}
	staged := worktree.ByPath(b.changes)
	b.holdCollisions(staged)
	entries := map[string]git.Entry{}
	for _, it := range b.pending() {
		if staged[it.path].New != it.entry {
			entries[it.path] = it.entry
		}
		delete(staged, it.path)
	}
	for path, change := range staged {
		entries[path] = change.Old
	}
	if len(entries) == 0 {
		return nil
	}
	_, err := b.stageOver(ctx, entries, nil)
	return err
}

// holdCollisions holds a new file that takes the name, or the folder, of one whose deletion is not being committed.
func (b *batch) holdCollisions(staged ledger.ByPath[git.Change]) {
	pending, inFolder := map[string]*item{}, map[string][]*item{}
	for _, it := range b.pending() {
		pending[it.path] = it
		for dir := path.Dir(it.path); dir != "."; dir = path.Dir(dir) {
			inFolder[dir] = append(inFolder[dir], it)
		}
	}
	for name, change := range staged {
		if change.New.Exists() || pending[name] != nil {
			continue
		}
		colliding := inFolder[name]
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if pending[dir] != nil {
				colliding = append(colliding, pending[dir])
			}
		}
		for _, it := range colliding {
			it.hold = hold.New(hold.Mixed, hold.InPlaceOf(name))
		}
	}
}
