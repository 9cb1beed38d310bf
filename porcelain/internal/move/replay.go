package move

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Status is git's, less the submodules that are only at another commit than their pointer.
// Unless submodule.recurse is set, no move touches those, and each move of a pointer leaves one so.
func (m *Mover) Status(ctx context.Context) (git.Status, error) {
	config, configErr := m.Tree.Config(ctx)
	status, err := m.Tree.Repo.Status(ctx)
	status.Dirty = slices.DeleteFunc(status.Dirty, func(file git.DirtyFile) bool {
		return file.Head.Mode == git.Gitlink && file.Index == file.Head && !config.Bool("submodule.recurse")
	})
	return status, errors.Join(configErr, err)
}

// InTheWay lists the local files that a move between two commits would overwrite.
func (m *Mover) InTheWay(ctx context.Context, from, to git.ID) ([]string, error) {
	incoming, err := m.Tree.Between(ctx, from, to)
	if err != nil || len(incoming) == 0 {
		return nil, err
	}
	status, err := m.Status(ctx)
	return m.Tree.InTheWay(incoming, status), err
}

// Replay plans a move of the branch, with files and index entries that must all be clean. InTheWay says whether they are.
func (m *Mover) Replay(intent ledger.MoveIntent) Plan {
	return Plan{Verb: "replay", MoveIntent: intent, Files: trees{m, git.Head{Branch: intent.Branch, Commit: intent.From}, intent.To}}
}

// trees is the FileStep that moves files and index with one git process.
type trees struct {
	*Mover
	head git.Head
	to   git.ID
}

func (t trees) Forward(ctx context.Context, resumed bool) error {
	if resumed {
		if done, err := t.switched(ctx); err != nil || done {
			return err
		}
		if err := t.PutBack(ctx); err != nil {
			return err
		}
		if paths, err := t.InTheWay(ctx, t.head.Commit, t.to); err != nil {
			return err
		} else if len(paths) > 0 {
			return Changed(paths)
		}
	}
	return errors.Join(t.Guarded(ctx, t.head, t.to, func() error { return t.Tree.Repo.SwitchFiles(ctx, t.head.Commit, t.to) }))
}

func (t trees) Back(ctx context.Context) error {
	if done, err := t.switched(ctx); err != nil || !done {
		return err
	}
	changes, err := t.Tree.Between(ctx, t.head.Commit, t.to)
	if err != nil {
		return err
	}
	steps := TransitionsOf(changes)
	if err := t.Entries(steps).Back(ctx); err != nil {
		return err
	}
	return t.setIndex(ctx, steps.Reversed(), leaveClashes)
}

// switched goes by the index, which git writes last. An entry that is neither the old nor the new one proves nothing.
func (t trees) switched(ctx context.Context) (bool, error) {
	incoming, err := t.Tree.Between(ctx, t.head.Commit, t.to)
	if err != nil {
		return false, err
	}
	staged, err := t.InIndex(ctx, incoming.Paths())
	var anyOld, anyNew bool
	for path, change := range incoming {
		anyOld, anyNew = anyOld || staged[path] == change.Old, anyNew || staged[path] == change.New
	}
	return anyNew && !anyOld, err
}

// Rebuild copies turns' commits, given children first, onto intent.To, and maps the old ids to the
// new. A commit whose changes are there already is left out.
func (m *Mover) Rebuild(ctx context.Context, commits []git.Commit, l *ledger.Ledger, intent *ledger.MoveIntent) (renamed map[git.ID]git.ID, conflicts []string, err error) {
	config, err := m.Tree.Config(ctx)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, m.SignTimeout)
	defer cancel()
	tip, err := m.Tree.Repo.Log(ctx, git.Range{From: []git.ID{intent.To}, Limit: 1})
	if err != nil {
		return nil, nil, err
	}
	renamed, current := map[git.ID]git.ID{}, tip[0].Tree
	for _, commit := range slices.Backward(commits) {
		tree, conflicts, err := m.Tree.Repo.Pick(ctx, commit, intent.To)
		if err != nil {
			return nil, conflicts, err
		}
		if renamed[commit.ID] = ""; tree == current {
			continue
		}
		record := *l.Commit(commit.ID, intent.Branch)
		record.Parent, record.Branch, record.Pushed = intent.To, intent.Branch, false
		record.ID, err = m.Tree.Repo.Rewrite(ctx, config, commit, tree, intent.To)
		if err != nil {
			return nil, nil, err
		}
		renamed[commit.ID], intent.To, current = record.ID, record.ID, tree
		intent.Commits = append(intent.Commits, record)
	}
	return renamed, nil, nil
}

// NewCommit makes a commit for a branch to move to.
func (m *Mover) NewCommit(ctx context.Context, commit git.Commit) (git.ID, error) {
	config, err := m.Tree.Config(ctx)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, m.SignTimeout)
	defer cancel()
	return m.Tree.Repo.NewCommit(ctx, config, commit)
}
