package index

import (
	"os"
	"path"
	"slices"
	"strings"
)

// Beyond this many files, git is quicker than a look at each rule for each.
const mostSifted = 50

// mayBeIgnored reports false only if no ignore rule can match any of the paths, which spares most new files a git.
// outer are the files of rules outside the worktree.
func mayBeIgnored(top string, outer, paths []string) bool {
	if len(paths) > mostSifted {
		return true
	}
	files := slices.Clone(outer)
	for _, name := range paths {
		for folder := name; folder != "."; {
			folder = path.Dir(folder)
			files = append(files, path.Join(top, folder, ignoreFile))
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		rules, _ := os.ReadFile(file) // git too passes over one that it cannot read.
		for rule := range strings.Lines(string(rules)) {
			if mayIgnore(rule, paths) {
				return true
			}
		}
	}
	return false
}

// mayIgnore leaves the matching to git. It knows only that a path must have each plain word of a rule, in the rule's letter case.
func mayIgnore(rule string, paths []string) bool {
	rule, _, _ = strings.Cut(strings.TrimRight(rule, "\r\n"), "\x00")
	if rule == "" || rule[0] == '#' || rule[0] == '!' {
		return false
	}
	if first, last := strings.IndexByte(rule, '['), strings.LastIndexByte(rule, ']'); 0 <= first && first < last {
		rule = rule[:first] + "?" + rule[last+1:]
	}
	words := strings.FieldsFunc(rule, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`*?/\`, r) })
	return slices.ContainsFunc(paths, func(name string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
	})
}
