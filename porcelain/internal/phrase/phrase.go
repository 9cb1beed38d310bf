// Package phrase words names, counts, errors and commands, so that text from
// files and remotes stays text. It does no I/O.
package phrase

import (
	"fmt"
	"path"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// MaxListed is how many names a message spells out.
const MaxListed = 5

// Quote keeps a name from being read as anything but a name, by a terminal or a model.
func Quote(name string) string { return ledger.Path(name).Printable() }

// List names the first few paths and counts the rest.
func List[Name ~string](paths []Name) string {
	var shown []string
	for _, path := range paths[:min(len(paths), MaxListed)] {
		shown = append(shown, Quote(string(path)))
	}
	if more := len(paths) - len(shown); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
	}
	return strings.Join(shown, ", ")
}

// Count writes a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Files names one file by its base name, and counts any other number.
func Files(paths []string) string {
	if len(paths) == 1 {
		return Quote(path.Base(paths[0]))
	}
	return Count(len(paths), "file")
}

// Uncommitted says that the paths are uncommitted.
func Uncommitted(paths []string) string {
	if len(paths) == 1 {
		return List(paths) + " is uncommitted"
	}
	return List(paths) + " are uncommitted"
}
