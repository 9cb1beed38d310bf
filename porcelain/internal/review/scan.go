// Package review scans for a person: what is staged, a range of commits, or all that safe-push would publish.
package review

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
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

// Reviewer scans one worktree for a person.
type Reviewer struct {
	Tree     *worktree.Locked
	Screener *screen.Screener
	Planner  push.Planner
	Meter    report.Meter
	// Timeout is for asking the remote.
	Timeout time.Duration
}

// Scan looks for secrets and personal data in the changes that the options choose.
func (r *Reviewer) Scan(ctx context.Context, opts ScanOptions) (ScanReport, error) {
	changes, commits, err := r.changesToScan(ctx, opts)
	if err != nil {
		return ScanReport{}, err
	}
	found, err := r.scanForPerson(ctx, changes, commits, nil)
	found.judge(opts.FailOn)
	return found, err
}

func (r *Reviewer) changesToScan(ctx context.Context, opts ScanOptions) (changes []git.Change, commits []git.Commit, err error) {
	if opts.Range != "" {
		if commits, err = r.Tree.Repo.LogRevisions(ctx, opts.Range); err != nil {
			return nil, nil, phrase.Problemf("cannot read the range %s: %w", phrase.Quote(opts.Range), err).Hint("give two commits, as in --range origin/main..HEAD")
		}
		slices.Reverse(commits)
		changes, err = r.Tree.Repo.CommitChanges(ctx, git.IDs(commits), git.FindRenames)
		return changes, commits, err
	}
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, nil, err
	}
	staged, err := r.Tree.Repo.Staged(ctx, head.Commit, git.FindRenames)
	if err != nil || !opts.Worktree {
		return staged, nil, err
	}
	index, err := r.stageEverything(ctx)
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
func (r *Reviewer) stageEverything(ctx context.Context) (*git.Repo, error) {
	return r.stageWhere(ctx, func(string) bool { return true })
}

// stageWhere adds only the chosen files. It takes every deletion, since one may be the old name of such a file.
func (r *Reviewer) stageWhere(ctx context.Context, chosen func(path string) bool) (*git.Repo, error) {
	status, err := r.Tree.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	index, err := r.Tree.Repo.CopyIndex(r.Tree.PrivateIndex())
	if err != nil {
		return nil, err
	}
	gone := map[string]git.Entry{}
	var present []string
	for _, file := range status.Dirty {
		switch image, err := r.Tree.ReadFile(ctx, file.Path, ledger.Image{}, 0); {
		case err != nil:
			return nil, err
		case !image.Exists(), !file.Index.Exists() && file.Head.Exists() && slices.Contains(status.Ignored, file.Path):
			gone[file.Path] = git.Entry{}
		case !chosen(file.Path):
		case image.Mode != git.Gitlink || image.Digest != "":
			present = append(present, file.Path)
		}
	}
	if err := index.SetEntries(ctx, gone); err != nil {
		return nil, err
	}
	return index, index.Stage(ctx, present)
}

// scanForPerson scans changes and commit messages for a person, with the worktree's own allowlist and comments.
func (r *Reviewer) scanForPerson(ctx context.Context, changes []git.Change, commits []git.Commit, distrusted func(scan.Source) bool) (ScanReport, error) {
	found := ScanReport{PIIReview: []ledger.Path{}, Findings: []scan.Finding{}, Empty: len(changes)+len(commits) == 0}
	scanner, err := r.worktreePolicy(ctx, distrusted)
	if err != nil {
		return found, err
	}
	seen := map[scan.Finding]bool{}
	add := func(findings []scan.Finding) {
		for _, finding := range findings {
			if !seen[finding] {
				seen[finding], found.Findings = true, append(found.Findings, finding)
			}
		}
	}
	if err := r.Screener.Scan(ctx, scanner, changes, func(change screen.Scanned) { add(change.Findings) }); err != nil {
		return found, err
	}
	for _, commit := range commits {
		findings, err := scanner.Added(scan.Source{Commit: string(commit.ID)}, nil, strings.NewReader(commit.Message))
		if err != nil {
			return found, err
		}
		add(findings)
	}
	changed := worktree.ByPath(changes)
	for _, path := range changed.Paths() {
		found.ReadmeAudit = found.ReadmeAudit || filters.MatchAny([]string{"skills/", "knowledge/", "AGENTS.md"}, path)
		if changed[path].New.Exists() && filters.Match("memories/", path) {
			found.PIIReview = append(found.PIIReview, ledger.Path(r.Tree.Mask(path)))
		}
	}
	return found, nil
}

func (r *Reviewer) worktreePolicy(ctx context.Context, distrusted func(scan.Source) bool) (*scan.Scanner, error) {
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range screen.PolicyFiles {
		if files[name], err = worktree.ReadIfExists(r.Tree.File(name)); err != nil {
			return nil, err
		}
	}
	top, err := os.OpenRoot(r.Tree.Repo.Top)
	if err != nil {
		return nil, err
	}
	defer top.Close()
	options := r.Screener.Options(ctx, head.Commit, files, top.ReadFile)
	options.Comments, options.Distrusted = true, distrusted
	return scan.New(options)
}

func (r *ScanReport) judge(failOn []scan.Category) {
	r.Verdict = Clean
	if slices.ContainsFunc(r.Findings, func(f scan.Finding) bool {
		return !f.Allowed && (len(failOn) == 0 || slices.Contains(failOn, f.Category))
	}) {
		r.Verdict = Blocked
	}
}
