package porcelain

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Files shorter than this, such as "{}\n", are alike by chance.
const shortestCopy = 4

// sources are uncommitted contents that a new file might be a copy of.
type sources struct {
	byDigest map[git.ID]string
	// unhashed are large or ignored files, which are read only if a new file has their size.
	unhashed map[int64]ledger.ByPath[ledger.Image]
}

func newSources(snapshot *ledger.Snapshot, skip func(path string) bool) sources {
	s := sources{map[git.ID]string{}, map[int64]ledger.ByPath[ledger.Image]{}}
	for _, path := range snapshot.Dirty.Paths() {
		if file := snapshot.Dirty[path]; !skip(path) && (file.Image.Digest == "" || file.Image.Digest != file.Head.ID) {
			s.add(path, file.Image)
		}
	}
	for path, image := range snapshot.Ignored {
		if !skip(path) {
			s.add(path, image)
		}
	}
	return s
}

func (s sources) add(path string, image ledger.Image) {
	switch {
	case image.Size < shortestCopy || !image.Mode.IsFile():
	case image.Digest != "":
		s.byDigest[image.Digest] = path
	case s.unhashed[image.Size] == nil:
		s.unhashed[image.Size] = ledger.ByPath[ledger.Image]{path: image}
	default:
		s.unhashed[image.Size][path] = image
	}
}

// sourceOf returns the path whose content a new file has, or "".
func (w *site) sourceOf(s sources, file ledger.Image) string {
	for path, source := range s.unhashed[file.Size] {
		now, err := ledger.Capture(w.tree.File(path), ledger.Image{}, ledger.LargestImage)
		if err == nil && now.Stamp == source.Stamp && now.Digest != "" {
			s.byDigest[now.Digest] = path
			delete(s.unhashed[file.Size], path)
		} else if source.Stamp.Inode == file.Stamp.Inode && source.Stamp.Modified == file.Stamp.Modified {
			return path // It was moved.
		}
	}
	return s.byDigest[file.Digest]
}

// findCopies marks a command's files that have the content of one that was uncommitted.
func (w *site) findCopies(ctx context.Context, c *command) error {
	s := newSources(c.before, func(string) bool { return false })
	for i, e := range c.edits {
		source := w.sourceOf(s, e.After)
		if source == "" && e.Before == nil && e.After.Exists() && e.After.Stamp.Changed < c.before.Taken.UnixNano() && !c.after.Dirty[e.Path].Head.Exists() {
			source = w.movedFolder(c) // Moving a folder leaves the timestamps of its files alone.
		}
		if source == "" || source == e.Path {
			continue
		}
		authors, err := w.authorsOf(ctx, c, source)
		if err != nil {
			return err
		}
		if c.copied[e.Path] = authors; len(authors) == 0 {
			c.edits[i].Mixed = hold.CopyOf(source)
		}
	}
	return nil
}

// movedFolder names an ignored folder that is gone after a command, or is "".
func (w *site) movedFolder(c *command) string {
	for _, path := range c.before.Ignored.Paths() {
		if _, still := c.after.Ignored[path]; !still && strings.HasSuffix(path, "/") {
			if _, err := os.Lstat(w.tree.File(path)); err != nil {
				return path
			}
		}
	}
	return ""
}

// authorsOf returns the turns that made all of a file's uncommitted content
// from before a command. It returns none if a person made any of it.
func (w *site) authorsOf(ctx context.Context, c *command, path string) ([]ledger.TurnID, error) {
	claim, file := c.ledger.Claims[path], c.before.Dirty[path]
	if claim == nil || claim.Mixed != "" || len(c.ledger.OwnersIn(claim, ledger.Open)) == 0 && !claim.After.Same(file.Image) {
		return nil, nil
	}
	_, clean, err := w.tree.BeforeImage(ctx, path, claim, c.before.Head.Commit, file.Head)
	if err != nil || !clean && !claim.Whole {
		return nil, err
	}
	return claims.OwnerIDs(claim), nil
}

// findFileToolCopies does for a batch what findCopies does for a command. It
// waits for the commit because a file tool may not start git.
func (w *site) findFileToolCopies(ctx context.Context, b *batch) error {
	created := slices.DeleteFunc(b.pending(), func(it *item) bool {
		return it.claim.Created == "" || it.claim.Whole || !claims.IsNew(it.claim, it.head) || it.claim.After.Size < shortestCopy
	})
	if len(created) == 0 {
		return nil
	}
	snapshot, err := w.tree.Snapshot(ctx, w.tree.Store.LastSnapshot())
	if err != nil {
		return err
	}
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	s := newSources(snapshot, func(path string) bool {
		file, dirty := snapshot.Dirty[path]
		switch claim := l.Claims[path]; {
		case claim != nil:
			return claim.OwnedBy(b.turn.ID) || claim.Hold == nil || hold.Reason(claim.Hold.Reason) != hold.Mixed
		case !dirty || l.Withheld[path] != nil:
			// An ignored or withheld file has no claim, but may be the turn's own.
			return max(file.Image.Stamp.Changed, snapshot.Ignored[path].Stamp.Changed) >= b.turn.Started.UnixNano()
		}
		return len(w.tree.Book(l).Writers(path, file.Image)) > 0
	})
	for _, it := range b.items {
		if it.claim.Before == nil || !slices.ContainsFunc(created, func(c *item) bool { return c.claim.Created == it.claim.Before.Digest }) {
			continue
		}
		if _, clean, err := w.tree.BeforeImage(ctx, it.path, it.claim, b.head.Commit, it.head); err != nil {
			return err
		} else if !clean {
			s.add(it.path, *it.claim.Before)
		}
	}
	for _, it := range created {
		first := it.claim.After
		first.Digest = it.claim.Created
		if source := w.sourceOf(s, first); source != "" {
			it.claim.Mixed = hold.CopyOf(source)
		}
	}
	return nil
}
