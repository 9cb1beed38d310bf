package timeline

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// bulk is the size from which it pays to ask git whether a copy is needed.
const bulk = 64 << 10

// bulky lists the records with large files that a push may yet make needless.
func (s *Store) bulky() blob.Dir { return blob.Dir(filepath.Join(s.dir, "bulky")) }

func (s *Store) isBulky(version Version) bool {
	if !version.Mode.IsFile() || version.InGit != "" {
		return false
	}
	return version.NoCopy == TooLarge || version.NoCopy == "" && sizeOf(s.Archive.File(version.Digest)) >= bulk
}

func (s *Store) markBulky(id ID, changes Changes, added int64) error {
	isLarge := func(file File) bool {
		return file.After.NoCopy == TooLarge || added >= bulk && (s.isBulky(file.Before) || s.isBulky(file.After))
	}
	if !slices.ContainsFunc(changes.Files, isLarge) {
		return nil
	}
	return s.bulky().Put(git.ID(id), nil)
}

// slim makes records refer to git for the large contents that their pushed commits have.
// It reports whether any copy may have become needless.
func (s *Store) slim(ctx context.Context, tree *worktree.Worktree) (slimmed bool) {
	for name := range s.bulky().Names() {
		record, err := s.Read(ID(name))
		if err != nil || record.Changes == nil {
			s.bulky().Remove(name)
			continue
		}
		pushed := s.pushedCommits(ctx, record)
		if len(pushed) < len(record.Commits) || len(record.Uncommitted()) > 0 && len(pushed) == 0 {
			continue
		}
		if committed, err := s.repo.CommitChanges(ctx, pushed, git.NoRenames); err == nil && len(committed) > 0 {
			s.referToGit(ctx, tree, record.Changes.Files, committed)
			slimmed = s.Add(record.ID, Fact{Changes: record.Changes}) == nil || slimmed
		}
		s.bulky().Remove(name)
	}
	return slimmed
}

func (s *Store) pushedCommits(ctx context.Context, record *Record) []git.ID {
	ids := record.CommitIDs()
	if !slices.ContainsFunc(record.Commits, func(commit Commit) bool { return !commit.Pushed }) {
		return ids
	}
	local, err := s.repo.Log(ctx, git.Range{From: ids, NotOnRemotes: "*", Limit: len(ids)})
	if err != nil || len(local) > 0 {
		return nil
	}
	return ids
}

func (s *Store) referToGit(ctx context.Context, tree *worktree.Worktree, files []File, committed []git.Change) {
	entries := map[string][]git.Entry{}
	for _, change := range committed {
		entries[change.Path] = append(entries[change.Path], change.Old, change.New)
	}
	for i := range files {
		path := string(files[i].Path)
		for _, version := range []*Version{&files[i].Before, &files[i].After} {
			if !s.isBulky(*version) || version.Digest == "" {
				continue
			}
			if id := blobWith(ctx, tree, path, version.Digest, entries[path]); id != "" {
				version.InGit, version.NoCopy = id, ""
			}
		}
	}
}

// blobWith finds the entry that has a file's content. Only a filter or SHA-256 makes that need git.
func blobWith(ctx context.Context, tree *worktree.Worktree, path string, digest git.ID, entries []git.Entry) git.ID {
	if slices.ContainsFunc(entries, func(entry git.Entry) bool { return entry.ID == digest }) {
		return digest
	}
	for _, entry := range entries {
		if digests, _ := tree.Digests(ctx, path, entry); slices.Contains(digests, digest) {
			return entry.ID
		}
	}
	return ""
}
