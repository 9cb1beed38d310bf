package record

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/hidden"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// copyHidden copies files into a turn's vault, within the limits, and gives those their digests.
func (r *Recorder) copyHidden(ctx context.Context, turn ledger.Turn, files hidden.Files) {
	var paths []string
	first := map[string]int{}
	for path, file := range files {
		if file.Kind == ledger.PlainFile || file.Kind == ledger.SampleFile || !isCopyable(file.Image) {
			continue
		}
		// Settings and keys are small, and are often the oldest files there are.
		if paths = append(paths, path); len(files) > 1 && timeline.IsSecret(r.Tree, path) {
			first[path] = 1
		}
	}
	paths = newestThatFit(paths, func(path string) ledger.Image { return files[path].Image }, first)
	if len(paths) == 0 {
		return
	}
	vault, digests := r.vault(turn), make([]git.ID, len(paths))
	r.Failed(parallel.Shares(len(paths), func(taken iter.Seq[int]) (failure error) {
		for i := range taken {
			if ctx.Err() == nil {
				var err error
				digests[i], err = r.copyToVault(vault, paths[i], files[paths[i]])
				failure = cmp.Or(failure, err)
			}
		}
		return failure
	}))
	for i, path := range paths {
		file := files[path]
		file.Image.Digest = digests[i]
		files[path] = file
	}
}

// copyToVault returns no digest if there is no copy. A file that cannot be read is no failure.
func (r *Recorder) copyToVault(vault timeline.Vault, path string, file ledger.HiddenFile) (git.ID, error) {
	content, err := blob.Read(r.Tree.File(path), file.Image.Mode)
	if err != nil {
		return "", nil
	}
	file.Image.Digest = blob.Digest(content)
	if !isAsCommitted(file) {
		if _, err := vault.Keep(file.Image.Digest, content); err != nil {
			return "", err
		}
	}
	return file.Image.Digest, nil
}

func isAsCommitted(file ledger.HiddenFile) bool {
	return file.Kind == ledger.OverlookedFile && file.Image.Digest == file.Committed.ID
}

func (r *Recorder) vault(turn ledger.Turn) timeline.Vault {
	return r.Store.Vault(*r.Store.Origin(turn, ""))
}

func (r *Recorder) keepPrivately(turn ledger.Turn, content []byte) bool {
	_, err := r.vault(turn).Keep(blob.Digest(content), content)
	r.Failed(err)
	return err == nil
}

// addHidden records what the command did to the files that git does not show.
func (c *commandCopier) addHidden(ctx context.Context) {
	for _, path := range c.Before.Hidden.Paths() {
		file := c.Before.Hidden[path]
		now, err := ledger.Capture(c.Tree.File(path), ledger.Image{}, 0)
		if err != nil || file.Kind == ledger.SecretFile || file.Kind == ledger.SampleFile || now.Stamp == file.Image.Stamp && now.Perm == file.Image.Perm {
			continue
		}
		if file.Kind == ledger.PlainFile {
			if c.After != nil && now.Perm != file.Image.Perm && now.Stamp.Modified == file.Image.Stamp.Modified {
				c.addVisible(ctx, path)
			}
			continue
		}
		now, _ = ledger.Capture(c.Tree.File(path), ledger.Image{}, timeline.LargestCopy)
		switch {
		case file.In != nil && file.In.Linked:
			c.addLinked(ctx, path, file, now)
		case c.isCommandsChange(ctx, path, file, now) && !c.isRecordedInside(path, file):
			c.addHiddenChange(path, file, now)
		}
	}
}

// isCommandsChange tells a change of the command's from a touch, and from one that somebody made while it ran.
func (c *commandCopier) isCommandsChange(ctx context.Context, path string, file ledger.HiddenFile, now ledger.Image) bool {
	reach := c.Call.Reach
	switch {
	case c.isExplained(path, now) || now.Exists() && now.Stamp.Changed < c.Started.UnixNano() && !c.Started.IsZero():
		return false
	case now.Digest != "" && now.Same(file.Image):
		return now.Perm != file.Image.Perm && reach.Covers(path)
	case c.After != nil && !reach.NamesItself(path) && c.Saves.Of(ctx, claims.Edit{Path: path, Before: &file.Image, After: now}, c.Before.Taken) == claims.Saved:
		return false
	case file.Image.Digest == "" && now.Exists():
		// With no copy to compare, only a named file that has shrunk is known to have lost something.
		return now.Size < file.Image.Size && reach.NamesItself(path)
	case c.After != nil && (reach.Covers(path) || reach.Wipes || reach.Class == ledger.Anything):
		return true
	case reach.Class.Includes(ledger.Checking) || reach.Covers(path):
		// People edit their settings while tests run, but they do not throw them away.
		return c.lostMost(path, file.Image, now)
	}
	return false
}

func (c *commandCopier) lostMost(path string, was, now ledger.Image) bool {
	before, _ := c.earlier(path, was)
	after, _ := blob.Read(c.Tree.File(path), now.Mode)
	return !now.Exists() || 2*len(timeline.Gained(after, before)) > len(timeline.Gained(nil, before))
}

