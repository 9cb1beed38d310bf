package origin

import (
	"bytes"
	"maps"
)

// Lines are a file's distinct lines, less blank ones and the space around each.
type Lines map[string]bool

// LinesOf collects the lines of several versions of a file.
func LinesOf(versions ...[]byte) Lines {
	lines := Lines{}
	for _, version := range versions {
		for line := range bytes.Lines(version) {
			if line = bytes.TrimSpace(line); len(line) > 0 {
				lines[string(line)] = true
			}
		}
	}
	return lines
}

func (l Lines) without(others Lines) Lines {
	rest := maps.Clone(l)
	maps.DeleteFunc(rest, func(line string, _ bool) bool { return others[line] })
	return rest
}

func (l Lines) size() (bytes int) {
	for line := range l {
		bytes += len(line)
	}
	return bytes
}

// Diff is a change to one file, as its lines before and after.
type Diff struct{ Old, New Lines }

// IsIn reports whether a file has every line that the change adds, and none that it removes. A change that adds none proves nothing.
func (d Diff) IsIn(file Lines) bool {
	added, removed := d.New.without(d.Old), d.Old.without(d.New)
	return len(added) > 0 && len(added.without(file)) == 0 && len(removed.without(file)) == len(removed)
}

// Carries reports whether a turn's change brings in a person's change to the same file, even
// if git has merged the two or the turn has edited the result. That is so if it adds most of
// what the person's adds. A change too small to be telling counts only if git made it.
func Carries(turns, persons Diff, byGit bool) bool {
	added := persons.New.without(persons.Old)
	if len(added) == 0 {
		removed := persons.Old.without(persons.New)
		wereThere, areGone := len(removed.without(turns.Old)) == 0, len(removed.without(turns.New)) == len(removed)
		return byGit && len(removed) > 0 && wereThere && areGone
	}
	foreign := added.without(turns.Old)
	taken := foreign.size() - foreign.without(turns.New).size()
	return 2*taken > foreign.size() && (byGit || taken >= ShortestCopy)
}
