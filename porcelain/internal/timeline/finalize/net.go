package finalize

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// NetChanges is what a turn has done so far, worked out from its drafts. It must be closed.
type NetChanges struct {
	Files []timeline.File
	// Whole is false if part of a draft could not be read.
	Whole bool

	// files has the edits by path, and made and left the commits of all steps.
	files      ledger.ByPath[*fileEdits]
	made, left []git.ID
	record     *timeline.Record
	tree       *worktree.Worktree
	store      *timeline.Store
	vault      timeline.Vault
	drafts     []timeline.Draft
	// scratch has the contents that came from git or from a merge.
	scratch blob.Dir
}

// Compute works out a turn's net changes. It changes neither the drafts nor the record.
func Compute(ctx context.Context, tree *worktree.Worktree, store *timeline.Store, record *timeline.Record, drafts []timeline.Draft) (*NetChanges, error) {
	n := &NetChanges{Whole: true, files: ledger.ByPath[*fileEdits]{}, record: record, tree: tree, store: store, vault: store.Vault(record.Origin), drafts: drafts}
	var steps []timeline.Step
	for _, draft := range drafts {
		more, whole, err := draft.Steps()
		if err != nil {
			return nil, err
		}
		steps, n.Whole = append(steps, more...), n.Whole && whole
	}
	n.fold(steps)
	for _, step := range []func(context.Context) error{n.findIgnored, n.hideCopiesOfSecrets, n.fetchCommitted, n.closeGaps, n.dropHarmless, n.dropUnproven} {
		if err := step(ctx); err != nil {
			n.Close()
			return nil, err
		}
	}
	for _, path := range n.files.Paths() {
		if file, changed := n.describe(path); changed {
			n.Files = append(n.Files, file)
		}
	}
	return n, nil
}

// Close deletes what was fetched.
func (n *NetChanges) Close() {
	if n.scratch != "" {
		_ = os.RemoveAll(string(n.scratch))
	}
}

// Content returns a version of one of the turn's files, if there is a copy.
func (n *NetChanges) Content(path string, version timeline.Version) (timeline.Content, bool) {
	if !version.Exists() || version.NoCopy != "" {
		return timeline.Content{}, !version.Exists()
	}
	for _, draft := range slices.Backward(n.drafts) {
		if data, ok := draft.Content(path, version.Digest); ok {
			return timeline.Content{Mode: version.Mode, Data: data, Perm: version.Perm}, true
		}
	}
	data, ok := blob.Find(version.Digest, n.store.Archive, n.vault.Dir)
	if !ok && n.scratch != "" {
		data, ok = n.scratch.Get(version.Digest)
	}
	return timeline.Content{Mode: version.Mode, Data: data, Perm: version.Perm}, ok
}

func (n *NetChanges) describe(path string) (file timeline.File, changed bool) {
	s := n.files[path]
	file = timeline.File{Path: ledger.Path(path), Before: s.before.Version, After: s.after, Private: s.private || timeline.IsSecret(n.tree, path)}
	if s.index != nil && s.index.Changes() {
		file.Index = s.index
	}
	if file.Before.Same(file.After) && !file.Before.OtherPerm(file.After) && file.Index == nil {
		return file, false
	}
	before, hasBefore := n.Content(path, file.Before)
	after, hasAfter := n.Content(path, file.After)
	if hasBefore && hasAfter {
		file.Added, file.Removed = timeline.CountLines(before.Data, after.Data)
	}
	file.Before, file.After = unlessKept(file.Before, hasBefore), unlessKept(file.After, hasAfter)
	return file, true
}

func unlessKept(version timeline.Version, kept bool) timeline.Version {
	if !kept && version.NoCopy == "" && version.InGit == "" {
		version.NoCopy = timeline.Unreadable
	}
	return version
}

// hideCopiesOfSecrets does for file tools what a command's snapshot does at once.
func (n *NetChanges) hideCopiesOfSecrets(ctx context.Context) error {
	secrets := n.store.Secrets(n.tree, func() []*ledger.Snapshot { return []*ledger.Snapshot{{Ignored: n.secretsAtHand(ctx)}} })
	for path, s := range n.files {
		for _, version := range []*timeline.Version{&s.before.Version, &s.after} {
			if !s.by[timeline.ByTool] {
				continue
			}
			if content, ok := n.Content(path, *version); ok && secrets.IsCopy(ledger.Image{Mode: version.Mode, Digest: version.Digest, Size: int64(len(content.Data))}) {
				s.private = true
			}
		}
	}
	return nil
}

