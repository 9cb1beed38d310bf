// Package porcelain holds hermes-git's verbs. It takes typed options and returns
// typed results; it prints nothing and reads no environment variable.
package porcelain

import (
	"errors"
	"os"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Engine runs the verbs. It is safe for concurrent use, also by many processes.
type Engine struct {
	opts  Options
	state *ledger.State
}

// New returns an Engine. It touches nothing yet.
func New(opts Options) *Engine {
	opts.Scope.StateDir = opts.Scope.Resolver().StoredPath(opts.StateDir)
	return &Engine{opts, ledger.NewState(opts.StateDir)}
}

// ErrNotWorktree means that a directory is in no git worktree.
var ErrNotWorktree = errors.New("not in a git worktree")

// ErrNotEnabled means that a worktree is outside the Scope.
var ErrNotEnabled = errors.New("not enabled")

// discover finds the worktree that holds dir, enabled or not.
func (e *Engine) discover(dir string) (*git.Repo, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, phrase.Problemf("cannot work in %s: %w", phrase.Quote(dir), errors.Unwrap(err)).Hint("name a worktree with the flag -C")
	}
	repo, ok := e.opts.Git.Discover(filters.StoredPath(dir))
	if !ok {
		return nil, phrase.Problemf("%s is %w", phrase.Quote(dir), ErrNotWorktree).Hint("change to one, or name one with the flag -C")
	}
	return repo, nil
}

func (e *Engine) scopeOf(repo *git.Repo) filters.ScopeVerdict {
	return e.opts.Scope.VerdictOnWorktree(repo.Top, repo.MainTop())
}

func (e *Engine) checkEnabled(repo *git.Repo) error {
	switch top := repo.Top; e.scopeOf(repo) {
	case filters.OutsideRoots:
		return phrase.Problemf("%s is %w", phrase.Quote(top), ErrNotEnabled).Hint("hermes-git enable " + phrase.ShellWord(top))
	case filters.InPlugins:
		return phrase.Problemf("%s is %w, and cannot be: Hermes' plugins are never synced", phrase.Quote(top), ErrNotEnabled).Hint("use git itself there")
	case filters.InSystemDirectory:
		return phrase.Problemf("%s is %w: system and temporary directories are never synced", phrase.Quote(top), ErrNotEnabled).Hint("for a trial, run with PROJECTS_ROOT=" + phrase.ShellWord(top))
	}
	return nil
}

// Enabled reports whether dir is in a worktree that is synced.
func (e *Engine) Enabled(dir string) bool {
	return e.newJob(dir).enabledAt(filters.StoredPath(dir)) != nil
}
