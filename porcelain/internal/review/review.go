package review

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

// Report scans what Gather has found. The text is the commit message, or empty for a default.
func (r *Reviewer) Report(ctx context.Context, all Unpublished, text string) (Review, error) {
	review := Review{
		Path: ledger.Path(r.Tree.Repo.Top), Branch: all.Head.Branch, Confirm: all.Confirm,
		Files: []FileStat{}, Commits: []UnpushedCommit{}, Loosened: []string{},
	}
	if all.Pushes {
		review.Target = all.Unpushed.To.String()
	}
	commits := slices.Clone(all.Unpushed.Commits)
	slices.Reverse(commits)
	changes, err := r.Tree.Repo.CommitChanges(ctx, git.IDs(commits), git.FindRenames)
	if err != nil {
		return review, err
	}
	redact := r.Tree.Redact
	for _, commit := range commits {
		review.Commits = append(review.Commits, UnpushedCommit{commit.ID, redact(commit.Subject())})
	}
	if changes = append(changes, all.Changes...); len(all.Changes) > 0 {
		text = cmp.Or(strings.TrimSpace(text), message.Imperative(all.Changes))
		review.Message, commits = redact(text), append(commits, git.Commit{Message: text})
	}
	l, err := r.Tree.Store.Read(ctx)
	if err != nil {
		return review, err
	}
	review.ScanReport, err = r.scanForPerson(ctx, changes, commits, byTurns(l))
	if err != nil {
		return review, err
	}
	for _, change := range changes {
		if change.New.Exists() && !filters.SecretName(change.Path) && r.Tree.Rules.Scope.AgentState(r.Tree.File(change.Path)) && !filters.Excluded(nil, change.Path) && !filters.Match("memories/", change.Path) {
			review.Findings = append(review.Findings, scan.Finding{
				Category: scan.SecretFile, Rule: string(hold.AgentState), Path: change.Path, Commit: string(change.Commit), Summary: "the agent's own state",
			})
		}
	}
	review.judge(nil)
	stats, err := r.Tree.Repo.Stat(ctx, all.Head.Commit, all.tree)
	if err != nil {
		return review, err
	}
	for _, stat := range stats {
		review.Files = append(review.Files, FileStat{ledger.Path(redact(stat.Path)), stat.Added, stat.Deleted, stat.Binary})
	}
	base := all.Head.Commit
	if n := len(all.Unpushed.Commits); n > 0 {
		base = all.Unpushed.Commits[n-1].Parent()
	}
	review.Loosened, err = r.allowlistChanges(ctx, base, all, review.Findings)
	return review, err
}

// byTurns tells the files and commits that turns wrote, since a turn must not allow its own secret with a comment.
func byTurns(l *ledger.Ledger) func(scan.Source) bool {
	commits := map[string]bool{}
	for _, commit := range l.Unpushed() {
		commits[string(commit.ID)] = true
	}
	return func(src scan.Source) bool {
		if src.Commit != "" {
			return commits[src.Commit]
		}
		return l.Claims[src.Path] != nil || l.Withheld[src.Path] != nil
	}
}
