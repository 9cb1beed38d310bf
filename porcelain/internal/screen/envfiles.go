package screen

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// Redactor returns scan.Redact for one worktree, where it also masks the secrets of the .env files. It reads them on first use.
func Redactor(ctx context.Context, tree *worktree.Worktree) func(text string) string {
	return scan.Redactor(func() []scan.EnvFile { return envFiles(ctx, tree, true) })
}

// envFiles reads a worktree's .env files, tracked, ignored or neither. If quick, the last command's
// snapshot spares a walk of a large worktree, and a deep file that is newer than that is missed.
func envFiles(ctx context.Context, tree *worktree.Worktree, quick bool) (files []scan.EnvFile) {
	paths, complete := nearbyEnvFiles(tree)
	if !complete {
		paths = append(paths, slices.DeleteFunc(deepPaths(ctx, tree, quick), func(name string) bool { return !isEnvFile(name) })...)
	}
	slices.Sort(paths)
	for _, name := range slices.Compact(paths) {
		if content, ok := readSmallFile(tree.File(name)); ok {
			files = append(files, scan.EnvFile{Path: name, Content: content})
		}
	}
	return files
}

func isEnvFile(name string) bool {
	// The first test is there for speed alone.
	lower := strings.ToLower(name)
	return (strings.Contains(lower, ".env") || strings.HasSuffix(lower, ".vars")) && filters.IsEnvFile(name)
}

// nearbyEnvFiles looks from the top down, for about a millisecond. That covers a small worktree whole.
func nearbyEnvFiles(tree *worktree.Worktree) (paths []string, complete bool) {
	const mostEntries, mostInFolder, entriesPerOpen = 3000, 500, 20
	folders, seen, complete := []string{"."}, 0, true
	for ; len(folders) > 0 && seen < mostEntries; folders = folders[1:] {
		folder, limit := folders[0], mostInFolder
		if folder == "." {
			limit = mostEntries
		}
		entries := firstEntries(tree.File(folder), limit)
		seen, complete = seen+entriesPerOpen+len(entries), complete && len(entries) < limit
		if folder != "." && slices.ContainsFunc(entries, marksForeignFolder) {
			continue
		}
		for _, entry := range entries {
			switch name := path.Join(folder, entry.Name()); {
			case !entry.IsDir() && isEnvFile(name):
				paths = append(paths, name)
			case entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules":
				folders = append(folders, name)
			}
		}
	}
	return paths, complete && len(folders) == 0
}

// marksForeignFolder knows another repository, a virtual environment and a cache.
func marksForeignFolder(entry fs.DirEntry) bool {
	return slices.Contains([]string{".git", "pyvenv.cfg", "CACHEDIR.TAG"}, entry.Name())
}

// firstEntries takes a folder that cannot be read for empty, as git does.
func firstEntries(folder string, limit int) []fs.DirEntry {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(limit)
	return entries
}

// deepPaths includes each .env file that can hold a value that HEAD lacks, unless it is in an ignored folder.
func deepPaths(ctx context.Context, tree *worktree.Worktree, quick bool) []string {
	if quick {
		if last := tree.Store.LastSnapshot(); !last.Taken.IsZero() {
			return slices.AppendSeq(slices.Collect(maps.Keys(last.Dirty)), maps.Keys(last.Ignored))
		}
	}
	paths, _ := tree.Repo.FilesNamed(ctx, "*.env*", "*.vars") // What breaks this stops the commit too.
	return paths
}

// readSmallFile follows a link, but opens no pipe: some password managers put one in the place of .env.
func readSmallFile(file string) ([]byte, bool) {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > scan.LargestEncrypted {
		return nil, false
	}
	content, err := os.ReadFile(file)
	return content, err == nil
}

// oldValues tells whether a value was in the repository before a commit, or else in base. In doubt it was not.
func oldValues(ctx context.Context, repo *git.Repo, base git.ID) func(scan.Source, string) bool {
	var answers sync.Map
	return func(src scan.Source, value string) bool {
		revision := string(base)
		if src.Commit != "" {
			revision = src.Commit + "^"
		}
		question := [2]string{revision, value}
		answer, asked := answers.Load(question)
		if !asked && revision != "" {
			answer, _ = repo.Mentions(ctx, revision, value)
			answers.Store(question, answer)
		}
		return answer == true
	}
}
