package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// After a push, Gitea tries the merge in the background, and refuses a real one meanwhile.
const (
	mergeTries = 8
	mergePause = time.Second
)

var giteaDrafts = draftMarks{"WIP:", "[WIP]"}

type gitea struct{ hubLike }

func (g gitea) request(p pull) porcelain.PullRequest {
	title, isMarked := giteaDrafts.strip(p.Title)
	p.Title, p.Draft = title, p.Draft || isMarked
	return p.request()
}

// Find reads the whole list, which has no filter for the branch.
func (g gitea) Find(ctx context.Context, branch string) (porcelain.PullRequest, error) {
	found, err := search(ctx, g.api, g.repoPath()+"/pulls", url.Values{"state": {"open"}}, func(p pull) bool {
		return p.Head.Ref == branch && strings.EqualFold(p.Head.Repo.FullName, g.site.Source())
	})
	return g.found(g.request(found), err)
}

// Get reads the own ref of one that is merged, since the head that it reports goes on following the branch.
func (g gitea) Get(ctx context.Context, number int) (porcelain.PullRequest, error) {
	var p pull
	err := g.get(ctx, g.pullPath(number), &p)
	if err == nil && p.Merged {
		var refs []struct{ Object struct{ SHA git.ID } }
		err = optional(g.get(ctx, fmt.Sprintf("%s/git/refs/pull/%d/head", g.repoPath(), number), &refs))
		if len(refs) > 0 {
			p.Head.SHA = refs[0].Object.SHA
		}
	}
	return g.checked(g.request(p), err)
}

func (g gitea) Open(ctx context.Context, proposal porcelain.Proposal) (porcelain.PullRequest, error) {
	body := fields{"title": giteaDrafts.title(proposal.Title, !proposal.Ready), "body": proposal.Body, "head": g.site.Head(proposal.Branch), "base": proposal.Base}
	var made pull
	err := g.write(ctx, http.MethodPost, g.repoPath()+"/pulls", body.withoutEmpty(), &made)
	return g.checked(g.request(made), err)
}

func (g gitea) Edit(ctx context.Context, request porcelain.PullRequest, edit porcelain.RequestEdit) (porcelain.PullRequest, error) {
	body := fields{"title": giteaDrafts.edited(request, edit), "body": edit.Body, "base": edit.Base}
	var edited pull
	err := g.write(ctx, http.MethodPatch, g.pullPath(request.Number), body.withoutEmpty(), &edited)
	return g.checked(g.request(edited), err)
}

func (g gitea) Methods(ctx context.Context, _ porcelain.PullRequest) ([]porcelain.MergeMethod, error) {
	var repo struct {
		Squash bool `json:"allow_squash_merge"`
		Merge  bool `json:"allow_merge_commits"`
		Rebase bool `json:"allow_rebase"`
	}
	err := g.get(ctx, g.repoPath(), &repo)
	return allowed(repo.Squash, repo.Merge, repo.Rebase), err
}

// Merge spells the method's field as Forgejo does, which Gitea reads too.
func (g gitea) Merge(ctx context.Context, request porcelain.PullRequest, commit git.ID, method porcelain.MergeMethod) (ledger.TaskState, error) {
	for try := 1; ; try++ {
		err := g.write(ctx, http.MethodPost, g.pullPath(request.Number)+"/merge", fields{"Do": method, "head_commit_id": commit}, nil)
		if try == mergeTries || !refusedWith(err, http.StatusMethodNotAllowed, "try again later") || sleep(ctx, mergePause) != nil {
			return ledger.Merged, err
		}
	}
}
