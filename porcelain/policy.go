package porcelain

import (
	"context"
	"fmt"
	"io"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// policyFiles decide what the scanner allows.
var policyFiles = []string{filters.AllowlistFile, filters.GitleaksFile}

// policy is the scanner that one commit's allowlist and rules make.
type policy struct {
	commit  git.ID
	scanner *scan.Scanner
}

// policyAt reads the committed settings, and ignores comments, so that a turn cannot allow its own secret.
func (w *site) policyAt(ctx context.Context, commit git.ID) (*scan.Scanner, error) {
	if w.policy != nil && w.policy.commit == commit {
		return w.policy.scanner, nil
	}
	files, err := w.readPolicy(ctx, commit)
	if err != nil {
		return nil, err
	}
	scanner, err := scan.New(scan.Options{Allowlist: files[filters.AllowlistFile], Gitleaks: files[filters.GitleaksFile], Username: w.opts.Username})
	if err != nil {
		return nil, fmt.Errorf("the committed %w", err)
	}
	w.policy = &policy{commit, scanner}
	return scanner, nil
}

// readPolicy starts no git if the survey shows that the commit has no such files.
func (w *site) readPolicy(ctx context.Context, commit git.ID) (map[string][]byte, error) {
	s := w.survey
	if s == nil || s.head.Commit != commit || !s.pinned || s.unmerged {
		return w.tree.Repo.FilesAt(ctx, commit, policyFiles...)
	}
	var names []string
	var ids []git.ID
	for _, name := range policyFiles {
		if committed, _ := s.entries(name); committed.Mode.IsFile() {
			names, ids = append(names, name), append(ids, committed.ID)
		}
	}
	files := map[string][]byte{}
	return files, w.tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
		for _, name := range names {
			content, _, err := blobs.Next()
			if err == nil {
				files[name], err = io.ReadAll(content)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
