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
	"slices"
	"sync"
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

	dryRun   bool
	inMemory *Ledger
	narrowed bool
	// last and shards spare a turn end, which reads the ledger dozens of times, decoding what has not changed.
	last   atomic.Pointer[decoded]
	shards sync.Map
}

// NewStore returns the store in a worktree's own git directory. It creates nothing yet.
func NewStore(gitDir string) *Store {
	return &Store{dir: filepath.Join(gitDir, "hermes-git"), OnDamage: func(string) {}}
}

// Peek reads the ledger of another worktree, and changes nothing there.
func Peek(ctx context.Context, gitDir string) (*Ledger, error) {
	store := NewStore(gitDir)
	store.DryRun()
	return store.Read(ctx)
}

// DryRun keeps all later updates in memory.
func (s *Store) DryRun() { s.dryRun = true }

// IsDryRun reports whether updates stay in memory.
func (s *Store) IsDryRun() bool { return s.dryRun }

func (s *Store) file() string { return filepath.Join(s.dir, "ledger.json") }

// Exists reports whether anything was ever recorded.
func (s *Store) Exists() bool {
	_, err := os.Stat(s.file())
	return err == nil
}

// Narrow leaves oversized files out of all later reads and updates that name no View.
func (s *Store) Narrow() { s.narrowed = true }

// Widen undoes Narrow.
func (s *Store) Widen() { s.narrowed = false }

// DefaultView is what Read and Update give.
func (s *Store) DefaultView() View { return View{Active: true, Oversized: !s.narrowed} }

// Read returns the ledger as it is now.
func (s *Store) Read(ctx context.Context) (*Ledger, error) { return s.ReadView(ctx, s.DefaultView()) }

// ReadView is Read for a caller that needs only some of the files.
func (s *Store) ReadView(ctx context.Context, view View) (*Ledger, error) {
	l, _, err := s.load(view)
	if errors.Is(err, errDamaged) {
		return s.UpdateView(ctx, view, func(*Ledger) error { return nil })
	}
	return l, err
}

// Update changes the ledger under its lock, and returns the result. Every tool
// call waits for that lock, so change must not start a process.
func (s *Store) Update(ctx context.Context, change func(*Ledger) error) (*Ledger, error) {
	return s.UpdateView(ctx, s.DefaultView(), change)
}

// UpdateView is Update for a change that needs only some of the files.
func (s *Store) UpdateView(ctx context.Context, view View, change func(*Ledger) error) (*Ledger, error) {
	if !s.dryRun {
		unlock, err := lock(ctx, filepath.Join(s.dir, "ledger.lock"), true)
		if err != nil {
			return nil, err
		}
		defer unlock()
	}
	l, before, err := s.load(view)
	if errors.Is(err, errDamaged) {
		l, err = s.startAfresh()
	}
	if err != nil {
		return nil, err
	}
	missed := l.missed
	l.missed = nil
	var unchanged *Ledger
	if s.OnChange != nil {
		unchanged = l.clone()
	}
	if err := change(l); err != nil {
		return nil, err
	}
	l.Version = ledgerVersion
	if l.tidy(time.Now()); s.OnChange != nil {
		s.OnChange(unchanged, l)
	}
	if s.dryRun {
		s.inMemory = l.clone()
		return l, nil
	}
	if err := s.save(l, before); err != nil {
		return l, err
	}
	for _, mark := range missed {
		_ = os.Remove(mark)
	}
	return l, nil
}

// root is the form of ledger.json.
type root struct {
	Ledger
	Active    tier `json:"active,omitzero"`
	Oversized tier `json:"shelved,omitzero"`
}

func (*Ledger) newest() int { return ledgerVersion }

// decoded is ledger.json alone, as bytes and as a Ledger.
type decoded struct {
	data   []byte
	ledger *Ledger
}

func (s *Store) save(l *Ledger, before []byte) error {
	write := atomicfile.Write
	if l.Intent != nil {
		write = atomicfile.WriteDurably
	}
	oldShards := slices.Concat(l.active.Shards, l.oversized.Shards)
	inline, err := s.saveShards(l, write)
	if err != nil {
		return err
	}
	alone := *l
	alone.Claims, alone.Withheld, alone.active.read, alone.oversized.read = inline.Claims, inline.Withheld, nil, nil
	after, err := json.Marshal(root{alone, alone.active, alone.oversized})
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	if err := write(s.file(), after); err != nil {
		return err
	}
	s.last.Store(&decoded{after, alone.clone()})
	s.removeReplaced(oldShards, l)
	return nil
}

func (s *Store) load(view View) (l *Ledger, data []byte, err error) {
	if s.inMemory != nil {
		return s.inMemory.clone(), nil, nil
	}
	if s.dryRun {
		view = View{Active: true, Oversized: true}
	}
	// A reader without the lock may find a shard gone that ledger.json named a moment ago.
	for previous := []byte(nil); ; previous = data {
		if l, data, err = s.loadRoot(); err != nil {
			return nil, nil, err
		}
		if err = s.includeView(l, view); !errors.Is(err, fs.ErrNotExist) || bytes.Equal(previous, data) {
			break
		}
	}
	if err == nil {
		err = l.validate()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s is %w: %w", s.file(), errDamaged, err)
	}
	s.takeInMissed(l)
	return l, data, nil
}

func (s *Store) loadRoot() (l *Ledger, data []byte, err error) {
	data, err = os.ReadFile(s.file())
	l = &Ledger{}
	switch last := s.last.Load(); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, nil, err
	case last != nil && bytes.Equal(data, last.data):
		l = last.ledger.clone()
	default:
		var stored root
		if err := decode(s.file(), data, &stored); err != nil {
			return nil, nil, err
		}
		l, stored.active, stored.oversized = &stored.Ledger, stored.Active, stored.Oversized
		if err := l.validate(); err != nil {
			return nil, nil, fmt.Errorf("%s is %w: %w", s.file(), errDamaged, err)
		}
		s.last.Store(&decoded{data, l.clone()})
	}
	l.allocate()
	l.Epoch.follow(l, s.file())
	return l, data, nil
}

func (s *Store) startAfresh() (*Ledger, error) {
	aside := s.file()
	if !s.dryRun {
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

// RunLock starts the names of the files by which git processes that outlive a crash can be found.
func (s *Store) RunLock() string { return filepath.Join(s.dir, "running") }

// StatusCache is the file for git.Repo.CachedStatus. A dry run writes nothing, and so has none.
func (s *Store) StatusCache() string {
	if s.dryRun {
		return ""
	}
	return filepath.Join(s.dir, "status.json")
}

// Scratch is a directory for the holder of the repository lock alone.
func (s *Store) Scratch() string { return filepath.Join(s.dir, "scratch") }
