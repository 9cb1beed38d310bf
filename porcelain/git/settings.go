package git

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/gitconfig"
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
	source, file := r.configSource(ctx), filepath.Join(r.Dir, "hermes-git", "settings.json")
	if !source.MayHave("hermes-git") {
		return nil, nil
	}
	var known gitconfig.Cached[[]Setting]
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &known) != nil {
		known = gitconfig.Cached[[]Setting]{}
	}
	picked, err := known.Refresh(source, func(config *gitconfig.Listing) (settings []Setting) {
		remember = remember && !config.Unusual
		for _, entry := range config.Entries {
			if name, ours := strings.CutPrefix(entry.Key, "hermes-git."); ours && !slices.ContainsFunc(entry.Through, r.inWorktree) {
				settings, remember = append(settings, Setting{name, entry.Value, entry.File, entry.Everywhere}), remember && utf8.ValidString(entry.Value)
			}
		}
		return settings
	})
	if picked && remember {
		data, _ := json.Marshal(known)
		_ = atomicfile.Write(file, data) // Without it, the next call asks git again.
	}
	return known.Value, err
}

func (r *Repo) configSource(ctx context.Context) gitconfig.Source {
	binary, _ := r.runner.binary()
	return gitconfig.Source{
		Top: r.Top, GitDir: r.Dir, CommonDir: r.commonDir, Binary: binary, Env: r.runner.environment(nil), Getenv: r.runner.getenv,
		List: func() ([]byte, error) {
			return r.output(ctx, "config", "-z", "--list", "--show-scope", "--show-origin")
		},
		Branch: func() string {
			head, _ := r.Head(ctx)
			return head.Branch
		},
	}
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
	return r.configure(ctx, "--replace-all", "--", "hermes-git."+name, value)
}

// UnsetSetting undoes SetSetting. An entry that is not there is no error.
func (r *Repo) UnsetSetting(ctx context.Context, name string) error {
	const noSuchEntry = 5
	err := r.configure(ctx, "--unset-all", "--", "hermes-git."+name)
	if exitStatus(err) == noSuchEntry {
		return nil
	}
	return err
}
