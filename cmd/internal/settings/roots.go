package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/hermes-git/hermes-git/filters"
)

const rootsName = "GIT_HOOK_ROOTS"

// RootsOverridden reports whether the environment hides the roots in the file.
func (s *Settings) RootsOverridden() bool {
	_, set := s.env[rootsName]
	return set
}

// SetEnabled edits the roots in config.env so that dir, which has its symlinks resolved, is in or out.
func (s *Settings) SetEnabled(dir string, enabled bool) error {
	if strings.ContainsAny(dir, ":\r\n") {
		return fmt.Errorf("%q cannot be an entry of %s, which is one line separated by colons\nhint: name a directory above it", dir, rootsName)
	}
	if err := os.MkdirAll(filepath.Dir(s.File), 0o700); err != nil {
		return err
	}
	lock := flock.New(s.File + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	text, err := readText(s.File)
	if err != nil {
		return err
	}
	values, _ := parse(text, s.env)
	entries := s.defaultRoots()
	if value, set := values[rootsName]; set {
		entries = split(value)
	}
	value := strings.Join(s.withRoot(entries, dir, enabled), ":")
	edited := withSetting(text, rootsName, value)
	if check, _ := parse(edited, s.env); check[rootsName] != value {
		return fmt.Errorf("cannot write %q into %s\nhint: set %s there by hand", dir, s.File, rootsName)
	}
	return renameio.WriteFile(filters.RealPath(s.File), []byte(edited), 0o600)
}

// defaultRoots are the entries that enable what is enabled with none, whichever Hermes profile reads them.
func (s *Settings) defaultRoots() []string {
	if s.text("PROJECTS_ROOT") != "" {
		return s.Options.Scope.Workspaces
	}
	root := filters.RealPath(filters.HermesRoot(s.HermesHome))
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(root)
	return []string{filters.RealPath(filepath.Join(root, "projects")), filepath.Join(literal, "profiles", "*", "projects")}
}

// withRoot changes as few entries as it can, and keeps the others as they were written.
func (s *Settings) withRoot(entries []string, dir string, enabled bool) []string {
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		parsed, _ := s.parseRoots(entry)
		if enabled {
			return slices.Contains(parsed, "!"+dir)
		}
		return len(parsed) == 1 && (parsed[0] == dir || strings.HasPrefix(parsed[0], dir+"/"))
	})
	scope := s.Options.Scope
	scope.Roots, _ = s.parseRoots(strings.Join(entries, ":"))
	scope.Workspaces = []string{dir} // Only the roots are in question here.
	switch covered := scope.Standing(dir) == filters.Enabled; {
	case enabled && !covered:
		return append(entries, dir)
	case !enabled && covered:
		return append(entries, "!"+dir)
	}
	return entries
}

// withSetting sets one variable in dotenv text, and leaves the other lines as they are.
func withSetting(text, name, value string) string {
	value = quote(value)
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	lines, found := slices.Collect(strings.Lines(text)), false
	for i, line := range lines {
		if values, _ := parse(line, nil); len(values) == 1 {
			if _, ours := values[name]; ours {
				lines[i], found = line[:strings.Index(strings.ToUpper(line), name)]+name+"="+value+newline, true
			}
		}
	}
	if found {
		return strings.Join(lines, "")
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return text + name + "=" + value + newline
}
