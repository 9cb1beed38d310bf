package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/review"
)

// Scan looks for secrets and personal data in added lines and new file names.
// It works in any repository, and changes nothing.
func (e *Engine) Scan(ctx context.Context, dir string, opts ScanOptions) (found ScanReport, err error) {
	repo, err := e.discover(dir)
	if err != nil {
		return found, err
	}
	if opts.IndexFile != "" {
		repo = repo.UsingIndex(opts.IndexFile)
	}
	w := e.newJob(dir).in(repo)
	w.reporter.Show(Progress{Doing: "listing the changes"})
	defer w.reporter.Show(Progress{})
	err = w.inQuarantine(func(w *lockedJob) error {
		found, err = w.reviewer().Scan(ctx, opts)
		return err
	})
	return found, err
}

// ScanOptions say what Scan reads: by default the staged changes, or everything uncommitted in the Worktree, or each
// commit of a Range. IndexFile is read in place of the real index, and FailOn limits the categories that block.
type ScanOptions = review.ScanOptions

// ScanReport is what a scan found: the Findings and the Verdict, whether a ReadmeAudit
// is due, the memory files for a PIIReview, and whether the change was Empty.
type ScanReport = review.ScanReport

// The verdicts.
const (
	Clean   = review.Clean
	Blocked = review.Blocked
)
