package effects

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// findEdits lists the files that the command changed, or whose commit it took back.
func (x *examiner) findEdits(ctx context.Context) error {
	move, err := x.followHead(ctx)
	if err != nil {
		return err
	}
	x.Persons = move.persons
	paths := x.mayHaveChanged(move)
	for _, path := range paths.Paths() {
		now, dirty := x.After.Dirty[path]
		if !dirty {
			now.Image, err = x.tree.ReadFile(ctx, path, paths[path].Image, ledger.LargestImage)
			if err != nil {
				return err
			}
		}
		e, changed := editSince(x.Before, path, now.Image)
		if _, uncommitted := move.uncommitted[path]; dirty && uncommitted {
			changed, err = x.uncommit(ctx, &e, move)
		} else if changed && e.Before == nil {
			changed, err = x.startFromHead(ctx, &e, move)
		}
		if err != nil {
			return err
		}
		if !changed {
			continue
		}
		if e.After.Exists() && e.After.Digest == "" {
			e.After, err = x.tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
			if err != nil {
				return err
			}
		}
		if x.Blind {
			e.Mixed = hold.UnknownBefore
		}
		e.Head.Branch, e.Trail = x.tree.WorkBranch(x.After.Head), &x.trail
		x.Edits = append(x.Edits, e)
	}
	return nil
}

// mayHaveChanged returns the files that are or were dirty, less those that have stayed just as they were.
func (x *examiner) mayHaveChanged(move headMove) ledger.ByPath[ledger.DirtyFile] {
	files := ledger.ByPath[ledger.DirtyFile]{}
	for path, before := range x.Before.Dirty {
		if _, isDirty := x.After.Dirty[path]; !isDirty {
			files[path] = before
		}
	}
	for path, after := range x.After.Dirty {
		_, uncommitted := move.uncommitted[path]
		if before, wasDirty := x.Before.Dirty[path]; !wasDirty || !before.Image.Same(after.Image) || uncommitted {
			files[path] = after
		}
	}
	return files
}

// startFromHead picks the commit that a file which was clean has started from. It reports
// false if the file is as it was, and only looks changed because HEAD has moved.
func (x *examiner) startFromHead(ctx context.Context, e *claims.Edit, move headMove) (changed bool, err error) {
	if move.checkedOut {
		e.Head = x.After.Head
	}
	// A checkout moves a submodule's pointer, but not the submodule.
	if move.checkedOut && x.filesFollowed && e.After.Mode != git.Gitlink {
		return true, nil
	}
	moved, err := x.tree.Between(ctx, x.Before.Head.Commit, x.After.Head.Commit)
	change, differs := moved[e.Path]
	untouched := e.After.Mode.IsFile() && e.After.Stamp.Changed < x.Before.Taken.Add(-time.Second).UnixNano()
	return !differs || !untouched && !x.tree.IsEntry(e.Path, e.After, change.Old), err
}

// editSince compares a file that is or was dirty with a snapshot.
func editSince(snapshot *ledger.Snapshot, path string, now ledger.Image) (e claims.Edit, changed bool) {
	e = claims.Edit{Path: path, Head: snapshot.Head, After: now}
	if file, dirty := snapshot.Dirty[path]; dirty {
		e.Before = &file.Image
		return e, !file.Image.Same(now)
	}
	if before, wasHidden := snapshot.Overlooked[path]; wasHidden {
		e.Mixed = hold.WasOverlooked
		return e, !before.Same(now)
	}
	if !snapshot.WasIgnored(path) {
		return e, true
	}
	e.Mixed = hold.WasIgnored
	if before, listed := snapshot.Ignored[path]; listed {
		return e, !before.Same(now)
	}
	return e, now.Stamp.Changed >= snapshot.Taken.UnixNano()
}
