package screen

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// PolicyFiles decide what the scanner allows.
var PolicyFiles = []string{filters.AllowlistFile, filters.GitleaksFile, filters.GitleaksIgnoreFile}

// PolicyAt reads the committed settings, and ignores comments, so that a turn cannot allow its own secret.
// A caller that knows the commit's entries for PolicyFiles passes them, which can spare a git. Others pass nil.
func (s *Screener) PolicyAt(ctx context.Context, commit git.ID, known map[string]git.Entry) (*scan.Scanner, error) {
	if s.policy != nil && s.policyCommit == commit {
		return s.policy, nil
	}
	options, err := s.OptionsAt(ctx, commit, known)
	if err != nil {
		return nil, err
	}
	scanner, err := scan.New(options)
	if err != nil {
		return nil, fmt.Errorf("the committed %w", err)
	}
	s.policy, s.policyCommit = scanner, commit
	return scanner, nil
}

// PolicyWith is a commit's policy, with another allowlist if that entry exists.
func (s *Screener) PolicyWith(ctx context.Context, commit git.ID, allowlist git.Entry) (*scan.Scanner, error) {
	if !allowlist.Mode.IsFile() {
		return s.PolicyAt(ctx, commit, nil)
	}
	options, err := s.OptionsAt(ctx, commit, nil)
	if err != nil {
		return nil, err
	}
	options.Allowlist, err = s.Tree.Repo.Blob(ctx, allowlist.ID)
	if err != nil {
		return nil, err
	}
	return scan.New(options)
}

// OptionsAt returns what PolicyAt makes its scanner of.
func (s *Screener) OptionsAt(ctx context.Context, commit git.ID, known map[string]git.Entry) (scan.Options, error) {
	files, err := s.readPolicy(ctx, commit, known)
	return s.Options(ctx, commit, files, func(path string) ([]byte, error) {
		extended, err := s.Tree.Repo.FilesAt(ctx, commit, path)
		if _, committed := extended[path]; err == nil && !committed {
			err = errors.New("no such file is committed")
		}
		return extended[path], err
	}), err
}

// Options configures a scanner from the content of PolicyFiles, and a way to read the files that they extend.
// A value of the user's .env files is a secret unless the commit base has it.
func (s *Screener) Options(ctx context.Context, base git.ID, files map[string][]byte, read func(path string) ([]byte, error)) scan.Options {
	// A scanner is kept for later steps, which have deadlines of their own.
	ctx = context.WithoutCancel(ctx)
	known := func() []scan.EnvFile {
		files := s.Tree.EnvFiles(ctx)
		if s.FormerEnvFiles != nil {
			files = append(files, s.FormerEnvFiles()...)
		}
		return files
	}
	isOld := func(src scan.Source, value string) bool {
		if src.Commit != "" {
			return s.Tree.Mentions(ctx, src.Commit+"^", value)
		}
		return s.Tree.Mentions(ctx, string(base), value)
	}
	return scan.Options{
		Allowlist: files[filters.AllowlistFile], Gitleaks: files[filters.GitleaksFile], GitleaksIgnore: files[filters.GitleaksIgnoreFile],
		ReadFile: read, Username: s.Username,
		EnvFiles: known, IsOld: isOld,
	}
}

func (s *Screener) readPolicy(ctx context.Context, commit git.ID, known map[string]git.Entry) (map[string][]byte, error) {
	if known == nil {
		return s.Tree.Repo.FilesAt(ctx, commit, PolicyFiles...)
	}
	var names []string
	var ids []git.ID
	for _, name := range PolicyFiles {
		if known[name].Mode.IsFile() {
			names, ids = append(names, name), append(ids, known[name].ID)
		}
	}
	files := map[string][]byte{}
	return files, s.Tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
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
