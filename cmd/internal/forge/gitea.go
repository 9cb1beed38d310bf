package forge

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

type gitea struct {
	*api
	site porcelain.ForgeSite
}

// Find reads the whole list, which has no filter for the branch.
func (g gitea) Find(ctx context.Context, branch string) (porcelain.PullRequest, error) {
	found, err := search(ctx, g.api, repoPath(g.site)+"/pulls", url.Values{"state": {"open"}, "limit": {"50"}}, func(p pull) bool {
		return p.Head.Ref == branch && strings.EqualFold(p.Head.Repo.FullName, g.site.Source())
	})
	return g.found(found.request(), err)
}

// Open marks the title, which is all that makes a draft here.
func (g gitea) Open(ctx context.Context, proposal porcelain.Proposal) (porcelain.PullRequest, error) {
	var made pull
	err := g.post(ctx, repoPath(g.site)+"/pulls", fields{"title": "WIP: " + proposal.Title, "head": g.site.Head(proposal.Branch), "base": proposal.Base}, &made)
	return g.created(made.request(), err)
}

// Merged reads the pull request's own ref, since the head that it reports goes on following the branch after the merge.
func (g gitea) Merged(ctx context.Context, number int) (bool, git.ID, error) {
	var p pull
	if err := g.get(ctx, fmt.Sprintf("%s/pulls/%d", repoPath(g.site), number), &p); err != nil || !p.Merged {
		return false, "", err
	}
	var refs []struct{ Object struct{ SHA git.ID } }
	if g.get(ctx, fmt.Sprintf("%s/git/refs/pull/%d/head", repoPath(g.site), number), &refs) != nil || len(refs) == 0 {
		return true, p.Head.SHA, nil
	}
	return true, refs[0].Object.SHA, nil
}

func (g gitea) Protects(ctx context.Context, branch string) (bool, error) {
	return g.protects(ctx, repoPath(g.site)+"/branches/"+escapePath(branch))
}
