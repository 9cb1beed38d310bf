package move

import (
	"context"
	"errors"
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Arrived follows any move of the branch with its files: submodules are brought along, and the changes become nobody's.
func (m *Mover) Arrived(ctx context.Context, from, to git.ID) error {
	incoming, err := m.Tree.Between(ctx, from, to)
	if err != nil {
		return err
	}
	return errors.Join(m.updateSubmodules(ctx, incoming), m.Tracker.Pulled(ctx, incoming))
}

// updateSubmodules checks out the commits that moved pointers name, if submodule.recurse asks for that.
// `git merge` ignores the setting. A submodule that cannot follow is reported, and stops nothing.
func (m *Mover) updateSubmodules(ctx context.Context, incoming ledger.ByPath[git.Change]) error {
	config, err := m.Tree.Config(ctx)
	if err != nil || !config.Bool("submodule.recurse") {
		return err
	}
	for path, change := range incoming {
		if change.New.Mode != git.Gitlink {
			continue
		}
		if err := m.updateSubmodule(ctx, path, change.New.ID); err != nil {
			m.Reporter.Note(report.Problemf("the submodule %s was not moved to %s: %s", phrase.Quote(path), change.New.ID.Short(), phrase.ErrorText(err)).
				Hint("once that is mended, run: " + m.Reporter.Hints.Shell("git submodule update --recursive -- "+phrase.ShellWord(path))))
		}
	}
	return nil
}

func (m *Mover) updateSubmodule(ctx context.Context, path string, to git.ID) error {
	nested, populated := m.Tree.Repo.Nested(path)
	if !populated {
		return nil
	}
	limited, end := m.Reporter.Step(ctx, m.FetchTimeout, "fetching "+path)
	err := nested.FetchCommit(limited, to)
	if end(); err != nil {
		return err
	}
	head, headErr := nested.Head(ctx)
	status, statusErr := nested.Status(ctx)
	inner := worktree.New(nested, hold.Rules{})
	incoming, err := inner.Between(ctx, head.Commit, to)
	if err = errors.Join(headErr, statusErr, err); err != nil {
		return err
	}
	if paths := inner.InTheWay(incoming, status); len(paths) > 0 {
		return fmt.Errorf("that would overwrite %s", phrase.List(paths))
	}
	return m.Tree.Repo.UpdateSubmodule(ctx, path)
}
