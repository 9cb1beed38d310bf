package timeline

import (
	"slices"
	"sync"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// IsSecret reports whether a file's name says that no git directory may get a copy of it.
func IsSecret(tree *worktree.Worktree, path string) bool {
	return filters.SecretName(path) || IsAgentState(tree, path)
}

// IsAgentState reports whether a file is to get no copy at all.
func IsAgentState(tree *worktree.Worktree, path string) bool {
	return tree.Rules.Scope.AgentState(tree.File(path))
}

// Secrets recognises copies of secret files.
type Secrets struct {
	refused   blob.Dir
	originals func() []origin.Files
}

// Secrets looks for the originals in the snapshots that find returns. It calls that once, and only if needed.
func (s *Store) Secrets(tree *worktree.Worktree, find func() []*ledger.Snapshot) *Secrets {
	return &Secrets{s.Refused, sync.OnceValue(func() (originals []origin.Files) {
		for _, snapshot := range find() {
			originals = append(originals, origin.NewFiles(tree, snapshot, func(path string) bool { return !IsSecret(tree, path) }))
		}
		return originals
	})}
}

// IsCopy reports whether a file has the content of a secret one. It remembers that, since the original may go.
func (s *Secrets) IsCopy(file ledger.Image) bool {
	if file.Size < origin.ShortestCopy || !file.Mode.IsFile() {
		return false
	}
	if s.refused.Has(file.Digest) {
		return true
	}
	isCopy := slices.ContainsFunc(s.originals(), func(files origin.Files) bool { return files.Find(file) != "" })
	if isCopy {
		_ = s.refused.Put(file.Digest, nil)
	}
	return isCopy
}
