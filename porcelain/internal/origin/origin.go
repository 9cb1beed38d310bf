// Package origin tells where content came from: whether a change that a turn seems to have
// made was taken from a person's stash, staged copy, unpushed commit or uncommitted file.
package origin

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	// A git command may have dug deep, so more commits are checked for it than for any other.
	commitsCheckedForGit = 2000
	commitsChecked       = 200
	// A search of the remote's history that takes longer has found nothing.
	searchPatience = 3 * time.Second
	mostSearched   = 1000
)

// Finder traces content in one worktree.
type Finder struct {
	Tree   *worktree.Worktree
	Ledger *ledger.Ledger
	// elsewhere are the commits that turns have finished in the repository's other worktrees. It is loaded on first use.
	elsewhere map[git.ID]bool
}

// Candidate is a change that is about to pass for a turn's.
type Candidate struct {
	git.Change
	// Whole is the file's blob with everyone's lines, where New has only the turn's.
	Whole git.ID
	// Before is the file before the turn's first edit, if that was not Old. Its lines are nobody's import.
	Before *ledger.Image
	ledger.Trail
}

// Trace returns, by path, why each candidate that has a person's content is mixed.
func (f *Finder) Trace(ctx context.Context, candidates []Candidate, sources Sources) (causes map[string]string, err error) {
	byPath, byBlob := map[string][]Source{}, map[git.ID][]Source{}
	for _, source := range sources.List {
		if source.New.Mode == git.Gitlink || source.Old.Mode == git.Gitlink || source.New.ID == source.Old.ID {
			continue
		}
		if byPath[source.Path] = append(byPath[source.Path], source); source.New.Exists() && !source.New.Empty() {
			byBlob[source.New.ID] = append(byBlob[source.New.ID], source)
		}
	}
	matches := make([][]Source, len(candidates))
	var blobs []git.ID
	for i, candidate := range candidates {
		if matches[i], err = f.match(ctx, candidate, byPath[candidate.Path], byBlob[cmp.Or(candidate.Whole, candidate.New.ID)]); err != nil {
			return nil, err
		}
		for _, source := range matches[i] {
			blobs = append(blobs, source.New.ID, candidate.New.ID)
		}
		if sources.partial && candidate.ByGit {
			matches[i] = append(matches[i], Source{Cause: hold.TooManySources})
			blobs = append(blobs, candidate.New.ID)
		}
	}
	published := f.Published(ctx, blobs)
	causes = map[string]string{}
	for i, candidate := range candidates {
		private := slices.DeleteFunc(matches[i], func(source Source) bool { return published[source.New.ID] })
		if len(private) > 0 && !published[candidate.New.ID] {
			causes[candidate.Path] = private[0].Cause
		}
	}
	return causes, nil
}

// match picks the sources that a candidate has taken in, from those of its path and those of its very content.
func (f *Finder) match(ctx context.Context, candidate Candidate, samePath, sameBlob []Source) ([]Source, error) {
	noSource := func(source Source) bool {
		return slices.Contains(candidate.Stashed, source.stash) || source.ForOtherPaths && source.Path == candidate.Path
	}
	samePath, sameBlob = slices.DeleteFunc(slices.Clone(samePath), noSource), slices.DeleteFunc(slices.Clone(sameBlob), noSource)
	if len(samePath)+len(sameBlob) == 0 || candidate.New.Mode == git.Gitlink || candidate.Old.Mode == git.Gitlink {
		return nil, nil
	}
	ids := []git.ID{candidate.Old.ID, candidate.New.ID}
	for _, source := range samePath {
		ids = append(ids, source.Old.ID, source.New.ID)
	}
	var before []byte
	if candidate.Before != nil {
		before, _ = f.Tree.Store.Content(*candidate.Before)
	}
	var matches []Source
	err := f.Tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
		old, now, err := readPair(blobs, candidate.Change)
		if err != nil {
			return err
		}
		matches = slices.DeleteFunc(sameBlob, func(source Source) bool { return source.Path != candidate.Path && len(now) < ShortestCopy })
		turns := Diff{LinesOf(old, before), LinesOf(now)}
		for i, source := range samePath {
			if old, now, err = readPair(blobs, source.Change); errors.Is(err, git.ErrNoBlob) {
				// The command has had git prune it, so nothing can show that the content is not from there.
				matches = append(matches, samePath[i:]...)
				return nil
			} else if err != nil {
				return err
			}
			if Carries(turns, Diff{LinesOf(old), LinesOf(now)}, candidate.ByGit) {
				matches = append(matches, source)
			}
		}
		return nil
	})
	return matches, err
}

// Lines are compared in this much of a file. Beyond it, only an exact copy is recognised.
const mostCompared = 4 << 20

func readPair(blobs *git.Blobs, change git.Change) (old, now []byte, err error) {
	read := func(id git.ID) ([]byte, error) {
		if id == "" {
			return nil, nil
		}
		content, _, err := blobs.Next()
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(content, mostCompared))
	}
	if old, err = read(change.Old.ID); err == nil {
		now, err = read(change.New.ID)
	}
	return old, now, err
}

// Published returns those of the blobs that a remote has, which are thus nobody's secret. In doubt, a blob is not among them.
func (f *Finder) Published(ctx context.Context, blobs []git.ID) map[git.ID]bool {
	blobs = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(blobs))), func(id git.ID) bool { return id == "" })
	published := map[git.ID]bool{}
	ctx, cancel := context.WithTimeout(ctx, searchPatience)
	defer cancel()
	for some := range slices.Chunk(blobs, mostSearched) {
		found, _ := f.Tree.Repo.PublishedBlobs(ctx, some)
		for _, id := range found {
			published[id] = true
		}
	}
	return published
}
