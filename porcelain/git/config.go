package git

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/gitconfig"
)

// Config is git's configuration at one moment.
type Config struct{ values map[string][]string }

// Config reads every setting that applies to the worktree.
func (r *Repo) Config(ctx context.Context) (Config, error) {
	out, err := r.output(ctx, "config", "-z", "--list")
	return parseConfig(out), err
}

func parseConfig(out []byte) Config {
	config := Config{map[string][]string{}}
	for _, item := range splitNUL(out) {
		key, value, hasValue := strings.Cut(item, "\n")
		if !hasValue {
			value = "true"
		}
		config.values[key] = append(config.values[key], value)
	}
	return config
}

// Get returns a setting's last value. The key's section and name are in lower case.
func (c Config) Get(key string) string {
	if values := c.values[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Bool reads a setting as git does.
func (c Config) Bool(key string) bool { return gitconfig.IsTrue(c.Get(key)) }

// SetUpstream makes branch pull from upstream.
func (r *Repo) SetUpstream(ctx context.Context, branch string, upstream RemoteBranch) error {
	if err := r.configure(ctx, "branch."+branch+".remote", upstream.Remote); err != nil {
		return err
	}
	return r.configure(ctx, "branch."+branch+".merge", BranchRef(upstream.Branch))
}

// configure changes the repository's configuration. All worktrees share its lock, for which git does not wait.
func (r *Repo) configure(ctx context.Context, args ...string) error {
	return RetryOnLock(func() error { return r.write(ctx, command{args: append([]string{"config", "--local"}, args...)}) })
}

// LFSObject returns where Git LFS keeps the content with this SHA-256.
func (r *Repo) LFSObject(config Config, sha256 string) string {
	storage := cmp.Or(config.Get("lfs.storage"), "lfs")
	return filepath.Join(filters.Absolute(r.commonDir, storage), "objects", sha256[:2], sha256[2:4], sha256)
}

// Submodules lists the paths that the worktree's .gitmodules declares.
func (r *Repo) Submodules(ctx context.Context) ([]string, error) {
	if !exists(filepath.Join(r.Top, ".gitmodules")) {
		return nil, nil
	}
	out, err := r.output(ctx, "config", "-z", "--file", ".gitmodules", "--list")
	var paths []string
	for key, values := range parseConfig(out).values {
		if strings.HasSuffix(key, ".path") {
			paths = append(paths, values...)
		}
	}
	return paths, err
}

// HasOwnFilters reports whether any filter is set up, other than that of LFS.
func (c Config) HasOwnFilters() bool {
	for key := range c.values {
		if strings.HasPrefix(key, "filter.") && !strings.HasPrefix(key, "filter.lfs.") {
			return true
		}
	}
	return false
}

// Has reports whether a setting is there, even if it is empty.
func (c Config) Has(key string) bool { return len(c.values[key]) > 0 }

// HTTPSettings returns the http section as it applies to one address.
func (r *Repo) HTTPSettings(ctx context.Context, address url.URL) (Config, error) {
	out, err := r.output(ctx, "config", "-z", "--get-urlmatch", "http", address.String())
	if exitStatus(err) == 1 {
		err = nil
	}
	return parseConfig(out), err
}
