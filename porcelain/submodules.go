package porcelain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A submodule is a worktree of its own, with its own ledger and timeline. A turn that
// reaches into one has the same id in both, and the parent has a claim on the pointer.

// parent returns the enabled worktree that has this one as a submodule, and the path there.
func (w *worktreeJob) parent() (*worktreeJob, string) {
	repo, ok := w.tree.Repo.Superproject()
	if !ok || w.job.checkEnabled(repo) != nil {
		return nil, ""
	}
	path, _ := filepath.Rel(repo.Top, w.tree.Repo.Top)
	return w.job.in(repo), path
}

// submodule returns nil for one that is not checked out, or not enabled.
func (w *worktreeJob) submodule(path string) *worktreeJob {
	repo, ok := w.tree.Repo.Nested(path)
	if !ok || w.job.checkEnabled(repo) != nil {
		return nil
	}
	return w.job.in(repo)
}

func (w *worktreeJob) hasSubmodules() bool {
	_, err := os.Lstat(w.tree.File(".gitmodules"))
	return err == nil
}

// joinSubmodules carries a call's work in submodules up to their parents, unless the agent has only ever been inside.
func (j *job) joinSubmodules(ctx context.Context, turn ledger.Turn) {
	for _, w := range slices.Clone(j.worktrees) {
		for parent, path := w.parent(); parent != nil && parent.opts.Commit && j.worksIn(parent); parent, path = w.parent() {
			if w.recorder.HasDraft(turn.ID) {
				parent.recorder.Reached(ctx, turn, path)
				parent.reporter.Failed("follow the turn out of a submodule", j.session.WorkIn(ctx, parent.tree.Repo.Top))
			}
			parent.reporter.Failed("claim a submodule's pointer", parent.tracker().ClaimPointer(ctx, turn, path))
			w = parent
		}
	}
}

// worksIn reports whether the session has been in a worktree, or in one around it.
func (j *job) worksIn(w *worktreeJob) bool {
	here, _ := j.opts.Git.Discover(filters.StoredPath(j.session.Dir))
	tops := j.session.Worktrees.Paths()
	if here != nil {
		tops = append(tops, here.Top)
	}
	return slices.ContainsFunc(tops, func(top string) bool { return strings.HasPrefix(w.tree.Repo.Top+"/", top+"/") })
}

// claimedSubmodules lists the submodules whose pointers wait here, the innermost first.
func (w *worktreeJob) claimedSubmodules(ctx context.Context) (inside []*worktreeJob) {
	if !w.hasSubmodules() {
		return nil
	}
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return nil
	}
	for _, path := range l.Claims.Paths() {
		if l.Claims[path].After.Mode != git.Gitlink {
			continue
		}
		if submodule := w.submodule(path); submodule != nil && submodule.tree.Store.Exists() {
			inside = append(append(inside, submodule.claimedSubmodules(ctx)...), submodule)
		}
	}
	return inside
}

// publishParents lets the pointers go that have waited for this worktree.
func publishParents(ctx context.Context, w *worktreeJob, p publishing) error {
	parent, _ := w.parent()
	if parent == nil || !slices.Contains(parent.claimedSubmodules(ctx), w) {
		return nil
	}
	return errors.Join(parent.publishAlone(ctx, publishing{noPush: p.noPush}), publishParents(ctx, parent, p))
}

// reattachHint is the command that publishes the work of the detached submodule at a path, or "" if there is none.
func (w *worktreeJob) reattachHint(path string) string {
	ctx := context.Background()
	repo, ok := w.tree.Repo.Nested(path)
	if !ok {
		return ""
	}
	head, err := repo.Head(ctx)
	if _, isSubmodule := repo.Superproject(); err != nil || head.Branch != "" || !isSubmodule {
		return ""
	}
	hints := phrase.Hints{Top: repo.Top, Program: w.opts.Program}
	return hints.Shell(switchToBranch(ctx, repo, head) + " && " + hints.Call("flush --all"))
}

// switchToBranch is the git command that puts a detached HEAD on the default branch, or else on a new one. It changes no file.
func switchToBranch(ctx context.Context, repo *git.Repo, head git.Head) string {
	upstream := repo.RemoteHead(ctx, "origin")
	branch := strings.TrimPrefix(upstream, "refs/remotes/origin/")
	tip, _ := repo.Resolve(ctx, git.BranchRef(branch))
	if branch != "" && tip == head.Commit {
		return "git switch " + phrase.ShellWord(branch)
	}
	// The branch may be moved back to HEAD, if the remote has both.
	own, err := repo.Log(ctx, git.Range{From: []git.ID{head.Commit, tip}, Not: []git.ID{git.ID(upstream)}, Limit: 1})
	if branch != "" && err == nil && len(own) == 0 {
		return "git switch -C " + phrase.ShellWord(branch)
	}
	return phrase.SwitchToNew
}

// turnPart is what a turn did in one worktree, with the path of that from the outermost.
type turnPart struct {
	w    *worktreeJob
	turn *browse.Entry
	path string
}

// partsInside lists what a turn did in submodules, the innermost first.
func (w *worktreeJob) partsInside(ctx context.Context, turn *browse.Entry) (parts []turnPart, err error) {
	for _, path := range turn.Submodules {
		submodule := w.submodule(string(path))
		if submodule == nil {
			continue
		}
		w.job.finalize(ctx, []*worktreeJob{submodule})
		entry, err := submodule.browser().ByID(ctx, submodule.recorder.Store.IDOf(turn.Turn.ID))
		if err != nil {
			return nil, err
		} else if entry == nil {
			continue
		}
		deeper, err := submodule.partsInside(ctx, entry)
		if err != nil {
			return nil, err
		}
		for _, part := range append(deeper, turnPart{w: submodule, turn: entry}) {
			part.path = filepath.Join(string(path), part.path)
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// addParts adds to what is shown of a turn the files that it changed in submodules.
func addParts(ctx context.Context, w *worktreeJob, shown *Turn, turn *browse.Entry, diffs bool) error {
	parts, err := w.partsInside(ctx, turn)
	for _, part := range parts {
		browser := part.w.browser()
		browser.Prefix = part.path + "/"
		inside, err := browser.Show(ctx, part.turn, diffs)
		if err != nil {
			return err
		}
		shown.Files = append(shown.Files, inside.Files...)
	}
	return err
}

// within returns what some paths of the outermost worktree name in this part. With no paths, all is named.
func (p turnPart) within(paths []string) (inside []string, named bool) {
	if len(paths) == 0 || browse.Covers(paths, ledger.Path(p.path)) {
		return nil, true
	}
	for _, path := range paths {
		if rest, ok := strings.CutPrefix(path, p.path+"/"); ok {
			inside = append(inside, rest)
		}
	}
	return inside, len(inside) > 0
}
