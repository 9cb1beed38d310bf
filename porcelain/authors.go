package porcelain

import (
	"cmp"
	"context"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
)

// OtherAuthor names someone other than the user who has one of the base's last 20 commits, if there is one.
// It works in any repository, asks no remote, and changes nothing.
func (e *Engine) OtherAuthor(ctx context.Context, dir string) (string, error) {
	const recent = 20
	w, err := e.jobAt(dir)
	if err != nil {
		return "", err
	}
	repo := w.tree.Repo
	config, err := w.tree.Config(ctx)
	if err != nil {
		return "", err
	}
	tip, err := lastSeenBase(ctx, w, config)
	if err != nil || tip == "" {
		return "", err
	}
	commits, err := repo.Log(ctx, git.Range{From: []git.ID{tip}, Limit: recent})
	// People commit under several addresses, such as the one that a forge makes for them.
	name, email := config.Get("user.name"), repo.AuthorEmail(ctx)
	for _, commit := range commits {
		author := commit.Author
		if isUser := strings.EqualFold(author.Email, email) || strings.EqualFold(author.Name, name); !isUser && !strings.HasSuffix(author.Name, "[bot]") {
			return cmp.Or(author.Name, author.Email), nil
		}
	}
	return "", err
}

// lastSeenBase is the base as it was last fetched, or else HEAD.
func lastSeenBase(ctx context.Context, w *worktreeJob, config git.Config) (git.ID, error) {
	remote := task.BaseRemote(config, w.opts.BaseRemote)
	branch := cmp.Or(w.opts.BaseBranch, w.tasks().GuessDefault(ctx, remote))
	for _, ref := range []string{"refs/remotes/" + remote + "/" + branch, git.BranchRef(branch)} {
		if tip, _ := w.tree.Repo.Resolve(ctx, ref); tip != "" {
			return tip, nil
		}
	}
	head, err := w.tree.Repo.Head(ctx)
	return head.Commit, err
}
