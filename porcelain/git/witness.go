package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// Witnessed returns a Repo whose changes, made one at a time, can be waited for
// with AwaitOrphan by whoever comes after a crash.
//
// The witness is a locked file that serves as git's stdout. The lock therefore
// lasts exactly as long as git does: hooks and their background jobs write to
// git's stderr, and never inherit it.
func (r *Repo) Witnessed(file string) *Repo {
	witnessed := *r
	witnessed.witness = file
	return &witnessed
}

// AwaitOrphan waits for a git process that has outlived the hermes-git that started it.
func (r *Repo) AwaitOrphan(ctx context.Context) error {
	lock := flock.New(r.witness, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func createWitness(name string) (*os.File, error) {
	_ = os.Remove(name)
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	return file, syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
}
