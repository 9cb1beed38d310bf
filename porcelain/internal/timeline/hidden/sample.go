package hidden

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Every script pays for the samples, so only this many folders, and entries of each, are looked at.
const (
	mostSampled    = 32
	entriesSampled = 16
)

// addSamples takes one file of each ignored folder, by which to notice that a script has wiped it.
func (f *finder) addSamples(snapshot *ledger.Snapshot) {
	var folders []string
	for name := range snapshot.Ignored {
		if strings.HasSuffix(name, "/") && !filters.Disposable(name) && !filters.LooksBuilt(name) {
			folders = append(folders, name)
		}
	}
	slices.Sort(folders)
	for _, folder := range folders[:min(len(folders), mostSampled)] {
		if name := Sample(f.tree, folder); name != "" && f.found[name].Kind == "" {
			f.add(name, ledger.HiddenFile{Kind: ledger.SampleFile})
		}
	}
}

// Sample returns some file in a folder that is not disposable, or "". It costs the same however large the folder is.
func Sample(tree *worktree.Worktree, folder string) string {
	dir, err := os.Open(tree.File(folder))
	if err != nil {
		return ""
	}
	entries, _ := dir.ReadDir(entriesSampled)
	dir.Close()
	below := ""
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.':
		case !entry.IsDir() && !filters.Disposable(name):
			return path.Join(folder, name)
		case entry.IsDir() && !filters.Disposable(name+"/"):
			below = path.Join(folder, name)
		}
	}
	if below == "" {
		return ""
	}
	return Sample(tree, below)
}
