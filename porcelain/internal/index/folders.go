package index

import (
	"cmp"
	"strings"
)

const ignoreFile = ".gitignore"

// kind is what git has said of a name in the worktree.
type kind byte

const (
	// git must be asked about the name, and all that is under it.
	unknown kind = iota
	// git looks into an entered folder.
	enteredFolder
	untrackedFile
	ignoredFile
	ignoredFolder
	nestedRepository
	// A new file is known not to be tracked. All that git must say is whether it is ignored.
	newFile
	kinds
)

// node is a folder, or a file that is not tracked. What git says of it depends only on
// its name and type, the ignore rules and the index, so it holds while those stay the same.
type node struct {
	// Name need not be UTF-8.
	Name string
	Kind kind
	// Tracked is a digest of the index's entries right in the folder. It is zero if there are none at any depth.
	Tracked uint64
	// Stamp vouches for the names in an entered folder, and Ignore for its .gitignore, if it has one.
	Stamp, Ignore fileStamp
	// Children are in order of name.
	Children []node
}

// Other is a path that is untracked or ignored. That of a folder ends in a slash.
type Other struct {
	Path    string
	Ignored bool
}

// under joins a folder's path, which is empty for the top, and a name.
func under(folder, name string) string {
	if folder == "" {
		return name
	}
	return folder + "/" + name
}

// each visits the node and all below it, with their paths.
func (n *node) each(path string, visit func(path string, n *node)) {
	visit(path, n)
	for i := range n.Children {
		n.Children[i].each(under(path, n.Children[i].Name), visit)
	}
}

func (n *node) forget() { *n = node{Name: n.Name} }

// expire drops what the worktree no longer bears out, at the cost of one lstat for each folder.
func (n *node) expire(top string, isRepository func(top string) bool) {
	folders := newCursor(top)
	defer folders.close()
	n.each("", func(path string, n *node) {
		switch {
		case n.Kind == nestedRepository && !isRepository(under(top, path)), n.Ignore != fileStamp{} && !n.Ignore.stillTrue(folders, under(path, ignoreFile)):
			n.forget()
		case n.Kind == enteredFolder && !n.Stamp.stillTrue(folders, cmp.Or(path, ".")):
			n.Stamp = fileStamp{}
		}
	})
}

// list returns the others that are known, and the paths that are not.
func (n *node) list() (known []Other, unknowns []string) {
	n.each("", func(path string, n *node) {
		switch n.Kind {
		case unknown:
			unknowns = append(unknowns, path)
		case untrackedFile, ignoredFile:
			known = append(known, Other{path, n.Kind == ignoredFile})
		case nestedRepository, ignoredFolder:
			known = append(known, Other{path + "/", n.Kind == ignoredFolder})
		}
	})
	return known, unknowns
}

// othersIn picks the untracked and ignored paths out of `git status --porcelain=v2 -z --no-renames`.
func othersIn(status []byte) (others []Other) {
	for record := range strings.SplitSeq(string(status), "\x00") {
		if mark, path, _ := strings.Cut(record, " "); mark == "?" || mark == "!" {
			others = append(others, Other{path, mark == "!"})
		}
	}
	return others
}
