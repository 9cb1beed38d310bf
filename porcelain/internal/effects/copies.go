package effects

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// findCopies marks the edits that have the content of a file that was uncommitted, or that has a secret's name.
func (x *examiner) findCopies(ctx context.Context) (err error) {
	if len(x.Edits) == 0 {
		return nil
	}
	uncommitted, secrets := x.uncommittedFiles(), origin.SecretFiles(x.tree, x.After)
	for i := range x.Edits {
		e := &x.Edits[i]
		source := cmp.Or(secrets.OriginalOf(e.Path, e.After), uncommitted.Find(e.After), x.movedFolder(*e))
		if source == "" || source == e.Path {
			continue
		}
		authors, err := x.authorsOf(ctx, source)
		if err != nil {
			return err
		}
		e.Authors = append(e.Authors, authors...)
		if len(authors) == 0 || filters.SecretName(source) {
			e.CopyOf = source
		} else if trail := x.Ledger.Claims[source].Trail; trail != nil {
			e.Trail = claims.JoinTrails(e.Trail, trail)
		}
	}
	return nil
}

func (x *examiner) uncommittedFiles() origin.Files {
	return origin.NewFiles(x.tree, x.Before, func(string) bool { return false })
}

// movedFolder names the ignored folder that a new file has come with, or is "".
// Moving a folder leaves the timestamps of its files alone.
func (x *examiner) movedFolder(e claims.Edit) string {
	isNew := e.Before == nil && e.After.Exists() && !x.After.Dirty[e.Path].Head.Exists()
	if !isNew || e.Restarts || e.After.Stamp.Changed >= x.Before.Taken.UnixNano() {
		return ""
	}
	for _, path := range x.Before.Ignored.Paths() {
		if _, still := x.After.Ignored[path]; !still && strings.HasSuffix(path, "/") {
			if _, err := os.Lstat(x.tree.File(path)); err != nil {
				return path
			}
		}
	}
	return ""
}

// findUnstaged marks the edits that bring a person's staged copy into the worktree. Unlike
// the search of stashes and commits, it cannot wait for the turn's end: the index may move on.
func (x *examiner) findUnstaged(ctx context.Context) error {
	var candidates []origin.Candidate
	var sources origin.Sources
	for _, e := range x.Edits {
		claim, file := x.Ledger.Claims[e.Path], x.Before.Dirty[e.Path]
		backToStart := claim != nil && claim.Before != nil && claim.Before.Same(e.After)
		if !stagedByPerson(file, claim) || backToStart || x.tree.Rules.ByName(e.Path, nil) != nil {
			continue
		}
		if err := x.tree.Keep(e.Path, e.After); err != nil {
			return err
		}
		old, oldErr := x.tree.Stored(ctx, e.Path, file.Image, file.Index)
		now, nowErr := x.tree.Stored(ctx, e.Path, e.After, file.Index)
		if err := errors.Join(oldErr, nowErr); err != nil {
			return err
		}
		candidate := origin.Candidate{Change: git.Change{Path: e.Path, Old: old, New: now}, Trail: x.trail}
		if claim != nil {
			candidate.Before = claim.Before
		}
		if old != now && old != file.Index {
			candidates = append(candidates, candidate)
			sources.List = append(sources.List, origin.Source{Change: git.Change{Path: e.Path, Old: file.Head, New: file.Index}, Cause: hold.FromStagedCopy})
		}
	}
	causes, err := x.origin.Trace(ctx, candidates, sources)
	for i, e := range x.Edits {
		x.Edits[i].Mixed = cmp.Or(e.Mixed, causes[e.Path])
	}
	return err
}

// stagedByPerson reports whether the index had a change to the file that no turn put there.
func stagedByPerson(file ledger.DirtyFile, claim *ledger.Claim) bool {
	byTurn := claim != nil && claim.Staged != nil && *claim.Staged == file.Index
	return file.Index != file.Head && !byTurn
}
