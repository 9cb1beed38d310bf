package resolve

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// version is one state of the paths that a resolve can touch. A path that is missing has no file.
type version map[string]git.Entry

// merger carries versions from HEAD over to another commit, beside the worktree.
type merger struct {
	tree  *worktree.Locked
	head  git.ID
	onto  git.ID
	paths map[string]bool
}

// merged is a version after a merge.
type merged struct {
	version
	// marked files conflict and have markers. Those that are unmarkable cannot have any.
	marked, unmarkable []string
}

func (m merged) conflicts(path string) bool {
	return slices.Contains(m.marked, path) || slices.Contains(m.unmarkable, path)
}

func (m *merger) read(ctx context.Context, tree git.ID) (version, error) {
	files, err := m.tree.Repo.Between(ctx, "", tree, git.NoRenames)
	v := version{}
	for _, file := range files {
		if m.paths[file.Path] {
			v[file.Path] = file.New
		}
	}
	return v, err
}

// carry applies what a version has changed since base. Whole trees are merged, so that a change follows a renamed file.
func (m *merger) carry(ctx context.Context, base git.ID, v version) (merged, error) {
	entries := map[string]git.Entry{}
	for path := range m.paths {
		entries[path] = v[path]
	}
	index := m.tree.Repo.UsingIndex(m.tree.Scratch(session.NewName()))
	if err := index.ReadTree(ctx, m.head); err != nil {
		return merged{}, err
	}
	ours, err := index.TreeWith(ctx, entries)
	if err != nil {
		return merged{}, err
	}
	merge, err := m.tree.Repo.MergeTrees(ctx, base, ours, m.onto)
	if err != nil {
		return merged{}, err
	}
	return m.labelled(ctx, merge)
}

// labelled reads the outcome of a merge.
func (m *merger) labelled(ctx context.Context, merge git.Merged) (result merged, err error) {
	result.version, err = m.read(ctx, merge.Tree)
	if err != nil {
		return merged{}, err
	}
	for _, path := range merge.Conflicts {
		labelled, err := m.label(ctx, merge, path, result.version[path])
		if err != nil {
			return merged{}, err
		}
		if labelled.Exists() {
			result.version[path], result.marked = labelled, append(result.marked, path)
		} else {
			// git moves a file out of the way of a folder by adding the label to its name.
			path = strings.TrimSuffix(strings.TrimSuffix(path, "~"+merge.Ours), "~"+merge.Theirs)
			result.unmarkable = lists.AppendNew(result.unmarkable, path)
		}
	}
	return result, nil
}

// label says in words which side of a file's markers is which. It returns no entry for a file that has no markers.
func (m *merger) label(ctx context.Context, merge git.Merged, path string, file git.Entry) (git.Entry, error) {
	if !file.Mode.IsFile() {
		return git.Entry{}, nil
	}
	content, blobErr := m.tree.Repo.Blob(ctx, file.ID)
	filter, err := m.tree.Repo.Attribute(ctx, path, "filter")
	// Markers in an LFS pointer would leave no file at all.
	if err = errors.Join(blobErr, err); err != nil || filter == "lfs" || !bytes.Contains(content, []byte("<<<<<<< "+merge.Ours)) {
		return git.Entry{}, err
	}
	content = []byte(strings.NewReplacer(merge.Ours, hold.OurSide, merge.Theirs, hold.TheirSide).Replace(string(content)))
	file.ID, err = m.tree.Repo.StoreBlob(ctx, content)
	return file, err
}

func transitions(from, to version) ledger.ByPath[ledger.Transition] {
	changed := ledger.ByPath[ledger.Transition]{}
	for _, v := range []version{from, to} {
		for path := range v {
			if from[path] != to[path] {
				changed[path] = ledger.Transition{From: from[path], To: to[path]}
			}
		}
	}
	return changed
}
