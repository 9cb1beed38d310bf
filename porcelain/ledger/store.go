package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

// Store is a worktree's ledger on disk, with its before-images and snapshots.
type Store struct {
	dir string
	// OnDamage is told when a damaged ledger has been set aside.
	OnDamage func(aside string)
	// OnChange, if set, sees each change just before it is written. It must alter neither ledger, and start no process.
	OnChange func(before, after *Ledger)

	rehearsing bool
	rehearsed  []byte
	last       atomic.Pointer[decoded]
}

// decoded spares a turn end, which reads the ledger a dozen times, decoding what has not changed.
type decoded struct {
	data   []byte
	ledger *Ledger
}

// NewStore returns the store in a worktree's own git directory. It creates nothing yet.
func NewStore(gitDir string) *Store {
	return &Store{dir: filepath.Join(gitDir, "hermes-git"), OnDamage: func(string) {}}
}

// Rehearse keeps all later updates in memory.
func (s *Store) Rehearse() { s.rehearsing = true }

// Rehearsing reports whether updates stay in memory.
func (s *Store) Rehearsing() bool { return s.rehearsing }

func (s *Store) file() string { return filepath.Join(s.dir, "ledger.json") }

// Exists reports whether anything was ever recorded.
func (s *Store) Exists() bool {
	_, err := os.Stat(s.file())
	return err == nil
}

// Read returns the ledger as it is now.
func (s *Store) Read(ctx context.Context) (*Ledger, error) {
	l, _, err := s.load()
	if errors.Is(err, errDamaged) {
		return s.Update(ctx, func(*Ledger) error { return nil })
	}
	return l, err
}

// Update changes the ledger under its lock, and returns the result. Every tool
// call waits for that lock, so change must not start a process.
func (s *Store) Update(ctx context.Context, change func(*Ledger) error) (*Ledger, error) {
	if !s.rehearsing {
		unlock, err := lock(ctx, filepath.Join(s.dir, "ledger.lock"), true)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	l, before, err := s.load()
	if errors.Is(err, errDamaged) {
		l, err = s.startAfresh()
	}
	if err != nil {
		return nil, err
	}
	if err := change(l); err != nil {
		return nil, err
	}
	l.Version = formatVersion
	l.tidy(time.Now())
	after, err := json.Marshal(l)
	if last := s.last.Load(); s.OnChange != nil && last != nil && bytes.Equal(last.data, before) && !bytes.Equal(before, after) {
		s.OnChange(last.ledger, l)
	}
	switch {
	case err != nil || bytes.Equal(before, after):
		return l, err
	case s.rehearsing:
		s.rehearsed = after
	case l.Intent != nil:
		err = atomicfile.WriteDurably(s.file(), after)
	default:
		err = atomicfile.Write(s.file(), after)
	}
	s.last.Store(&decoded{after, l.clone()})
	return l, err
}

func (s *Store) load() (l *Ledger, data []byte, err error) {
	if data = s.rehearsed; data == nil {
		data, err = os.ReadFile(s.file())
	}
	l = &Ledger{}
	switch last := s.last.Load(); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, nil, err
	case last != nil && bytes.Equal(data, last.data):
		l = last.ledger.clone()
	default:
		if err := decode(s.file(), data, l); err != nil {
			return nil, nil, err
		}
		if err := l.validate(); err != nil {
			return nil, nil, fmt.Errorf("%s is %w: %w", s.file(), errDamaged, err)
		}
		s.last.Store(&decoded{data, l.clone()})
	}
	l.allocate()
	return l, data, nil
}

func (s *Store) startAfresh() (*Ledger, error) {
	aside := s.file()
	if !s.rehearsing {
		var err error
		if aside, err = setAside(aside); err != nil {
			return nil, err
		}
		s.OnDamage(aside)
	}
	l := &Ledger{SetAside: Path(aside)}
	l.allocate()
	return l, nil
}

// LockRepository takes the lock that is held while commits are made, moved or pushed.
func (s *Store) LockRepository(ctx context.Context, wait bool) (unlock func(), err error) {
	return lock(ctx, filepath.Join(s.dir, "repository.lock"), wait)
}

// LockPull lines pulls up, so that a read waits for another session's pull but not for its push.
func (s *Store) LockPull(ctx context.Context) (unlock func(), err error) {
	return lock(ctx, filepath.Join(s.dir, "pull.lock"), true)
}

// Witness is the file by which a git process that outlives a crash can be found.
func (s *Store) Witness() string { return filepath.Join(s.dir, "running") }

// StatusCache is the file for git.Repo.CachedStatus.
func (s *Store) StatusCache() string { return filepath.Join(s.dir, "status.json") }

// Scratch is a directory for the holder of the repository lock alone.
func (s *Store) Scratch() string { return filepath.Join(s.dir, "scratch") }
