package commit

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// addsAllowed reports whether this is the allowlist, with lines that a person has asked for.
func (it *item) addsAllowed() bool { return len(it.claim.Allows) > 0 }

// policyOf is HEAD's policy, with the lines that a person allows in this very commit.
func (c *Committer) policyOf(ctx context.Context, b *batch) (*scan.Scanner, error) {
	i := slices.IndexFunc(b.items, func(it *item) bool { return it.isPending() && it.addsAllowed() })
	if i < 0 {
		return c.policyAt(ctx, b.head.Commit)
	}
	allowlist, err := c.allowlistWith(ctx, b.items[i].head, b.items[i].claim.Allows)
	if err != nil {
		return nil, err
	}
	return c.Screener.PolicyWith(ctx, b.head.Commit, allowlist)
}

// allowlistWith stores a version of the allowlist with lines added. Whatever else
// the worktree's copy has gained stays out, since a turn may have written it.
func (c *Committer) allowlistWith(ctx context.Context, version git.Entry, lines []string) (git.Entry, error) {
	content, err := c.contentOf(ctx, version)
	if err != nil {
		return git.Entry{}, err
	}
	id, err := c.Tree.Repo.StoreBlob(ctx, scan.WithLines(content, lines))
	return git.Entry{Mode: cmp.Or(version.Mode, git.Regular), ID: id}, err
}

// linesAllowedBy recovers a person's lines from a commit of ours, which changes the allowlist in no other case.
func (c *Committer) linesAllowedBy(ctx context.Context, change git.Change) ([]string, error) {
	before, err := c.contentOf(ctx, change.Old)
	if err != nil {
		return nil, err
	}
	after, err := c.contentOf(ctx, change.New)
	return scan.LinesBeyond(before, after), err
}

func (c *Committer) contentOf(ctx context.Context, file git.Entry) ([]byte, error) {
	if !file.Mode.IsFile() {
		return nil, nil
	}
	return c.Tree.Repo.Blob(ctx, file.ID)
}
