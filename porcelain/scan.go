package porcelain

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ScanOptions say what Scan reads. By default that is the staged changes.
type ScanOptions struct {
	// Worktree reads everything uncommitted.
	Worktree bool
	// Range reads each commit of a revision range, such as "main..HEAD".
	Range string
	// IndexFile is the index to read in place of the real one, as a git hook is told to.
	IndexFile string
	// FailOn limits the categories that block. Empty means all.
	FailOn []scan.Category
}

// Verdict says whether a change may be published.
type Verdict string

// The verdicts.
const (
	Clean   Verdict = "CLEAN"
	Blocked Verdict = "BLOCKED"
)

// ScanReport is what a scan found.
type ScanReport struct {
	Verdict Verdict `json:"verdict"`
	// ReadmeAudit is true if the change touches what a README describes to agents.
	ReadmeAudit bool `json:"readme_audit"`
	// PIIReview lists changed memory files, for a reader to check.
	PIIReview []ledger.Path  `json:"pii_review"`
	Findings  []scan.Finding `json:"findings"`
	// Empty is true if there was no change to read.
	Empty bool `json:"-"`
}

// Scan looks for secrets and personal data in added lines and new file names.
// It works in any repository, and changes nothing.
func (e *Engine) Scan(ctx context.Context, dir string, opts ScanOptions) (ScanReport, error) {
	repo, err := e.discover(dir)
	if err != nil {
		return ScanReport{}, err
	}
	if opts.IndexFile != "" {
		repo = repo.UsingIndex(opts.IndexFile)
	}
	w := e.newJob(dir).in(repo)
	var report ScanReport
	w.reporter.Show(Progress{Doing: "listing the changes"})
	defer w.reporter.Show(Progress{})
	err = w.inQuarantine(func() error {
		changes, commits, err := w.changesToScan(ctx, opts)
		if err == nil {
			report, err = w.review(ctx, changes, commits)
		}
		return err
	})
	report.judge(opts.FailOn)
	return report, err
}

func (w *site) changesToScan(ctx context.Context, opts ScanOptions) (changes []git.Change, commits []git.Commit, err error) {
	if opts.Range != "" {
		if commits, err = w.tree.Repo.LogRevisions(ctx, opts.Range); err != nil {
			return nil, nil, phrase.Problemf("cannot read the range %s: %w", phrase.Show(opts.Range), err).Hint("give two commits, as in --range origin/main..HEAD")
		}
		slices.Reverse(commits)
		changes, err = w.tree.Repo.CommitChanges(ctx, git.IDs(commits), git.FindRenames)
		return changes, commits, err
	}
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return nil, nil, err
	}
	staged, err := w.tree.Repo.Staged(ctx, head.Commit, git.FindRenames)
	if err != nil || !opts.Worktree {
		return staged, nil, err
	}
	index, err := w.stageEverything(ctx)
	if err != nil {
		return nil, nil, err
	}
	if changes, err = index.Staged(ctx, head.Commit, git.FindRenames); err != nil {
		return nil, nil, err
	}
	// A secret that is staged and then edited away is still uncommitted.
	inWorktree := worktree.ByPath(changes)
	return append(changes, slices.DeleteFunc(staged, func(c git.Change) bool { return c.New == inWorktree[c.Path].New })...), nil, nil
}

// stageEverything does to a private index what `git add -A` would do to the real one.
func (w *site) stageEverything(ctx context.Context) (*git.Repo, error) {
	status, err := w.tree.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	index, err := w.tree.Repo.CopyIndex(w.locked.PrivateIndex())
	if err != nil {
		return nil, err
	}
	gone := map[string]git.Entry{}
	var present []string
	for _, file := range status.Dirty {
		switch image, err := w.tree.ReadFile(ctx, file.Path, ledger.Image{}, 0); {
		case err != nil:
			return nil, err
		case !image.Exists(), !file.Index.Exists() && file.Head.Exists() && slices.Contains(status.Ignored, file.Path):
			gone[file.Path] = git.Entry{}
		case image.Mode != git.Gitlink || image.Digest != "":
			present = append(present, file.Path)
		}
	}
	if err := index.SetEntries(ctx, gone); err != nil {
		return nil, err
	}
	return index, index.Stage(ctx, present)
}

// review scans changes and commit messages for a person, with the worktree's own allowlist and comments.
func (w *site) review(ctx context.Context, changes []git.Change, commits []git.Commit) (ScanReport, error) {
	report := ScanReport{PIIReview: []ledger.Path{}, Findings: []scan.Finding{}, Empty: len(changes)+len(commits) == 0}
	allowlist, allowlistErr := worktree.ReadIfExists(w.tree.File(filters.AllowlistFile))
	rules, rulesErr := worktree.ReadIfExists(w.tree.File(filters.GitleaksFile))
	if err := errors.Join(allowlistErr, rulesErr); err != nil {
		return report, err
	}
	scanner, err := scan.New(scan.Options{Allowlist: allowlist, Gitleaks: rules, Comments: true, Username: w.opts.Username})
	if err != nil {
		return report, err
	}
	seen := map[scan.Finding]bool{}
	add := func(findings []scan.Finding) {
		for _, finding := range findings {
			if !seen[finding] {
				seen[finding], report.Findings = true, append(report.Findings, finding)
			}
		}
	}
	if err := w.screener.Scan(ctx, scanner, changes, func(_ git.Change, _ int64, findings []scan.Finding) { add(findings) }); err != nil {
		return report, err
	}
	for _, commit := range commits {
		findings, err := scanner.Added(scan.Source{Commit: string(commit.ID)}, nil, strings.NewReader(commit.Message))
		if err != nil {
			return report, err
		}
		add(findings)
	}
	changed := worktree.ByPath(changes)
	for _, path := range changed.Paths() {
		report.ReadmeAudit = report.ReadmeAudit || filters.MatchAny([]string{"skills/", "knowledge/", "AGENTS.md"}, path)
		if changed[path].New.Exists() && filters.Match("memories/", path) {
			report.PIIReview = append(report.PIIReview, ledger.Path(path))
		}
	}
	return report, nil
}

func (r *ScanReport) judge(failOn []scan.Category) {
	r.Verdict = Clean
	if slices.ContainsFunc(r.Findings, func(f scan.Finding) bool {
		return !f.Allowed && (len(failOn) == 0 || slices.Contains(failOn, f.Category))
	}) {
		r.Verdict = Blocked
	}
}
