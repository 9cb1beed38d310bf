package hosts

import (
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
)

// Folders lists where the hosts other than Hermes keep their conversations and logins, with symlinks resolved.
// A folder's usual place counts even where a variable moves it, since another shell may lack the variable.
func Folders(env Env, paths filters.Resolver) (resolved []string) {
	usual := env
	usual.Getenv = func(string) string { return "" }
	var folders []string
	for _, env := range []Env{env, usual} {
		folders = append(folders, openCodeData(env)...)
		for _, host := range All() {
			if host.folder != nil {
				folders = append(folders, host.folder(env))
			}
		}
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		// If the folder is a link, a file beside it is not beside its target.
		resolved = append(resolved, paths.LinkAndTarget(folder)...)
	}
	return resolved
}

// openCodeData is apart from OpenCode's settings.
func openCodeData(env Env) []string {
	return []string{filepath.Join(env.folder("XDG_DATA_HOME", ".local/share"), "opencode"), filepath.Join(env.folder("XDG_STATE_HOME", ".local/state"), "opencode")}
}
