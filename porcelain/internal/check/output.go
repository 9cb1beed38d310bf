package check

import (
	"cmp"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const mayBeTheChecks = hold.ChangedDuringCheck

// A file's times come from a clock that lags ours by up to one tick.
const clockTick = 20 * time.Millisecond

// Change is what is known of a file that changed during an agent's command.
type Change struct {
	claims.Edit
	// Named is true if the command line has its path.
	Named, Tracked bool
}

// author is who made a Change.
type author int

const (
	theCommand author = iota
	theCheck
	either
)

// Overlap is the check's runs during one command.
type Overlap struct {
	checks ledger.Checks
}

// During finds the runs that have overlapped with a command, which started at a time. It reports false if there are none.
func During(store *ledger.Store, started time.Time) (Overlap, bool) {
	checks := store.Checks()
	checks.Runs = slices.DeleteFunc(checks.Runs, func(run ledger.CheckRun) bool {
		if run.Ended.IsZero() {
			return !store.Checking()
		}
		return run.Ended.Before(started)
	})
	return Overlap{checks}, len(checks.Runs) > 0
}

// Sift returns the edit without a claim on the check's output: it reports false for what
// the check is known to write, and marks as mixed what the check may have written.
func (o Overlap) Sift(change Change) (claims.Edit, bool) {
	who := o.authorOf(change)
	if who == either {
		change.Mixed = cmp.Or(change.Mixed, mayBeTheChecks)
	}
	return change.Edit, who != theCheck
}

func (o Overlap) authorOf(change Change) author {
	changed := time.Unix(0, change.After.Stamp.Changed)
	whileChecking := !change.After.Exists() || slices.ContainsFunc(o.checks.Runs, func(run ledger.CheckRun) bool {
		return changed.After(run.Started.Add(-clockTick)) && (run.Ended.IsZero() || changed.Before(run.Ended))
	})
	switch {
	case !whileChecking, change.Named:
		return theCommand
	case o.checks.Writes[change.Path]:
		return theCheck
	case o.checks.Watched && (change.Tracked || len(o.checks.Writes) == 0):
		// A check that leaves new files may name them anew each time, but the tracked files that it rewrites stay the same.
		return theCommand
	}
	return either
}
