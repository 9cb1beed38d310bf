package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MayRunPreCommit reports whether a commit may run a pre-commit hook, which is
// the one that can change what is committed.
func (r *Repo) MayRunPreCommit(config Config) bool {
	return r.mayRun(config, func(hook string) bool { return hook == "pre-commit" })
}

// MayRunHooks reports whether the repository may have a hook of any kind.
func (r *Repo) MayRunHooks(config Config) bool {
	return r.mayRun(config, func(hook string) bool { return !strings.HasSuffix(hook, ".sample") })
}

// Configured returns a Repo that spares itself what the configuration makes needless, such as watching for a hook.
func (r *Repo) Configured(config Config) *Repo {
	configured := *r
	configured.hookless = !r.MayRunHooks(config)
	return &configured
}

func (r *Repo) mayRun(config Config, counts func(hook string) bool) bool {
	for key, values := range config.values {
		if strings.HasPrefix(key, "hook.") && slices.ContainsFunc(values, counts) {
			return true
		}
	}
	files, _ := os.ReadDir(filepath.Join(r.commonDir, "hooks"))
	return config.Get("core.hookspath") != "" || slices.ContainsFunc(files, func(file os.DirEntry) bool { return counts(file.Name()) })
}
