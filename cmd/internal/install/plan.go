package install

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

const (
	lockTimeout = 10 * time.Second
	lockRetry   = 20 * time.Millisecond
)

// A Plan is a set of changes to files. Making one writes nothing.
type Plan struct {
	changes []change
	lock    string // the file that the host's own writers lock, if any
}

type change struct {
	old    file
	text   string
	remove bool
	cache  string // a folder made from the file, which goes with it
}

// Files returns the paths that Apply would change.
func (p *Plan) Files() []string {
	var paths []string
	for _, c := range p.changes {
		paths = append(paths, c.old.path)
	}
	return paths
}

// Removes reports whether Apply would delete one of the Files, and not write it.
func (p *Plan) Removes(path string) bool {
	return slices.ContainsFunc(p.changes, func(c change) bool { return c.remove && c.old.path == path })
}

// Apply makes the changes. It changes nothing if a file is no longer as the
// plan found it, or if one of the new files cannot be written.
func (p *Plan) Apply() error {
	if len(p.changes) == 0 {
		return nil
	}
	staged := make([]*renameio.PendingFile, len(p.changes))
	for i, c := range p.changes {
		if c.remove {
			continue
		}
		pending, err := stage(c.old.path, c.text)
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", c.old.path, err)
		}
		defer func() { _ = pending.Cleanup() }()
		staged[i] = pending
	}
	if p.lock != "" {
		lock := flock.New(p.lock)
		defer lock.Close()
		ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
		defer cancel()
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return fmt.Errorf("cannot lock %s: %w", p.lock, err)
		}
	}
	for _, c := range p.changes {
		if now, err := readFile(c.old.path); err != nil {
			return err
		} else if now != c.old {
			return fmt.Errorf("%s changed in the meantime, so nothing was written; run the command again", c.old.path)
		}
	}
	for i, c := range p.changes {
		if err := c.finish(staged[i]); err != nil {
			return fmt.Errorf("cannot write %s: %w", c.old.path, err)
		}
	}
	return nil
}

func (c change) finish(staged *renameio.PendingFile) error {
	if !c.remove {
		return staged.CloseAtomicallyReplace()
	}
	if err := os.Remove(c.old.path); err != nil {
		return err
	}
	if err := os.RemoveAll(c.cache); err != nil {
		return err
	}
	// A folder of our own goes only if it is empty, and never if it is the user's symlink.
	dir := filepath.Dir(c.old.path)
	if info, err := os.Lstat(dir); err == nil && info.IsDir() && info.Name() == program {
		_ = os.Remove(dir)
	}
	return nil
}
