package section

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters"
)

// inclusion is how git came to read a file.
type inclusion struct{ untrusted, conditional bool }

// parse reads git's listing, where each setting comes after its scope and its origin.
func (r Reader) parse(listed string) reading {
	read := reading{Files: r.usualFiles()}
	files := map[string]inclusion{}
	dependOn := func(file string, by inclusion) {
		by.untrusted = by.untrusted || files[file].untrusted || r.Untrusted(file)
		files[file], read.Files = by, append(read.Files, file)
		read.unusual = read.unusual || !utf8.ValidString(file)
	}
	for records := strings.Split(listed, "\x00"); len(records) >= 3; records = records[3:] {
		scope := records[0]
		key, value, hasValue := strings.Cut(records[2], "\n")
		file := ""
		if origin, inFile := strings.CutPrefix(records[1], "file:"); inFile {
			file = resolve(r.Top, origin)
			if _, seen := files[file]; !seen {
				dependOn(file, inclusion{})
			}
		}
		from := files[file]
		conditional := strings.HasPrefix(key, "includeif.") && strings.HasSuffix(key, ".path")
		if conditional || key == "include.path" {
			if rest, inHome := strings.CutPrefix(value, "~/"); inHome {
				value = filepath.Join(r.getenv("HOME"), rest)
			}
			dependOn(resolve(filepath.Dir(file), value), inclusion{from.untrusted, from.conditional || conditional})
			read.ByBranch = read.ByBranch || strings.HasPrefix(key, "includeif.onbranch:")
			read.unusual = read.unusual || expandedByGit(value)
		}
		if name, ours := strings.CutPrefix(key, r.Name+"."); ours && !from.untrusted {
			if !hasValue {
				value = "true"
			}
			everywhere := (scope == "global" || scope == "system") && !from.conditional
			read.Entries = append(read.Entries, Entry{name, value, file, everywhere})
			read.unusual = read.unusual || !utf8.ValidString(value)
		}
	}
	slices.Sort(read.Files)
	read.Files = slices.Compact(read.Files)
	return read
}

func resolve(dir, file string) string { return filepath.Clean(filters.Absolute(dir, file)) }

// expandedByGit reports whether a path names another user's home or git's install prefix, or is marked optional.
func expandedByGit(path string) bool {
	return strings.HasPrefix(path, "~") || strings.HasPrefix(path, "%(") || strings.HasPrefix(path, ":(")
}