// secretsAtHand finds secret files without a walk: at the top, in the turn, and among those held for their names.
func (n *NetChanges) secretsAtHand(ctx context.Context) ledger.ByPath[ledger.Image] {
	paths := n.files.Paths()
	entries, _ := os.ReadDir(n.tree.Repo.Top)
	for _, entry := range entries {
		paths = append(paths, entry.Name())
	}
	if l, err := n.tree.Store.Read(ctx); err == nil {
		paths = append(paths, l.Withheld.Paths()...)
	}
	found := ledger.ByPath[ledger.Image]{}
	for _, path := range paths {
		if timeline.IsSecret(n.tree, path) {
			found[path], _ = ledger.Capture(n.tree.File(path), ledger.Image{}, 0)
		}
	}
	return found
}

// fetchCommitted copies the files that were clean out of git, which may prune them once their commit is dropped.
func (n *NetChanges) fetchCommitted(ctx context.Context) error {
	for round := 0; ; round++ {
		sources := ledger.ByPath[*timeline.Source]{}
		for path, s := range n.files {
			if all := s.sources(); round < len(all) {
				sources[path] = all[round]
			}
		}
		if len(sources) == 0 {
			return nil
		}
		if err := n.fetch(ctx, sources); err != nil {
			return err
		}
	}
}

// fetch turns sources that lie in git into versions.
func (n *NetChanges) fetch(ctx context.Context, sources ledger.ByPath[*timeline.Source]) error {
	n.findBlobs(ctx, sources)
	entries := map[string]git.Entry{}
	for path, source := range sources {
		blob := source.Blob
		if !blob.Exists() || blob.Mode == git.Gitlink {
			continue
		}
		*source = timeline.Source{Version: timeline.Version{Mode: blob.Mode, NoCopy: timeline.Unreadable, Perm: source.Perm}}
		if timeline.IsAgentState(n.tree, path) {
			source.NoCopy, source.Digest = timeline.AgentState, blob.ID
		} else {
			entries[path] = blob
		}
	}
	if len(entries) == 0 {
		return nil
	}
	if err := n.makeScratch(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(string(n.scratch), "export-")
	if err == nil {
		dir, err = n.tree.Repo.Export(ctx, entries, dir)
	}
	for path, entry := range entries {
		if err == nil {
			sources[path].Version, err = n.adopt(filepath.Join(dir, path), entry.ID, sources[path].Version)
		}
	}
	return err
}

func (n *NetChanges) findBlobs(ctx context.Context, sources ledger.ByPath[*timeline.Source]) {
	byCommit := map[git.ID][]string{}
	for path, source := range sources {
		if source.Commit != "" {
			byCommit[source.Commit] = append(byCommit[source.Commit], path)
		}
	}
	for commit, paths := range byCommit {
		entries, err := n.tree.Repo.EntriesAt(ctx, commit, paths)
		for _, path := range paths {
			// The turn itself may have had the commit pruned.
			if *sources[path] = (timeline.Source{Blob: entries[path], Version: timeline.Version{Perm: sources[path].Perm}}); err != nil {
				sources[path].Version = timeline.Version{Mode: git.Regular, NoCopy: timeline.Unreadable}
			}
		}
	}
}

// adopt puts a file that git has written in the scratch folder. One that is too large stays in git.
func (n *NetChanges) adopt(file string, id git.ID, version timeline.Version) (timeline.Version, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return version, nil
	}
	if info.Size() > timeline.LargestCopy {
		image, err := ledger.Capture(file, ledger.Image{}, ledger.LargestImage)
		return timeline.Version{Mode: version.Mode, Digest: image.Digest, InGit: id, Perm: version.Perm}, err
	}
	if info.Mode().IsRegular() && !version.Mode.IsFile() {
		version.Mode = git.Regular // core.symlinks is off.
	}
	data, err := blob.Read(file, version.Mode)
	if err != nil {
		return version, err
	}
	return n.keep(timeline.Content{Mode: version.Mode, Data: data, Perm: version.Perm})
}

func (n *NetChanges) keep(content timeline.Content) (timeline.Version, error) {
	version := timeline.Name(content)
	if err := n.makeScratch(); err != nil || !version.Exists() {
		return version, err
	}
	return version, n.scratch.Put(version.Digest, content.Data)
}

func (n *NetChanges) makeScratch() error {
	if n.scratch != "" {
		return nil
	}
	dir, err := os.MkdirTemp("", "hermes-git-")
	n.scratch = blob.Dir(dir)
	return err
}

// dropUnproven leaves out the changes since a command with no after-event, which are most likely
// a person's, unless all that was uncommitted in the file is lost.
func (n *NetChanges) dropUnproven(ctx context.Context) error {
	unanswered := func(s *fileEdits) bool { return s.only(timeline.Unanswered) }
	losses, err := n.losses(ctx, unanswered)
	maps.DeleteFunc(n.files, func(path string, s *fileEdits) bool { return unanswered(s) && !losses[path].all })
	return err
}
