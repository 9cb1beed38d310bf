package porcelain

import (
	"context"
	"errors"
	"os"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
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

// Allow takes a person's word that the present findings in some files are false. It adds the narrowest
// lines to the allowlist, and publishes them with the held work. The names are relative to the caller's directory.
func (e *Engine) Allow(ctx context.Context, c Caller, names []string) (Result, error) {
	return e.byHand(ctx, c, func(w *worktreeJob) error {
		if !w.opts.Commit {
			return errCommitsOff
		}
		paths, err := w.tree.AllNamed(ctx, w.session.Dir, names)
		if err != nil {
			return err
		}
		d := Decision{Command: "allow " + phrase.PathArguments(paths), Effect: "take the findings in " + phrase.List(paths) + " for false alarms, and publish them"}
		if err := w.decideOn(ctx, w.caller("allow"), d, paths); err != nil {
			return err
		}
		// Work that a person has edited since is theirs, and does not go along.
		if _, _, err := w.tracker().DropStaleClaims(ctx); err != nil {
			return err
		}
		var allowance review.Allowance
		err = w.inQuarantine(func(w *lockedJob) (err error) {
			allowance, err = w.reviewer().Allowance(ctx, paths)
			return err
		})
		if err != nil {
			return err
		}
		if len(allowance.Lines)+len(allowance.Held) == 0 {
			return noteNothingToAllow(w, paths)
		}
		if err := errors.Join(w.session.Introduce(ctx), w.state.AddWorktree(w.tree.Repo.Top)); err != nil {
			return err
		}
		turn, err := w.tracker().ClaimAllowed(ctx, allowance.Lines, allowance.Held)
		if err != nil {
			return err
		}
		if len(allowance.Lines) > 0 {
			w.reporter.Note(report.Noticef("added to %s: %s", filters.AllowlistFile, phrase.List(allowance.Lines)))
		}
		return w.publish(ctx, publishing{only: turn})
	})
}

func noteNothingToAllow(w *worktreeJob, paths []string) error {
	for _, path := range paths {
		if _, err := os.Lstat(w.tree.File(path)); err != nil {
			return phrase.Problemf("%s does not exist", phrase.Quote(path)).Hint(w.reporter.Hints.Command("status") + " lists what is held")
		}
	}
	w.reporter.Note(report.Noticef("nothing to allow: the unpublished changes to %s have no finding", phrase.List(paths)))
	return nil
}
