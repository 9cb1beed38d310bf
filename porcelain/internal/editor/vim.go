package editor

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Swapped reports whether Vim or Neovim has written a file's swap file since a time. Both do that at each save.
func (t *Traces) Swapped(file string, since time.Time) bool {
	dir, name := filepath.Split(file)
	// A second editor on the same file takes the next ending.
	return slices.ContainsFunc([]string{".swp", ".swo", ".swn"}, func(ending string) bool {
		beside := filepath.Join(dir, "."+strings.TrimPrefix(name, ".")+ending)
		return modified(beside).After(since) || t.swaps()[strings.ReplaceAll(file, "/", "%")+ending].After(since)
	})
}

// swaps knows Neovim's folder, and those that people commonly give to Vim's `directory`.
func (f Folders) swaps() map[string]time.Time {
	swaps := map[string]time.Time{}
	for _, folder := range slices.Concat(
		find(f.State, "*vim*/swap"), find(f.Data, "*vim*/swap"),
		find(f.Home, ".vim/*[sS]w[ap]*", ".vim/tmp", ".vim/tmp/sw*", ".vim-tmp", ".vimswap", ".cache/*vim/swap"),
	) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if written := modified(filepath.Join(folder, entry.Name())); written.After(swaps[entry.Name()]) {
				swaps[entry.Name()] = written
			}
		}
	}
	return swaps
}
