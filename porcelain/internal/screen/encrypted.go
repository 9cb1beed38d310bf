package screen

import (
	"context"
	"io"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
)

// HoldForName applies the filters by path to a file of the worktree, which has an entry in HEAD if it is tracked.
// A secret's name holds no file that git would store encrypted.
func (s *Screener) HoldForName(ctx context.Context, policy *scan.Scanner, path string, head git.Entry) (*hold.Hold, error) {
	h := s.Tree.Rules.ByNameOf(path, head.Exists(), policy)
	if h == nil || h.Reason != hold.SecretName {
		return h, nil
	}
	encrypted, err := s.wouldBeEncrypted(ctx, path, head)
	if encrypted {
		h = s.Tree.Rules.ByNameOfEncrypted(path, policy)
	}
	return h, err
}

func (s *Screener) wouldBeEncrypted(ctx context.Context, path string, head git.Entry) (bool, error) {
	content := filters.ReadSmall(s.Tree.File(path))
	if content == nil {
		err := s.findEncrypted(ctx, []git.Change{{Path: path, Old: head}})
		return s.encrypted[head.ID], err
	}
	if scan.Encrypted(content) {
		return true, nil
	}
	if filtered, err := s.isFiltered(ctx, path); err != nil || !filtered {
		return false, err
	}
	// The filter may not encrypt, so what it makes stays out of the repository.
	trial, discard, err := s.Tree.Quarantine()
	if err != nil {
		return false, err
	}
	defer discard()
	id, err := trial.Repo.StoreFile(ctx, path, content)
	if err != nil {
		return false, nil //nolint:nilerr // A filter that fails has encrypted nothing.
	}
	stored, err := trial.Repo.Blob(ctx, id)
	return scan.Encrypted(stored) || scan.Scrambled(content, stored), err
}

func (s *Screener) isFiltered(ctx context.Context, path string) (bool, error) {
	config, err := s.Tree.Config(ctx)
	if err != nil || !config.HasOwnFilters() {
		return false, err
	}
	filter, err := s.Tree.Repo.Attribute(ctx, path, "filter")
	return config.Get("filter."+filter+".clean")+config.Get("filter."+filter+".process") != "", err
}

// versionOf is what a change publishes, or else what it deletes.
func versionOf(change git.Change) git.Entry {
	if change.New.Exists() {
		return change.New
	}
	return change.Old
}

// findEncrypted notes in s.encrypted which of the changes with a secret's name have encrypted content.
func (s *Screener) findEncrypted(ctx context.Context, changes []git.Change) error {
	var paths []string
	var ids []git.ID
	for _, change := range changes {
		version := versionOf(change)
		if _, known := s.encrypted[version.ID]; !known && version.Mode.IsFile() && (filters.SecretName(change.Path) || filters.SecretName(change.RenamedFrom)) {
			paths, ids = append(paths, change.Path), append(ids, version.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	if s.encrypted == nil {
		s.encrypted = map[git.ID]bool{}
	}
	return s.Tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
		for i, id := range ids {
			blob, size, err := blobs.Next()
			if err == nil && size <= scan.LargestEncrypted {
				s.encrypted[id], err = s.isEncrypted(ctx, paths[i], blob)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Screener) isEncrypted(ctx context.Context, path string, blob io.Reader) (bool, error) {
	stored, err := io.ReadAll(blob)
	if err != nil || scan.Encrypted(stored) {
		return err == nil, err
	}
	if content := filters.ReadSmall(s.Tree.File(path)); content == nil || !scan.Scrambled(content, stored) {
		return false, nil
	}
	return s.isFiltered(ctx, path)
}