// isRecordedInside is true where a nested worktree has seen the command for itself.
func (c *commandCopier) isRecordedInside(path string, file ledger.HiddenFile) bool {
	if file.In == nil {
		return false
	}
	repo, alive := c.Tree.Repo.Nested(string(file.In.Top))
	if !alive {
		return false
	}
	store := timeline.New(repo, c.Store.Limits, "")
	return store.Draft(store.IDOf(c.turn.ID)).Has(timeline.Slot(file.In.Inside(path)))
}

func (c *commandCopier) addHiddenChange(path string, file ledger.HiddenFile, now ledger.Image) {
	ch := change{path: path, before: &file.Image, noCopy: timeline.TooMany}
	if file.Kind == ledger.OverlookedFile {
		ch.committed = timeline.Source{Blob: file.Committed, Version: timeline.Version{Perm: file.Image.Perm}}
	}
	if isAsCommitted(file) {
		ch.before = nil
	}
	c.private[path] = true
	if !now.Exists() && !c.draft.Has(deletedHidden) {
		c.Failed(c.draft.Put(deletedHidden, nil))
	}
	edit := c.begin(ch)
	edit.After, _ = c.keepPresent(path, now)
	edit.Ignored, edit.Clean = file.Kind == ledger.IgnoredFile, !now.Exists() || file.Image.Digest == ""
	isRemade := c.Call.Reach.RemovesPath(path) && hidden.Born(c.Tree.File(path)).UnixNano() > file.Image.Stamp.Changed
	edit.Discarded = now.Size == 0 || isRemade
	movedTo, moved := c.findMoved(file.Image)
	if file.Unowned || moved {
		edit.Theirs = nil
	}
	c.edits[path] = edit
	// restore moves the file back, but it leaves a repository as it is.
	if _, isOurs := c.Tree.Relative(c.Tree.File(movedTo)); moved && isOurs && file.In == nil && file.Image.Digest != "" {
		c.addArrival(movedTo)
	}
}

// deletedHidden marks a draft whose turn has deleted a hidden file.
const deletedHidden git.ID = "deleted-hidden"

// addRemade records the hidden files that the turn had deleted, and that the command has made anew.
func (c *commandCopier) addRemade() {
	if !c.draft.Has(deletedHidden) {
		return
	}
	for _, path := range c.findArrivals() {
		_, taken := c.edits[path]
		_, covered := c.Before.Hidden[path]
		if !taken && !covered && c.After.WasIgnored(path) && c.draft.Has(timeline.Slot(path)) {
			c.addPrivate(timeline.Edit{Path: ledger.Path(path)})
		}
	}
}

// addPrivate completes the edit of a hidden file with what that has now.
func (c *commandCopier) addPrivate(edit timeline.Edit) {
	path := string(edit.Path)
	if now, err := ledger.Capture(c.Tree.File(path), ledger.Image{}, timeline.LargestCopy); err == nil {
		c.private[path] = true
		edit.After, _ = c.keepPresent(path, now)
		c.edits[path] = edit
	}
}

// addArrival records a file that was hidden, under the name that it was moved to.
func (c *commandCopier) addArrival(path string) {
	_, wasDirty := c.Before.Dirty[path]
	_, wasHidden := c.Before.Hidden[path]
	if !wasDirty && !wasHidden && c.After != nil && !c.After.Dirty[path].Head.Exists() {
		c.addPrivate(c.begin(change{path: path}))
	}
}

// identity stays with a file that is moved.
type identity struct {
	inode    uint64
	modified int64
}

func identityOf(image ledger.Image) identity {
	return identity{image.Stamp.Inode, image.Stamp.Modified}
}

func (c *commandCopier) findMoved(image ledger.Image) (path string, found bool) {
	path, found = c.findArrivals()[identityOf(image)]
	return path, found
}

// findArrivals lists the files that the command may have put in place.
func (c *commandCopier) findArrivals() map[identity]string {
	if c.arrivals != nil {
		return c.arrivals
	}
	c.arrivals = map[identity]string{}
	places := hidden.Expand(c.Tree, c.Call.Reach.Writes)
	if c.After != nil {
		places = append(places, newPlaces(c.Before, c.After)...)
	}
	for _, place := range places {
		for path := range hidden.Walk(c.Tree, place) {
			now, _ := ledger.Capture(c.Tree.File(path), ledger.Image{}, 0)
			if now.Exists() && identityOf(now) != identityOf(c.Before.Hidden[path].Image) {
				c.arrivals[identityOf(now)] = path
			}
		}
	}
	return c.arrivals
}

// newPlaces lists the dirty and ignored files and folders that a snapshot has and an earlier one lacks.
func newPlaces(before, after *ledger.Snapshot) (places []string) {
	for path, file := range after.Dirty {
		if before.Dirty[path].Image.Stamp != file.Image.Stamp || file.Image.Mode == git.Gitlink {
			places = append(places, path)
		}
	}
	for path, image := range after.Ignored {
		if was, known := before.Ignored[path]; (!known || was.Stamp != image.Stamp) && !filters.Disposable(path) {
			places = append(places, strings.TrimSuffix(path, "/"))
		}
	}
	return places
}
