package screen

import (
	"context"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Submodule holds a nested repository, and a pointer to a commit that the submodule's remote lacks.
func (s *Screener) Submodule(ctx context.Context, path string, commit git.ID) (*hold.Hold, error) {
	if commit == ledger.AwaitedCommit {
		return hold.For(hold.Submodule, hold.InSubmodule, "the turn's work in it is not committed yet"), nil
	}
	declared, err := s.Tree.Repo.Submodules(ctx)
	if err != nil {
		return nil, err
	}
	nested, ok := s.Tree.Repo.Nested(path)
	if !ok || commit == "" || !slices.Contains(declared, path) {
		return hold.For(hold.Submodule, hold.NestedRepository, "it is a nested repository"), nil
	}
	if unpushed, err := nested.Log(ctx, git.Range{From: []git.ID{commit}, NotOnRemotes: "*", Limit: 1}); err != nil || len(unpushed) > 0 {
		return hold.New(hold.Submodule, "it points to "+commit.Short()+", which the submodule's remote lacks"), nil
	}
	return nil, nil
}

// MassDeletion describes changes that delete most of a commit's files. For any others it is empty.
func (s *Screener) MassDeletion(ctx context.Context, base git.ID, changes []git.Change) (string, error) {
	if _, many := hold.MassDeletion(changes, 0); !many {
		return "", nil
	}
	tracked, err := s.Tree.Repo.Between(ctx, "", base, git.NoRenames)
	if deleted, mass := hold.MassDeletion(changes, len(tracked)); mass && err == nil {
		return fmt.Sprintf("deletes %d of %d files", deleted, len(tracked)), nil
	}
	return "", err
}
