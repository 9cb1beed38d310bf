package worktree

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
)

// Redact is scan.Redact, and also masks the secrets of the .env files.
func (w *Worktree) Redact(text string) string { return w.known().Redact(text) }

// Mask masks only the secrets of the .env files. It is for our own words, where one can come in with a file's name or a subject.
// A value that is published already stays, since a project's name may double as a password, and hints must keep working.
func (w *Worktree) Mask(text string) string {
	return w.known().Mask(text, func(value string) bool {
		return strings.Contains(w.Repo.Top, value) || w.Mentions(context.Background(), "@{upstream}", value)
	})
}

// Mentions reports whether a revision's files have a value, and asks git once. In doubt they do not.
func (w *Worktree) Mentions(ctx context.Context, revision, value string) bool {
	question := [2]string{revision, value}
	answer, asked := w.cache.mentions.Load(question)
	if !asked && revision != "" {
		answer, _ = w.Repo.Mentions(ctx, revision, value)
		w.cache.mentions.Store(question, answer)
	}
	return answer == true
}

func (w *Worktree) known() *scan.Known {
	if w.cache.known.Load() == nil {
		w.envFiles(context.Background(), true)
	}
	return w.cache.known.Load()
}

// EnvFiles reads the .env files anew, tracked, ignored or neither. Redact and Mask then go by those.
func (w *Worktree) EnvFiles(ctx context.Context) []scan.EnvFile { return w.envFiles(ctx, false) }

// envFiles, if quick, lets the last command's snapshot spare a walk of a large worktree. A deep file that is newer than that is missed.
func (w *Worktree) envFiles(ctx context.Context, quick bool) (files []scan.EnvFile) {
	paths, complete := w.nearbyEnvFiles()
	if !complete {
		paths = append(paths, slices.DeleteFunc(w.deepPaths(ctx, quick), func(name string) bool { return !filters.IsEnvFile(name) })...)
	}
	slices.Sort(paths)
	for _, name := range slices.Compact(paths) {
		if content := filters.ReadSmall(w.File(name)); content != nil {
			files = append(files, scan.EnvFile{Path: name, Content: content})
		}
	}
	w.cache.known.Store(new(scan.KnownIn(files)))
	return files
}

// nearbyEnvFiles looks from the top down, for about a millisecond. That covers a small worktree whole.
func (w *Worktree) nearbyEnvFiles() (paths []string, complete bool) {
	const mostEntries, mostInFolder, entriesPerOpen = 3000, 500, 20
	folders, seen, complete := []string{"."}, 0, true
	for ; len(folders) > 0 && seen < mostEntries; folders = folders[1:] {
		folder, limit := folders[0], mostInFolder
		if folder == "." {
			limit = mostEntries
		}
		entries := firstEntries(w.File(folder), limit)
		seen, complete = seen+entriesPerOpen+len(entries), complete && len(entries) < limit
		if folder != "." && slices.ContainsFunc(entries, marksForeignFolder) {
			continue
		}
		for _, entry := range entries {
			switch name := path.Join(folder, entry.Name()); {
			case !entry.IsDir() && filters.IsEnvFile(name):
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
func (w *Worktree) deepPaths(ctx context.Context, quick bool) []string {
	if quick {
		if last := w.Store.LastSnapshot(); !last.Taken.IsZero() {
			return slices.AppendSeq(slices.Collect(maps.Keys(last.Dirty)), maps.Keys(last.Ignored))
		}
	}
	paths, _ := w.Repo.FilesNamed(ctx, w.Store.StatusCache(), ".env", ".vars") // What breaks this stops the commit too.
	return paths
}
