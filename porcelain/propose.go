package porcelain

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

var errCommitsOff = errors.New("GIT_HOOK_COMMIT is off, so nothing is committed or pushed\nhint: run it with GIT_HOOK_COMMIT=on")

// Propose moves the work that a protected branch refused to a new branch, and pushes that.
func (e *Engine) Propose(ctx context.Context, c Caller, branch string) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	if !e.opts.Commit {
		return Result{}, errCommitsOff
	}
	if err := w.exclusively(ctx, true, func() error { return w.propose(ctx, branch) }); err != nil {
		return Result{}, err
	}
	return j.result(ctx), nil
}

func (w *worktree) propose(ctx context.Context, branch string) error {
	old, err := w.repo.Head(ctx)
	if err != nil {
		return err
	}
	if busy, err := w.obstacle(ctx, old); err != nil {
		return err
	} else if busy != nil && busy.reason == HeldBusy {
		return fmt.Errorf("cannot switch branches: %s\nhint: once that is over, run: %s", busy.detail, w.hint("propose "+shellWord(branch)))
	}
	to, pushes, err := w.pushTarget(ctx, branch)
	if err != nil {
		return err
	}
	if err := w.checkNewBranch(ctx, branch, to, pushes); err != nil {
		return err
	}
	if err := w.handOver(ctx, old, branch); err != nil {
		return err
	}
	w.note(Notice, "switched to the new branch %s", show(branch))
	if err := w.commitAndPush(ctx, publishing{}); err != nil {
		return err
	}
	config, err := w.gitConfig(ctx)
	if w.pullRequestLink == "" {
		w.pullRequestLink = compareLink(config.RemoteURL(to.Remote), old.Branch, branch)
	}
	if w.report.Pushed && w.pullRequestLink != "" {
		w.note(Notice, "open a pull request at %s", show(w.pullRequestLink))
	} else if len(w.report.Commits)+len(w.report.Held) == 0 && !w.report.Pushed && !w.report.NeedsPerson {
		w.note(Notice, "no work was waiting, so nothing was pushed; later turns will land on %s", show(branch))
	}
	return err
}

func (w *worktree) checkNewBranch(ctx context.Context, branch string, to git.RemoteBranch, pushes bool) error {
	const another = "\nhint: choose another name for hermes-git propose"
	if valid, err := w.repo.ValidBranchName(ctx, branch); err != nil {
		return err
	} else if !valid {
		return errors.New(show(branch) + " is not a valid branch name" + another)
	}
	if filters.MatchBranch(w.opts.Protected, branch) {
		return errors.New(show(branch) + " matches GIT_HOOK_PROTECTED" + another)
	}
	if local, err := w.repo.Resolve(ctx, git.BranchRef(branch)); err != nil {
		return err
	} else if local != "" {
		return errors.New("the branch " + show(branch) + " already exists" + another)
	}
	if !pushes {
		return nil
	}
	// Someone else's branch must not get our commits. If the remote is out of reach, the last fetch has to do.
	_, _ = w.fetchTip(ctx, to)
	if theirs, err := w.repo.Resolve(ctx, to.Tracking); err != nil || theirs == "" {
		return err
	}
	return errors.New("the branch " + show(to.String()) + " already exists" + another)
}

// handOver switches to the new branch with the old one's work and unpushed commits.
func (w *worktree) handOver(ctx context.Context, old git.Head, branch string) error {
	to, _, err := w.pushTarget(ctx, old.Branch)
	if err == nil && old.Branch != "" {
		_, err = w.outgoing(ctx, old.Branch, to)
	}
	if err != nil {
		return err
	}
	// A failing post-checkout hook fails the command, but not the switch.
	failure := w.repo.SwitchToNewBranch(ctx, branch)
	if head, err := w.repo.Head(ctx); err != nil || head.Branch != branch {
		return errors.Join(failure, err)
	}
	l, err := w.store.Update(ctx, func(l *ledger.Ledger) error {
		for _, claim := range l.Claims {
			if claim.Head.Branch == old.Branch {
				claim.Head.Branch = branch
			}
		}
		for _, commit := range l.Unpushed() {
			if commit.Branch == old.Branch {
				commit.Branch = branch
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if reset, ok := planReset(l, branch, old.Commit); ok && old.Branch != "" {
		reset.Branch = old.Branch
		return reset.Apply(refs{ctx, w.repo})
	}
	return nil
}

// pullRequestLink picks the link that forges print after the push of a new branch.
func pullRequestLink(serverLines []string) string {
	for word := range strings.FieldsSeq(strings.Join(serverLines, " ")) {
		link, err := url.Parse(word)
		if err == nil && strings.HasPrefix(link.Scheme, "http") && slices.ContainsFunc([]string{"/pull", "/compare/", "/merge_requests"},
			func(part string) bool { return strings.Contains(link.Path, part) }) {
			link.User = nil
			return link.String()
		}
	}
	return ""
}

// compareLink builds the link for the forges that can be told by their host name.
func compareLink(remoteURL, base, branch string) string {
	if !strings.Contains(remoteURL, "://") {
		remoteURL = "ssh://" + strings.Replace(remoteURL, ":", "/", 1)
	}
	remote, err := url.Parse(remoteURL)
	if err != nil {
		return ""
	}
	link := url.URL{Scheme: "https", Host: remote.Hostname(), Path: strings.TrimSuffix(strings.TrimSuffix(remote.Path, "/"), ".git")}
	switch host := link.Host; {
	case strings.Contains(host, "gitlab"):
		link.Path, link.RawQuery = link.Path+"/-/merge_requests/new", url.Values{"merge_request[source_branch]": {branch}}.Encode()
	case host == "bitbucket.org":
		link.Path, link.RawQuery = link.Path+"/pull-requests/new", url.Values{"source": {branch}}.Encode()
	case strings.Contains(host, "github"), host == "codeberg.org", strings.Contains(host, "gitea"), strings.Contains(host, "forgejo"):
		link.Path += "/compare/" + strings.TrimPrefix(base+"..."+branch, "...")
	default:
		return ""
	}
	return link.String()
}
