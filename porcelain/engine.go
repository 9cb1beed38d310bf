// Package porcelain holds hermes-git's verbs. It takes typed options and returns
// typed results; it prints nothing and reads no environment variable.
package porcelain

import (
	"errors"
	"os"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Options are the settings that every verb shares. Start from DefaultOptions.
type Options struct {
	Git   git.Runner
	Scope filters.Scope
	// StateDir holds the session index and the log.
	StateDir string
	// Username is the login name that scans look for.
	Username string
	// Hosts are the agents whose sessions a Caller may name as "HOST/ID".
	Hosts []string
	// Progress, if set, hears of fetches, scans, commits and pushes. It must be quick, and safe for concurrent use.
	Progress func(Progress)

	Commit, Push, PullDirty, Replay, Trailer bool
	// MixedWhole commits a file whole where its lines cannot be separated.
	MixedWhole bool

	CommitMessage, CommitMessageCommand     string
	PullTimeout, PushTimeout, CommitTimeout time.Duration
	// Exclude holds path globs; Protected and LocalBranches hold branch globs.
	Exclude, Protected, LocalBranches []string
	MaxFileBytes                      int64
	BaseRemote, BaseBranch            string
}

// DefaultOptions returns the documented defaults. Git, Scope and StateDir are for the caller to fill in.
func DefaultOptions() Options {
	return Options{
		Commit: true, Push: true, Replay: true, Trailer: true,
		PullTimeout: 12 * time.Second, PushTimeout: 20 * time.Second, CommitTimeout: 2 * time.Minute,
		LocalBranches: []string{"worktree-agent-*"}, MaxFileBytes: 50 << 20,
	}
}

// Engine runs the verbs. It is safe for concurrent use, also by many processes.
type Engine struct {
	opts  Options
	state *ledger.State
}

// New returns an Engine. It touches nothing yet.
func New(opts Options) *Engine { return &Engine{opts, ledger.NewState(opts.StateDir)} }

// ErrNotWorktree means that a directory is in no git worktree.
var ErrNotWorktree = errors.New("not in a git worktree")

// ErrNotEnabled means that a worktree is outside the Scope.
var ErrNotEnabled = errors.New("not enabled")

// discover finds the worktree that holds dir, enabled or not.
func (e *Engine) discover(dir string) (*git.Repo, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, phrase.Problemf("cannot work in %s: %w", phrase.Show(dir), errors.Unwrap(err)).Hint("name a worktree with -C DIR")
	}
	repo, ok := e.opts.Git.Discover(filters.RealPath(dir))
	if !ok {
		return nil, phrase.Problemf("%s is %w", phrase.Show(dir), ErrNotWorktree).Hint("change to one, or name one with -C DIR")
	}
	return repo, nil
}

func (e *Engine) checkEnabled(top string) error {
	switch e.opts.Scope.Standing(top) {
	case filters.OutsideRoots:
		return phrase.Problemf("%s is %w", phrase.Show(top), ErrNotEnabled).Hint("hermes-git enable " + phrase.ShellWord(top))
	case filters.InPlugins:
		return phrase.Problemf("%s is %w, and cannot be: Hermes' plugins are never synced", phrase.Show(top), ErrNotEnabled).Hint("use git itself there")
	case filters.InSystemDirectory:
		return phrase.Problemf("%s is %w: system and temporary directories are never synced", phrase.Show(top), ErrNotEnabled).Hint("for a trial, run with PROJECTS_ROOT=" + phrase.ShellWord(top))
	}
	return nil
}

// Enabled reports whether dir is in a worktree that is synced.
func (e *Engine) Enabled(dir string) bool {
	return e.newJob(dir).enabledAt(filters.RealPath(dir)) != nil
}
