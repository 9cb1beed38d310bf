package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Operation names the merge, rebase or the like that is in progress, if any.
func (r *Repo) Operation(ctx context.Context) (string, error) {
	refsAreElsewhere := !r.hasRefFiles()
	// REBASE_HEAD is no sign: it can outlive its rebase.
	for _, marker := range []struct {
		file, operation string
		isRef           bool
	}{
		{"rebase-merge", "rebase", false}, {"rebase-apply", "rebase", false}, {"MERGE_HEAD", "merge", false},
		{"CHERRY_PICK_HEAD", "cherry-pick", true}, {"REVERT_HEAD", "revert", true},
		{"sequencer", "cherry-pick or revert", false}, {"BISECT_LOG", "bisect", false},
	} {
		if exists(filepath.Join(r.Dir, marker.file)) {
			return marker.operation, nil
		}
		if marker.isRef && refsAreElsewhere {
			if id, err := r.Resolve(ctx, marker.file); id != "" || err != nil {
				return marker.operation, err
			}
		}
	}
	return "", nil
}

// MergeHead returns the commit that an unfinished merge is taking in, or "".
func (r *Repo) MergeHead() ID { return ID(readLine(filepath.Join(r.Dir, "MERGE_HEAD"))) }

// Locks lists the lock files that would stop a commit on branch.
func (r *Repo) Locks(branch string) []string {
	locks := []string{
		filepath.Join(r.Dir, "index.lock"), filepath.Join(r.Dir, "HEAD.lock"),
		filepath.Join(r.commonDir, BranchRef(branch)+".lock"), filepath.Join(r.commonDir, "reftable/tables.list.lock"),
	}
	return slices.DeleteFunc(locks, func(lock string) bool { return !exists(lock) })
}

// ReturnsTo names the branch that a rebase or bisect in progress will go back to, if any.
func (r *Repo) ReturnsTo() string {
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name"} {
		if branch, ok := strings.CutPrefix(readLine(filepath.Join(r.Dir, file)), "refs/heads/"); ok {
			return branch
		}
	}
	return readLine(filepath.Join(r.Dir, "BISECT_START"))
}
