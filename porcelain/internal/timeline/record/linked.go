package record

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// addLinked records an uncommitted file of a worktree that the command removed. There is no place to put it back
// but this worktree, so the record reads as if the turn had taken the file's changes out of this one.
func (c *commandCopier) addLinked(ctx context.Context, name string, file ledger.HiddenFile, now ledger.Image) {
	if _, moved := c.findMoved(file.Image); now.Exists() || moved || file.Unowned || git.HasWorktree(string(file.In.GitDir)) {
		return
	}
	inside := file.In.Inside(name)
	lost := timeline.Content{Mode: file.Image.Mode, Perm: file.Image.Perm}
	data, copied := c.earlier(name, file.Image)
	lost.Data = data
	if copied && c.isOnBranch(ctx, file.In.Head, inside, data) {
		return
	}
	here, _ := ledger.Capture(c.Tree.File(inside), ledger.Image{}, timeline.LargestCopy)
	if here.Exists() && here.Digest != "" && here.Digest == file.Image.Digest {
		return
	}
	_, taken := c.edits[inside]
	fits := !taken && !c.draft.Has(timeline.Slot(inside)) && !c.hasChanged(inside) && c.hasRoomFor(inside)
	if fits && here.Exists() {
		merged, err := c.mergeInto(ctx, inside, here, file.Committed, lost)
		if fits = copied && err == nil && c.keepPrivately(c.turn, merged.Data); fits {
			lost = merged
		}
	}
	if !fits {
		// The file comes back in a folder with the worktree's name.
		inside = path.Join(path.Base(string(file.In.Top))+".removed", inside)
	}
	before := timeline.Name(lost)
	if !copied {
		before.Digest, before.NoCopy = "", cmp.Or(c.describe(inside, file.Image).NoCopy, timeline.TooMany)
	}
	c.addPrivate(timeline.Edit{
		Path: ledger.Path(inside), Before: timeline.Source{Version: before}, Theirs: &timeline.Theirs{With: before},
		Ignored: file.Kind == ledger.IgnoredFile, Clean: true,
	})
}

// isOnBranch reports whether the command committed a file before it removed the worktree.
func (c *commandCopier) isOnBranch(ctx context.Context, was git.Head, name string, content []byte) bool {
	tip, _ := c.Tree.Repo.Resolve(ctx, git.BranchRef(was.Branch))
	if was.Branch == "" || tip == "" || tip == was.Commit {
		return false
	}
	entries, _ := c.Tree.Repo.EntriesAt(ctx, tip, []string{name})
	return entries[name].ID == objectid.Of(content, tip)
}

func (c *commandCopier) hasChanged(name string) bool {
	_, moved := c.moved[name]
	return moved || slices.ContainsFunc(c.Edits, func(e claims.Edit) bool { return e.Path == name })
}

// hasRoomFor is false where a folder has a file's name, or a file that of a folder above it.
func (c *commandCopier) hasRoomFor(name string) bool {
	info, err := os.Lstat(c.Tree.File(name))
	return errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir()
}

// mergeInto gives a file of this worktree the changes that were uncommitted in the other.
func (c *commandCopier) mergeInto(ctx context.Context, name string, here ledger.Image, committed git.Entry, lost timeline.Content) (timeline.Content, error) {
	if !committed.Mode.IsFile() || here.Digest == "" {
		return timeline.Content{}, git.ErrConflict
	}
	base, baseErr := c.Tree.Repo.CheckedOut(ctx, name, committed.ID)
	onto, err := blob.Read(c.Tree.File(name), here.Mode)
	if err = errors.Join(baseErr, err); err != nil {
		return timeline.Content{}, err
	}
	return timeline.Merge(ctx, c.Tree.Repo, timeline.Content{Mode: here.Mode, Data: onto, Perm: here.Perm}, timeline.Content{Mode: committed.Mode, Data: base}, lost)
}
