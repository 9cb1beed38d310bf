package origin

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// suspicion is a candidate with the sources that it may have taken in: those of its path, and those with its very content.
type suspicion struct {
	Candidate
	samePath, sameBlob []Source
}

func suspect(candidate Candidate, samePath, sameBlob []Source) suspicion {
	noSource := func(source Source) bool {
		isSubmodule := candidate.New.Mode == git.Gitlink || candidate.Old.Mode == git.Gitlink
		return isSubmodule || slices.Contains(candidate.Stashed, source.stash) || source.ForOtherPaths && source.Path == candidate.Path
	}
	return suspicion{candidate, slices.DeleteFunc(slices.Clone(samePath), noSource), slices.DeleteFunc(slices.Clone(sameBlob), noSource)}
}

// blobs lists what compare reads, in its order.
func (s suspicion) blobs() []git.ID {
	if len(s.samePath)+len(s.sameBlob) == 0 {
		return nil
	}
	ids := []git.ID{s.Old.ID, s.New.ID}
	for _, source := range s.samePath {
		ids = append(ids, source.Old.ID, source.New.ID)
	}
	return ids
}

// match returns the sources that each candidate has taken in. It starts one git at most.
func (f *Finder) match(ctx context.Context, suspects []suspicion) ([][]Source, error) {
	var ids []git.ID
	for _, s := range suspects {
		ids = append(ids, s.blobs()...)
	}
	matches := make([][]Source, len(suspects))
	return matches, f.Tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) (err error) {
		for i, s := range suspects {
			if s.blobs() != nil && err == nil {
				matches[i], err = f.compare(blobs, s)
			}
		}
		return err
	})
}

func (f *Finder) compare(blobs *git.Blobs, s suspicion) ([]Source, error) {
	var before []byte
	if s.Before != nil {
		before, _ = f.Tree.Store.Content(*s.Before)
	}
	old, now, err := blobs.NextPair(s.Change, mostCompared)
	if err != nil {
		return nil, err
	}
	matches := slices.DeleteFunc(slices.Clone(s.sameBlob), func(source Source) bool { return source.Path != s.Path && len(now) < ShortestCopy })
	turns := Diff{LinesOf(old, before), LinesOf(now)}
	for _, source := range s.samePath {
		old, now, err = blobs.NextPair(source.Change, mostCompared)
		// If the command has had git prune it, nothing can show that the content is not from there.
		pruned := errors.Is(err, git.ErrNoBlob)
		if err != nil && !pruned {
			return nil, err
		}
		if pruned || Carries(turns, Diff{LinesOf(old), LinesOf(now)}, s.ByGit) {
			matches = append(matches, source)
		}
	}
	return matches, nil
}

// Lines are compared in this much of a file. Beyond it, only an exact copy is recognised.
const mostCompared = 4 << 20
