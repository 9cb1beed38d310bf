package track

import (
	"context"
	"os"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ShortestCopy is the size below which files, such as "{}\n", are alike by chance.
const ShortestCopy = 4

// Sources are uncommitted contents that a new file might be a copy of.
type Sources struct {
	tree     *worktree.Worktree
	byDigest map[git.ID]string
	// unhashed are large or ignored files, which are read only if a new file has their size.
	unhashed map[int64]ledger.ByPath[ledger.Image]
}

// NewSources collects the uncommitted files of a snapshot, less those that skip picks.
func NewSources(tree *worktree.Worktree, snapshot *ledger.Snapshot, skip func(path string) bool) Sources {
	s := Sources{tree, map[git.ID]string{}, map[int64]ledger.ByPath[ledger.Image]{}}
	for _, path := range snapshot.Dirty.Paths() {
		if file := snapshot.Dirty[path]; !skip(path) && (file.Image.Digest == "" || file.Image.Digest != file.Head.ID) {
			s.Add(path, file.Image)
		}
	}
	for path, image := range snapshot.Ignored {
		if !skip(path) {
			s.Add(path, image)
		}
	}
	return s
}

// Add takes one more source.
func (s Sources) Add(path string, image ledger.Image) {
	switch {
	case image.Size < ShortestCopy || !image.Mode.IsFile():
	case image.Digest != "":
		s.byDigest[image.Digest] = path
	case s.unhashed[image.Size] == nil:
		s.unhashed[image.Size] = ledger.ByPath[ledger.Image]{path: image}
	default:
		s.unhashed[image.Size][path] = image
	}
}

// Find returns the path whose content a new file has, or "".
func (s Sources) Find(file ledger.Image) string {
	for path, source := range s.unhashed[file.Size] {
		now, err := ledger.Capture(s.tree.File(path), ledger.Image{}, ledger.LargestImage)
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
func (t *Tracker) findCopies(ctx context.Context, c *shellEffects) error {
	s := NewSources(t.Tree, c.before, func(string) bool { return false })
	for i, e := range c.edits {
		source := s.Find(e.After)
		if source == "" && e.Before == nil && e.After.Exists() && e.After.Stamp.Changed < c.before.Taken.UnixNano() && !c.after.Dirty[e.Path].Head.Exists() {
			source = t.movedFolder(c) // Moving a folder leaves the timestamps of its files alone.
		}
		if source == "" || source == e.Path {
			continue
		}
		authors, err := t.authorsOf(ctx, c, source)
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
func (t *Tracker) movedFolder(c *shellEffects) string {
	for _, path := range c.before.Ignored.Paths() {
		if _, still := c.after.Ignored[path]; !still && strings.HasSuffix(path, "/") {
			if _, err := os.Lstat(t.Tree.File(path)); err != nil {
				return path
			}
		}
	}
	return ""
}

// authorsOf returns the turns that made all of a file's uncommitted content
// from before a command. It returns none if a person made any of it.
func (t *Tracker) authorsOf(ctx context.Context, c *shellEffects, path string) ([]ledger.TurnID, error) {
	claim, file := c.ledger.Claims[path], c.before.Dirty[path]
	if claim == nil || claim.Mixed != "" || len(c.ledger.OwnersIn(claim, ledger.Open)) == 0 && !claim.After.Same(file.Image) {
		return nil, nil
	}
	_, clean, err := t.Tree.BeforeImage(ctx, path, claim, c.before.Head.Commit, file.Head)
	if err != nil || !clean && !claim.Whole {
		return nil, err
	}
	return claims.OwnerIDs(claim), nil
}
