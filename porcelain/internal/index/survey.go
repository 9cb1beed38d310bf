package index

import (
	"io/fs"
	"os"
	"slices"
	"strings"
)

// git compares each path that it is asked about with every entry, so beyond this many their folder is quicker.
const mostAsked = 20

// survey brings the nodes up to date with the worktree and the index.
type survey struct {
	top   string
	index *Index
	names naming
	// tracked returns what a folder's Tracked is now.
	tracked func(folder string) uint64
	// sameIndex is true if every node's Tracked is still right.
	sameIndex bool
	// began reads the clock on its first call, which comes before anything is looked at.
	began   func() moment
	changed bool
}

// review reads again the folders in which a name has come or gone, on disk or in the index.
// It returns how many nodes it leaves unknown.
func (s *survey) review(path string, n *node) (unknowns int) {
	if n.Kind != unknown {
		s.reviewFolder(path, n)
	}
	for i := range n.Children {
		if child := &n.Children[i]; !child.isFile() {
			unknowns += s.review(under(path, child.Name), child)
		}
	}
	if n.Kind != unknown && unknowns <= mostAsked {
		return unknowns
	}
	n.forget()
	if !s.names.gitSpellsAlike(path) {
		return mostAsked + 1
	}
	return 1
}

func (s *survey) reviewFolder(path string, n *node) {
	tracked := n.Tracked
	if !s.sameIndex {
		tracked = s.tracked(path)
	}
	sameEntries := tracked == n.Tracked
	if sameEntries && (n.Kind != enteredFolder || n.Stamp != fileStamp{}) {
		return
	}
	s.changed = true
	// git looks into any folder that has a tracked file, even an ignored one or a repository.
	gainedOrLostAll := (tracked == 0) != (n.Tracked == 0)
	if n.Kind != enteredFolder || gainedOrLostAll || !s.names.gitSpellsAlike(path) {
		n.forget()
		return
	}
	now, ok := s.readFolder(path)
	if !ok || (now.Ignore == fileStamp{}) != (n.Ignore == fileStamp{}) {
		n.forget()
		return
	}
	// Where case is ignored, a new entry can stand for a file of another spelling.
	filesHold := sameEntries || !s.names.IgnoresCase
	for i, child := range now.Children {
		at, found := slices.BinarySearchFunc(n.Children, child.Name, func(n node, name string) int { return strings.Compare(n.Name, name) })
		switch {
		case found && child.Kind != unknown && child.isFile() == n.Children[at].isFile() && (filesHold || !child.isFile()):
			now.Children[i] = n.Children[at]
		case child.Kind != newFile || s.needsIndexFor(under(path, child.Name)):
			now.Children[i].forget()
		}
	}
	n.Tracked, n.Stamp, n.Children = tracked, now.Stamp, now.Children
}

// needsIndexFor reports whether git's word on a file without an entry may still depend on the index.
func (s *survey) needsIndexFor(path string) bool {
	return s.names.IgnoresCase || !s.names.gitSpellsAlike(path) || s.index.Overlooks()
}

func (n node) isFile() bool {
	return n.Kind == untrackedFile || n.Kind == ignoredFile || n.Kind == newFile
}

// readFolder lists what is not tracked in a folder. Until git is asked, a file is taken for new and a folder for entered.
// It fails if what git says of the folder could change without a trace in these stamps.
func (s *survey) readFolder(path string) (n node, ok bool) {
	began, folder := s.began(), under(s.top, path)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return n, false
	}
	for _, entry := range entries {
		name := entry.Name()
		if strings.EqualFold(name, ".git") {
			if path != "" {
				return n, false
			} else if name == ".git" {
				continue
			}
		}
		if strings.EqualFold(name, ignoreFile) {
			n.Ignore = began.stamp(under(folder, ignoreFile))
			if n.Ignore == (fileStamp{}) {
				return n, false
			}
		}
		switch mode := s.index.modeAt(under(path, name)); {
		case mode != 0 && (!entry.IsDir() || mode == gitlinkMode):
		case mode == 0 && entry.IsDir():
			n.Children = append(n.Children, node{Name: name, Kind: enteredFolder})
		case mode == 0 && entry.Type()&^fs.ModeSymlink == 0:
			n.Children = append(n.Children, node{Name: name, Kind: newFile})
		case entry.IsDir():
			// git has special cases for a folder in the place of a tracked file.
			n.Children = append(n.Children, node{Name: name})
		}
	}
	// The stamp comes after the names, so that it vouches for them.
	n.Stamp = began.stamp(folder)
	return n, true
}

// learn fills in an unknown node from git's answer, which says of each listed path whether it is ignored.
// It takes the paths that it finds out of the answer. What has changed since git was asked stays unknown.
func (s *survey) learn(path string, n *node, answer map[string]bool) {
	if ignored, listed := answer[path]; listed {
		n.Kind = either(ignored, ignoredFile, untrackedFile)
		delete(answer, path)
		return
	}
	if ignored, listed := answer[path+"/"]; listed {
		n.Kind, n.Tracked = either(ignored, ignoredFolder, nestedRepository), s.tracked(path)
		delete(answer, path+"/")
		return
	}
	now, ok := s.readFolder(path)
	if !ok || now.Stamp == (fileStamp{}) || s.index.modeAt(path) != 0 {
		return
	}
	n.Kind, n.Tracked, n.Stamp, n.Ignore = enteredFolder, s.tracked(path), now.Stamp, now.Ignore
	for _, child := range now.Children {
		wasFile := child.isFile()
		child.forget()
		s.learn(under(path, child.Name), &child, answer)
		// A file that git passes over is tracked under another spelling.
		if child.Kind != unknown || !wasFile {
			n.Children = append(n.Children, child)
		}
	}
}

func either(first bool, a, b kind) kind {
	if first {
		return a
	}
	return b
}
