package filters

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

var (
	scratchFiles     = globsOf("*.hermes-tmp*", ".*.sw[a-p]", "*.sw[op]", ".#*", "#*#", "*~", ".DS_Store")
	generatedFolders = globsOf(
		"node_modules/", "__pycache__/", ".venv/", ".worktrees/", "**/.{claude,gemini,qwen}/worktrees/",
		// Worktrees often share their dependencies through a link.
		"node_modules", ".venv",
	)
	// Python puts the first in a virtual environment. Build tools put the second in their output and caches.
	folderMarks = []string{"pyvenv.cfg", "CACHEDIR.TAG"}
)

// Litter reports whether file is nobody's work, by its name: an editor's scratch
// file, or an untracked file in a folder that tools fill.
func Litter(file string, tracked bool) bool {
	return scratchFiles.match(file) || !tracked && generatedFolders.match(file)
}

// IsMarkedFolder reports whether a tool has marked a directory as its own.
func IsMarkedFolder(dir string) bool {
	return slices.ContainsFunc(folderMarks, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(dir, mark))
		return err == nil
	})
}

// LitterIn returns Litter for one worktree, where it also knows the folders that
// tools have marked as theirs. The function looks at each folder once, so it is
// good for one pass over the files. It is safe for concurrent use.
func LitterIn(top string) func(file string, tracked bool) bool {
	var known sync.Map
	var marked func(folder string) bool
	marked = func(folder string) bool {
		if folder == "." || folder == "/" {
			return false
		}
		if answer, ok := known.Load(folder); ok {
			return answer.(bool)
		}
		answer := marked(path.Dir(folder)) || IsMarkedFolder(filepath.Join(top, folder))
		known.Store(folder, answer)
		return answer
	}
	return func(file string, tracked bool) bool {
		return Litter(file, tracked) || !tracked && marked(path.Dir(file))
	}
}
