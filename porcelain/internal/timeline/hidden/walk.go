package hidden

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A folder may hold a data set. This is well over what gets copied, so the loss of the rest is still noticed.
const mostPerFolder = 10_000

// Walk lists the files at or under a path, less git's own and what is disposable below that path.
func Walk(tree *worktree.Worktree, place string) iter.Seq[string] {
	return func(yield func(string) bool) {
		root, count := tree.File(place), 0
		_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.IsDir():
				if file != root && (entry.Name() == ".git" || filters.Disposable(entry.Name()+"/")) || filters.IsMarkedFolder(file) {
					return fs.SkipDir
				}
			case file != root && (entry.Name() == ".git" || filters.Disposable(entry.Name())):
			default:
				if count++; count > mostPerFolder || !yield(place+file[len(root):]) {
					return fs.SkipAll
				}
			}
			return nil
		})
	}
}

// Expand returns the paths that a command's targets stand for, less those that do not exist.
// Writes go through links, so a link also stands for its target.
func Expand(tree *worktree.Worktree, targets ...[]ledger.Path) (places []string) {
	paths := filters.Resolver{}
	for _, target := range slices.Concat(targets...) {
		files := []string{tree.File(string(target))}
		if _, err := os.Lstat(files[0]); err != nil {
			if files = nil; strings.ContainsAny(string(target), "*?[{") {
				files, _ = doublestar.FilepathGlob(filepath.Join(escaped(tree.Repo.Top), string(target)), doublestar.WithNoFollow())
			}
		}
		for _, file := range files {
			for _, resolved := range paths.LinkAndTarget(file) {
				place, _ := filepath.Rel(tree.Repo.Top, resolved)
				places = append(places, place)
			}
		}
	}
	return places
}

func escaped(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(name)
}

func isFolder(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && info.IsDir()
}
