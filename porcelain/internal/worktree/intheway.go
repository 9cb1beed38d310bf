package worktree

import (
	"os"
	"path"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// InTheWay lists the local files that incoming changes would overwrite. git
// would overwrite an ignored one, and restore a deleted one, without a word.
func (w *Worktree) InTheWay(incoming ledger.ByPath[git.Change], status git.Status) []string {
	dirty, holdsLocalFiles := map[string]bool{}, map[string]bool{}
	local := status.Ignored
	for _, file := range status.Dirty {
		dirty[file.Path], local = true, append(local, file.Path)
	}
	for _, name := range local {
		if folder, ok := strings.CutSuffix(name, "/"); ok {
			holdsLocalFiles[folder] = true
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			holdsLocalFiles[dir] = true
		}
	}
	ignored := ledger.Snapshot{Ignored: ledger.ByPath[ledger.Image]{}}
	for _, name := range status.Ignored {
		ignored.Ignored[name] = ledger.Image{}
	}

	leaving := filters.Names{}
	for name, change := range incoming {
		if !change.New.Exists() {
			leaving.Add(name)
		}
	}
	blocked := ledger.ByPath[bool]{}
	for name, change := range incoming {
		if dirty[name] {
			blocked[name] = true
		}
		if change.Old.Exists() {
			continue
		}
		// A new file needs its own name, and a folder for every name above it.
		for taken := name; taken != "."; taken = path.Dir(taken) {
			info, err := os.Lstat(w.File(taken))
			switch {
			case err != nil:
			case !info.IsDir() && !incoming[taken].Old.Exists() && !w.isLeaving(taken, leaving),
				info.IsDir() && taken == name && (holdsLocalFiles[name] || ignored.WasIgnored(name)):
				blocked[taken] = true
			}
		}
	}
	return blocked.Paths()
}

// isLeaving reports whether the file that has a name is one that goes, under another spelling, as in a rename of letter case.
func (w *Worktree) isLeaving(name string, leaving filters.Names) bool {
	other := leaving.Spelling(name)
	return other != name && filters.SameFile(w.File(name), w.File(other))
}
