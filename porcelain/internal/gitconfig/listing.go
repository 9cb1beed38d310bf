package gitconfig

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters"
)

// Entry is one setting.
type Entry struct {
	Key, Value string
	// File is where it stands, or "" if git has it from the environment.
	File string
	// Through lists that file, and those that include it.
	Through []string
	// Everywhere is true if it applies to all of the user's repositories.
	Everywhere bool
}

// Listing is the whole configuration, with the entry that wins last.
type Listing struct {
	Source
	Entries []Entry
	// Unusual is true if it depends on a file whose changes cannot be followed.
	Unusual bool

	files    []string
	byBranch bool
}

// inclusion is how git came to read a file.
type inclusion struct {
	by          []string
	conditional bool
}

// parse reads git's listing, where each setting comes after its scope and its origin.
func (s Source) parse(listed string) *Listing {
	l, included := &Listing{Source: s, files: s.usualFiles()}, map[string]inclusion{}
	for records := strings.Split(listed, "\x00"); len(records) >= 3; records = records[3:] {
		key, value, hasValue := strings.Cut(records[2], "\n")
		entry := Entry{Key: key, Value: value}
		if !hasValue {
			entry.Value = "true"
		}
		if origin, inFile := strings.CutPrefix(records[1], "file:"); inFile {
			entry.File = l.DependOn(s.Top, origin)
			entry.Through = append(slices.Clone(included[entry.File].by), entry.File)
		}
		from := included[entry.File]
		entry.Everywhere = (records[0] == "global" || records[0] == "system") && !from.conditional
		if conditional := strings.HasPrefix(key, "includeif.") && strings.HasSuffix(key, ".path"); conditional || key == "include.path" {
			file := l.DependOn(filepath.Dir(entry.File), value)
			included[file] = inclusion{sortedSet(slices.Concat(included[file].by, entry.Through)), from.conditional || conditional}
			l.byBranch = l.byBranch || strings.HasPrefix(key, "includeif.onbranch:")
		}
		l.Entries = append(l.Entries, entry)
	}
	return l
}

// DependOn adds a file, named as in git's configuration, to those that are followed. It returns the file's path.
func (l *Listing) DependOn(dir, file string) string {
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		file = filepath.Join(l.Getenv("HOME"), rest)
	}
	// git expands these in ways of its own: another user's home, its install prefix, and ":(optional)".
	expandedByGit := strings.HasPrefix(file, "~") || strings.HasPrefix(file, "%(") || strings.HasPrefix(file, ":(")
	path := filepath.Clean(filters.Absolute(dir, file))
	l.Unusual, l.files = l.Unusual || expandedByGit || !utf8.ValidString(path), append(l.files, path)
	return path
}

// Get returns a setting's last value, or else the fallback.
func (l *Listing) Get(key, fallback string) string {
	for _, entry := range slices.Backward(l.Entries) {
		if entry.Key == key {
			return entry.Value
		}
	}
	return fallback
}

// IsTrue reads a value as git does.
func IsTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}
