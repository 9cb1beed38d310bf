package git

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"
)

func TestEveryOverlappingChangeIsAwaited(t *testing.T) {
	for ended := range 2 {
		repo := (&Repo{}).WithRunLock(filepath.Join(t.TempDir(), "running"))
		var changes [2]*stdio
		for i := range changes {
			var err error
			if changes[i], err = openStdio(nil, repo.witness); err != nil {
				t.Fatal(err)
			}
		}
		changes[ended].close()
		brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if err := repo.WaitForRunningGit(brief); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("with change %d still running: got %v", 1-ended, err)
		}
		cancel()

		// A crash leaves the file, but not the lock.
		_ = changes[1-ended].out.Close()
		err := repo.WaitForRunningGit(t.Context())
		if left, _ := filepath.Glob(repo.witness + "*"); err != nil || len(left) > 0 {
			t.Errorf("with none running: got %v, and %q left", err, left)
		}
	}
}
