package porcelain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Review is what SafePush would publish, and what a scan makes of it.
type Review struct {
	ScanReport
	Path   ledger.Path `json:"path"`
	Branch string      `json:"branch"`
	// Target is the remote branch, or empty if the commit would stay local.
	Target string `json:"target"`
	// Files are the uncommitted changes, and Commits the unpushed ones, oldest first.
	Files   []FileStat       `json:"files"`
	Commits []UnpushedCommit `json:"commits"`
	// Loosened shows each change to what the scanner allows.
	Loosened []string `json:"allowlist_changes"`
	Message  string   `json:"message"`
	// Confirm is bound to the content, the branch and the remote. It is empty if there is nothing to publish.
	Confirm string `json:"confirm"`
}

// FileStat counts a file's added and deleted lines.
type FileStat struct {
	Path    ledger.Path `json:"path"`
	Added   int         `json:"added"`
	Deleted int         `json:"deleted"`
	Binary  bool        `json:"binary"`
}

// UnpushedCommit is a commit that SafePush would publish along with its own.
type UnpushedCommit struct {
	ID      git.ID `json:"id"`
	Subject string `json:"subject"`
}

// Review scans all changes and unpushed commits of any repository. It changes nothing there.
func (e *Engine) Review(ctx context.Context, dir, text string) (Review, error) {
	repo, err := e.discover(dir)
	if err != nil {
		return Review{}, err
	}
	w := e.newJob(dir).in(repo)
	w.rehearse()
	var review Review
	err = w.inQuarantine(func() error {
		all, err := w.gatherEverything(ctx)
		if err == nil {
			review, err = w.reviewEverything(ctx, all, text)
		}
		return err
	})
	if err == nil && review.Confirm != "" && e.state.Message(review.Confirm) != text {
		err = e.state.KeepMessage(review.Confirm, text)
	}
	return review, err
}

func (w *site) reviewEverything(ctx context.Context, all everything, text string) (Review, error) {
	review := Review{
		Path: ledger.Path(w.tree.Repo.Top), Branch: all.head.Branch, Confirm: all.confirm,
		Files: []FileStat{}, Commits: []UnpushedCommit{}, Loosened: []string{},
	}
	if all.pushes {
		review.Target = all.unpushed.to.String()
	}
	commits := slices.Clone(all.unpushed.commits)
	slices.Reverse(commits)
	changes, err := w.tree.Repo.CommitChanges(ctx, git.IDs(commits), git.FindRenames)
	if err != nil {
		return review, err
	}
	for _, commit := range commits {
		review.Commits = append(review.Commits, UnpushedCommit{commit.ID, scan.Redact(commit.Subject())})
	}
	if changes = append(changes, all.changes...); len(all.changes) > 0 {
		text = cmp.Or(strings.TrimSpace(text), message.Imperative(all.changes))
		review.Message, commits = scan.Redact(text), append(commits, git.Commit{Message: text})
	}
	if review.ScanReport, err = w.review(ctx, changes, commits); err != nil {
		return review, err
	}
	for _, change := range changes {
		if change.New.Exists() && !filters.SecretName(change.Path) && w.opts.Scope.AgentState(w.tree.File(change.Path)) && !filters.Excluded(nil, change.Path) && !filters.Match("memories/", change.Path) {
			review.Findings = append(review.Findings, scan.Finding{
				Category: scan.SecretFile, Rule: string(hold.AgentState), Path: change.Path, Commit: string(change.Commit), Summary: "the agent's own state",
			})
		}
	}
	review.judge(nil)
	stats, err := w.tree.Repo.Stat(ctx, all.head.Commit, all.tree)
	if err != nil {
		return review, err
	}
	for _, stat := range stats {
		review.Files = append(review.Files, FileStat{ledger.Path(scan.Redact(stat.Path)), stat.Added, stat.Deleted, stat.Binary})
	}
	base := all.head.Commit
	if n := len(all.unpushed.commits); n > 0 {
		base = all.unpushed.commits[n-1].Parent()
	}
	review.Loosened, err = w.loosened(ctx, base, all, review.Findings)
	return review, err
}
