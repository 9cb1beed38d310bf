package ledger

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Checks is what is known of the command that must pass before a push. Only the holder of LockCheck writes it.
type Checks struct {
	versioned
	Epoch epoch `json:"epoch,omitzero"`

	// Command is a digest of the command line that all the rest is about.
	Command string `json:"command"`
	// Runs are the latest few, oldest first.
	Runs []CheckRun `json:"runs"`
}

// CheckRun is one run of the check.
type CheckRun struct {
	Commit  git.ID    `json:"commit"`
	Started time.Time `json:"started"`
	// Ended is zero while it runs, and if it was killed.
	Ended time.Time `json:"ended,omitzero"`
	// Work is a digest of the turns' uncommitted work at its start.
	Work string `json:"work"`
	// Failure has the words of a run that failed.
	Failure string `json:"failure,omitempty"`
	// Disturbed is true if a turn changed files meanwhile.
	Disturbed bool `json:"disturbed,omitempty"`
}

func (s *Store) checksFile() string { return filepath.Join(s.dir, "checks.json") }

// Checks reads the record. Without a readable one, the check merely runs again.
func (s *Store) Checks() Checks {
	var checks Checks
	if _, err := readJSON(s.checksFile(), &checks); err != nil {
		return Checks{}
	}
	checks.Epoch.follow(&checks, s.checksFile())
	return checks
}

// SaveChecks replaces the record.
func (s *Store) SaveChecks(checks Checks) error {
	checks.Version, checks.Epoch = formatVersion, currentEpoch()
	return writeJSON(s.checksFile(), &checks)
}

// LockCheck waits until no check runs in any worktree of the repository, whose common git directory is given.
func (s *Store) LockCheck(ctx context.Context, commonDir string) (unlock func(), err error) {
	unlockAll, err := lock(ctx, filepath.Join(commonDir, "hermes-git", "checks.lock"), true)
	if err != nil {
		return nil, err
	}
	unlockOwn, err := lock(ctx, s.checkingLock(), true)
	if err != nil {
		unlockAll()
		return nil, err
	}
	return func() { unlockOwn(); unlockAll() }, nil
}

func (s *Store) checkingLock() string { return filepath.Join(s.dir, "checking.lock") }

// Checking reports whether a live process holds LockCheck for this worktree.
func (s *Store) Checking() bool {
	unlock, err := lock(context.Background(), s.checkingLock(), false)
	if err == nil {
		unlock()
	}
	return errors.Is(err, ErrLocked)
}

func (s *Store) disturbedFile() string { return filepath.Join(s.dir, "check-disturbed") }

// DisturbCheck leaves word for the running check that a turn has changed files.
func (s *Store) DisturbCheck() error { return os.WriteFile(s.disturbedFile(), nil, 0o600) }

// TakeDisturbance reports whether DisturbCheck was called since the last time.
func (s *Store) TakeDisturbance() bool { return os.Remove(s.disturbedFile()) == nil }
