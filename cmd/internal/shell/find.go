package shell

import (
	"path"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// find reads the arguments of find, which are a language of their own. What it finds is worked out at run time.
func (a *analysis) find(words []string) {
	for i, word := range words {
		switch rest := words[i+1:]; word {
		case "-delete":
			a.widen(ledger.Anything)
			a.removes(searchedBy(words)...)
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			a.writes(rest[:min(len(rest), 1)]...)
		case "-exec", "-execdir", "-ok", "-okdir":
			if end := slices.IndexFunc(rest, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
				rest = rest[:end]
			}
			if len(rest) > 0 && rest[0] == "rm" {
				a.removes(searchedBy(words)...)
			}
			a.scoped(func() {
				a.pathsDiffer = a.pathsDiffer || word == "-execdir" || word == "-okdir"
				a.run(withUnknown(rest, []string{"{}"}))
			})
		}
	}
}

// searchedBy returns the folders that are searched, or globs if the search is plainly for one name.
func searchedBy(words []string) []string {
	for len(words) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E"}, words[0]) {
		words = words[1:]
	}
	end := slices.IndexFunc(words, func(word string) bool { return isFlag(word) || word == "(" || word == "!" })
	if end < 0 {
		return words
	}
	roots := slices.Clone(words[:end])
	if len(roots) == 0 {
		roots = []string{"."}
	}
	name := slices.Index(words, "-name")
	isPlain := name >= 0 && name+1 < len(words) && !slices.Contains(words, "-o") && !slices.Contains(words, "-or") &&
		!slices.Contains(words[:name], "!") && !slices.Contains(words[:name], "-not")
	if isPlain {
		for i, root := range roots {
			roots[i] = path.Join(root, "**", words[name+1])
		}
	}
	return roots
}
