package git

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/section"
)

// Setting is one entry of the hermes-git section of git's configuration.
type Setting struct {
	// Name is in lower case, and lacks the section.
	Name, Value string
	// File is where it stands, or "" if git has it from the environment.
	File string
	// Everywhere is true if it applies to all of the user's repositories.
	Everywhere bool
}

// Settings returns the hermes-git section, with the entry that wins last. It leaves out what comes from a file in one
// of the repository's worktrees, which anyone who can push could write. It starts git only if the configuration
// may have the section, and has changed since a call with remember.
// A submodule has the flow of its parent, unless it has one of its own.
func (r *Repo) Settings(ctx context.Context, remember bool) ([]Setting, error) {
	settings, err := r.ownSettings(ctx, remember)
	isLocalFlow := func(setting Setting) bool { return setting.Name == "flow" && !setting.Everywhere }
	if err != nil || slices.ContainsFunc(settings, isLocalFlow) {
		return settings, err
	}
	parent, isSubmodule := r.Superproject()
	if !isSubmodule {
		return settings, nil
	}
	parents, err := parent.Settings(ctx, remember)
	for _, setting := range parents {
		if isLocalFlow(setting) {
			settings = append(settings, setting)
		}
	}
	return settings, err
}

func (r *Repo) ownSettings(ctx context.Context, remember bool) ([]Setting, error) {
	binary, _ := r.runner.binary()
	reader := section.Reader{
		Name: "hermes-git", Top: r.Top, GitDir: r.Dir, CommonDir: r.commonDir, Binary: binary,
		Env: r.runner.environment(nil), Untrusted: r.inWorktree,
		Cache: filepath.Join(r.Dir, "hermes-git", "settings.json"), Remember: remember,
		List: func() ([]byte, error) {
			return r.output(ctx, "config", "-z", "--list", "--show-scope", "--show-origin")
		},
		Branch: func() string {
			head, _ := r.Head(ctx)
			return head.Branch
		},
	}
	entries, err := reader.Read()
	var settings []Setting
	for _, entry := range entries {
		settings = append(settings, Setting(entry))
	}
	return settings, err
}

// inWorktree reports whether a file is, or is reached by a link that is, in one of the repository's worktrees.
func (r *Repo) inWorktree(file string) bool {
	common := filters.RealPath(r.commonDir)
	for _, path := range []string{filepath.Join(filters.RealPath(filepath.Dir(file)), filepath.Base(file)), filters.RealPath(file)} {
		for dir := filepath.Dir(path); dir != common && dir != "/"; dir = filepath.Dir(dir) {
			if holder, ok := r.runner.Open(dir); ok && filters.RealPath(holder.commonDir) == common {
				return true
			}
		}
	}
	return false
}

// SetSetting writes one entry of the hermes-git section into the repository's own configuration.
func (r *Repo) SetSetting(ctx context.Context, name, value string) error {
	return r.write(ctx, command{args: []string{"config", "--local", "--replace-all", "--", "hermes-git." + name, value}})
}

// UnsetSetting undoes SetSetting. An entry that is not there is no error.
func (r *Repo) UnsetSetting(ctx context.Context, name string) error {
	const noSuchEntry = 5
	err := r.write(ctx, command{args: []string{"config", "--local", "--unset-all", "--", "hermes-git." + name}})
	if exitStatus(err) == noSuchEntry {
		return nil
	}
	return err
}

// RunBy returns a Repo whose processes are started by another Runner.
func (r *Repo) RunBy(runner Runner) *Repo {
	changed := *r
	changed.runner = runner
	return &changed
}

// CommonDir is the git directory that all worktrees of the repository share.
func (r *Repo) CommonDir() string { return r.commonDir }
