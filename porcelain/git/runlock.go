package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// WithRunLock returns a Repo whose changes can be waited for with WaitForRunningGit by whoever comes after a crash.
//
// Each has a witness: a locked file, whose name starts with the given one, that serves as git's stdout.
// The lock therefore lasts exactly as long as git does: hooks and their background jobs write to
// git's stderr, and never inherit it.
func (r *Repo) WithRunLock(file string) *Repo {
	witnessed := *r
	witnessed.witness = file
	return &witnessed
}

// WaitForRunningGit waits for the git processes that have outlived the hermes-git that started them.
func (r *Repo) WaitForRunningGit(ctx context.Context) error {
	dir, prefix := filepath.Split(r.witness)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if err == nil && strings.HasPrefix(entry.Name(), prefix) {
			err = awaitWitness(ctx, dir+entry.Name())
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func awaitWitness(ctx context.Context, name string) error {
	lock := flock.New(name, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_ = os.Remove(name)
	return nil
}

func createWitness(prefix string) (*os.File, error) {
	file, err := os.CreateTemp(filepath.Split(prefix))
	if err != nil {
		return nil, err
	}
	return file, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}
