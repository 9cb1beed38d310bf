// Package worktree is the floor that every step stands on: one worktree's files, repository, ledger and lock.
package worktree

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Worktree is one worktree's repository and ledger, with what has been read of them.
type Worktree struct {
	Repo  *git.Repo
	Store *ledger.Store
	// Tasks are shared with the repository's other worktrees.
	Tasks *ledger.Tasks
	Rules hold.Rules
	Names *git.Speller
	cache *cache
}

// cache is shared with the Locked forms of a Worktree.
type cache struct {
	// reading guards config, which a commit reads ahead of its need.
	reading   sync.Mutex
	config    *git.Config
	snapshots map[string]*ledger.Snapshot
	diffs     map[[2]git.ID]ledger.ByPath[git.Change]
	// realDirs maps a folder to whether its path is free of symlinks. A snapshot fills it on all processors.
	realDirs sync.Map
	mentions sync.Map
	known    atomic.Pointer[scan.Known]
}

// New returns a Worktree. It reads nothing yet.
func New(repo *git.Repo, rules hold.Rules) *Worktree {
	store := ledger.NewStore(repo.Dir)
	return &Worktree{Repo: repo, Store: store, Tasks: ledger.NewTasks(repo, store), Rules: rules, Names: repo.NewSpeller(), cache: &cache{
		snapshots: map[string]*ledger.Snapshot{}, diffs: map[[2]git.ID]ledger.ByPath[git.Change]{},
	}}
}

// Forget drops what was read of the configuration and the folders, after a step that may have changed them.
func (w *Worktree) Forget() {
	w.cache.reading.Lock()
	defer w.cache.reading.Unlock()
	w.cache.config = nil
	w.cache.realDirs.Clear()
}

// Config reads git's configuration, once.
func (w *Worktree) Config(ctx context.Context) (git.Config, error) {
	w.cache.reading.Lock()
	defer w.cache.reading.Unlock()
	if w.cache.config == nil {
		config, err := w.Repo.Config(ctx)
		if err != nil {
			return config, err
		}
		w.cache.config = &config
	}
	return *w.cache.config, nil
}

// Update changes the ledger, for changes that cannot fail.
func (w *Worktree) Update(ctx context.Context, change func(*ledger.Ledger)) error {
	_, err := w.Store.Update(ctx, func(l *ledger.Ledger) error { change(l); return nil })
	return err
}

// Between compares two commits, path by path.
func (w *Worktree) Between(ctx context.Context, from, to git.ID) (ledger.ByPath[git.Change], error) {
	if changes, ok := w.cache.diffs[[2]git.ID{from, to}]; ok || from == to {
		return changes, nil
	}
	changes, err := w.Repo.Between(ctx, from, to, git.NoRenames)
	if err != nil {
		return nil, err
	}
	w.cache.diffs[[2]git.ID{from, to}] = ByPath(changes)
	return w.cache.diffs[[2]git.ID{from, to}], nil
}

// SinceMergeBegan returns what has been committed on top of the stand-in of an open merge.
// The merge no longer stands once a restore or a reset has taken that commit off the branch.
func (w *Worktree) SinceMergeBegan(ctx context.Context, merge ledger.OpenMerge, head git.ID) (committed ledger.ByPath[git.Change], stands bool, err error) {
	if merge.Merging == "" {
		return nil, false, nil
	}
	if stands, err = w.Repo.ContainsRecorded(ctx, head, merge.Merging); err != nil || !stands {
		return nil, false, err
	}
	committed, err = w.Between(ctx, merge.Merging, head)
	return committed, true, err
}

// ByPath indexes changes, with a rename as a deletion and an addition.
func ByPath(changes []git.Change) ledger.ByPath[git.Change] {
	indexed := make(ledger.ByPath[git.Change], len(changes))
	for _, change := range changes {
		if from := change.RenamedFrom; from != "" {
			indexed[from] = git.Change{Path: from, Old: change.Old}
			change.RenamedFrom, change.Old = "", git.Entry{}
		}
		indexed[change.Path] = change
	}
	return indexed
}
