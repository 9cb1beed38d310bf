package restore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// No turn claims a file of this name, and the next write in its folder replaces one that a crash has left.
const pendingName = ".hermes-tmp-restore"

// blocked lists what is in the way of new files: a link, a file or a nested repository
// above one, or a folder in its place. What the restore deletes first is not,
// and a private file may have been copied from a nested repository.
func blocked(tree *worktree.Worktree, files []timeline.File) []string {
	deleted := map[string]bool{}
	for _, file := range files {
		deleted[string(file.Path)] = !file.After.Exists()
	}
	var paths []string
	for _, file := range files {
		if name := string(file.Path); file.After.Exists() && (blockedAbove(tree, name, deleted) || !file.Private && tree.InNested(name) || holdsOtherFiles(tree, name, deleted)) {
			paths = append(paths, name)
		}
	}
	return paths
}

func blockedAbove(tree *worktree.Worktree, name string, deleted map[string]bool) bool {
	parts := strings.Split(name, "/")
	for n := 1; n < len(parts); n++ {
		dir := path.Join(parts[:n]...)
		info, err := os.Lstat(tree.File(dir))
		if err != nil || deleted[dir] && !info.IsDir() {
			return false
		}
		if !info.IsDir() {
			return true
		}
	}
	return false
}

func holdsOtherFiles(tree *worktree.Worktree, name string, deleted map[string]bool) (found bool) {
	if blockedAbove(tree, name, nil) {
		return false // What a link leads to is not the worktree's.
	}
	_ = filepath.WalkDir(tree.File(name), func(file string, entry fs.DirEntry, err error) error {
		inside, _ := filepath.Rel(tree.Repo.Top, file)
		isPlain := err == nil && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink)
		if found = err == nil && !entry.IsDir() && !deleted[inside] && (inside != name || !isPlain); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// files changes a worktree's files, each at once. It cannot leave the worktree, whatever links appear meanwhile.
type files struct {
	*os.Root
	tree *worktree.Worktree
	// inUse is the caller's directory, which stays even once it is empty.
	inUse string
}

func (f files) set(name string, content timeline.Content) error {
	if blockedAbove(f.tree, name, nil) {
		return fmt.Errorf("%s lies beyond a link or a file", name)
	}
	if content.Mode == 0 {
		return f.remove(name)
	}
	pending := path.Join(path.Dir(name), pendingName)
	_ = f.Remove(pending)
	err := f.MkdirAll(path.Dir(name), 0o777)
	if err == nil {
		err = f.write(pending, content)
	}
	if err == nil {
		f.removeEmptyFolders(name)
		err = f.Rename(pending, name)
	}
	if err != nil {
		_ = f.Remove(pending)
	}
	return err
}

// write gives a content with no permissions those of any new file.
func (f files) write(pending string, content timeline.Content) error {
	if content.Mode == git.Symlink {
		return f.Symlink(string(content.Data), pending)
	}
	usual := fs.FileMode(0o666)
	if content.Mode == git.Executable {
		usual = 0o777
	}
	file, err := f.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(content.Perm, usual))
	if err != nil {
		return err
	}
	if _, err = file.Write(content.Data); err == nil && content.Perm != 0 {
		err = file.Chmod(content.Perm) // The umask may have taken some away.
	}
	return errors.Join(err, file.Close())
}

func (f files) remove(name string) error {
	if err := f.Remove(name); err != nil {
		return err
	}
	for dir := path.Dir(name); dir != "." && f.tree.File(dir) != f.inUse && f.Remove(dir) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

func (f files) removeEmptyFolders(name string) {
	if info, err := f.Lstat(name); err != nil || !info.IsDir() {
		return
	}
	entries, _ := os.ReadDir(f.tree.File(name))
	for _, entry := range entries {
		f.removeEmptyFolders(path.Join(name, entry.Name()))
	}
	_ = f.Remove(name)
}
