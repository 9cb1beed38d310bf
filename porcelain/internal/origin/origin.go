// Package origin tells where content came from: whether a change that a turn seems to have
// made was taken from a person's stash, staged copy, unpushed commit or uncommitted file.
package origin

import (
	"cmp"
	"context"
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
	suspects := make([]suspicion, len(candidates))
	for i, candidate := range candidates {
		suspects[i] = suspect(candidate, byPath[candidate.Path], byBlob[cmp.Or(candidate.Whole, candidate.New.ID)])
	}
	matches, err := f.match(ctx, suspects)
	if err != nil {
		return nil, err
	}
	var blobs []git.ID
	for i, candidate := range candidates {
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
