package shell

import (
	"path"
	"slices"
)

// find reads the arguments of find, which are a language of their own.
func (a *analysis) find(words []string) {
	found := foundBy(words)
	for i, word := range words {
		switch rest := words[i+1:]; word {
		case "-delete":
			a.removes(found...)
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			a.writes(rest[:min(len(rest), 1)]...)
		case "-exec", "-execdir", "-ok", "-okdir":
			if end := slices.IndexFunc(rest, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
				rest = rest[:end]
			}
			// Only a whole {} is known, and -execdir starts in a folder that is not.
			var command []string
			for _, word := range rest {
				if word == "{}" {
					command = append(command, found...)
				} else {
					command = append(command, word)
				}
			}
			a.scoped(func() {
				if word == "-execdir" || word == "-okdir" {
					a.dir = ""
				}
				a.run(withUnknown(command, []string{"{}"}))
			})
		}
	}
}

// foundBy returns the folders that are searched, or globs if the search is plainly for one name.
func foundBy(words []string) []string {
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
