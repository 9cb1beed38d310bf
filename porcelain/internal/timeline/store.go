package timeline

import (
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Limits say how much is kept. An Age of zero keeps nothing.
type Limits struct {
	Age   time.Duration
	Bytes int64
}

// Store is a repository's timeline, as one of its worktrees sees it.
type Store struct {
	Limits Limits
	// Archive has the contents of all sealed records.
	Archive blob.Dir
	// Backups has the worktree's uncommitted files, in case the next command destroys one.
	Backups blob.Dir
	// Refused has an empty file for each content that was found to be a copy of a secret.
	Refused blob.Dir
	repo    *git.Repo
	dir     string
	vaults  blob.Dir
	// realDir is the common git directory, as every worktree spells it.
	realDir func() string
}

// New returns a worktree's Store. It keeps private copies in the folder vaults, and touches nothing yet.
func New(repo *git.Repo, limits Limits, vaults string) *Store {
	dir := filepath.Join(repo.CommonDir(), "hermes-git", "timeline")
	return &Store{
		Limits: limits, repo: repo, dir: dir, vaults: blob.Dir(vaults), realDir: sync.OnceValue(func() string { return filters.RealPath(repo.CommonDir()) }), Archive: blob.Dir(filepath.Join(dir, "contents")), Refused: blob.Dir(filepath.Join(dir, "refused")),
		Backups: blob.Dir(filepath.Join(repo.Dir, "hermes-git", "standby")),
	}
}

// Off reports whether nothing is to be kept.
func (s *Store) Off() bool { return s.Limits.Age <= 0 }

// Dir is the same for all worktrees of a repository.
func (s *Store) Dir() string { return s.dir }

// Expired reports whether a turn that ended at some time is past the age limit.
func (s *Store) Expired(ended time.Time) bool { return s.Off() || time.Since(ended) > s.Limits.Age }

// Origin describes a turn in this worktree.
func (s *Store) Origin(turn ledger.Turn, branch string) *Origin {
	turn.Message = ""
	return &Origin{Turn: turn, Top: ledger.Path(s.repo.Top), Branch: ledger.Path(branch), GitDir: gitDirOf(s.repo), Vault: s.vaultName(turn.ID)}
}

func gitDirOf(repo *git.Repo) ledger.Path {
	dir, _ := filepath.Rel(repo.CommonDir(), repo.Dir)
	return ledger.Path(dir)
}

// IDOf returns the id of a turn's record for this worktree. One turn may work in several.
func (s *Store) IDOf(turn ledger.TurnID) ID { return IDOf(s.repo, turn) }

// IDOf is Store.IDOf for any worktree. The id has letters past f, so that it is not taken for a commit's.
func IDOf(repo *git.Repo, turn ledger.TurnID) ID { return idIn(gitDirOf(repo), turn) }

func idIn(gitDir ledger.Path, turn ledger.TurnID) ID {
	sum := sha256.Sum256([]byte(string(gitDir) + "\x00" + string(turn)))
	return ID(strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5])))
}

// IsHere reports whether a turn was made in this worktree.
func (s *Store) IsHere(origin Origin) bool { return origin.GitDir == gitDirOf(s.repo) }

// GitDirOf returns the git directory of a turn's worktree, and whether that worktree is still there.
func (s *Store) GitDirOf(origin Origin) (dir string, alive bool) {
	dir = filepath.Join(s.repo.CommonDir(), string(origin.GitDir))
	return dir, s.IsHere(origin) || origin.GitDir == "." || git.HasWorktree(dir)
}

const recordSuffix = ".jsonl"

func (s *Store) records() blob.Dir { return blob.Dir(filepath.Join(s.dir, "turns")) }

func (s *Store) recordFile(id ID) string { return s.records().File(git.ID(id + recordSuffix)) }

// Begin starts a record with its first fact, or adds the fact if the record exists.
func (s *Store) Begin(id ID, fact Fact) error {
	fact.Version, fact.Rank = formatVersion, s.NextRank()
	file := s.recordFile(id)
	if err := s.records().Write(func() error { return appendLine(file, os.O_CREATE, fact) }); err != nil {
		return err
	}
	return s.markWaiting(id, fact)
}

// Add adds a fact to a record. A turn that has no record has changed nothing or has expired, and gets none.
func (s *Store) Add(id ID, fact Fact) error {
	fact.Version = formatVersion
	if err := appendLine(s.recordFile(id), 0, fact); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return s.markWaiting(id, fact)
}

// markWaiting keeps a list of the turns with uncommitted work, so that status need not read every record.
func (s *Store) markWaiting(id ID, fact Fact) error {
	switch {
	case fact.Heir != "":
	case fact.Waiting != nil && len(*fact.Waiting) == 0:
		s.waiting().Remove(git.ID(id))
	case (fact.Waiting != nil || fact.Began != nil) && !s.waiting().Has(git.ID(id)):
		return s.waiting().Put(git.ID(id), nil)
	}
	return nil
}

func (s *Store) waiting() blob.Dir { return blob.Dir(filepath.Join(s.dir, "waiting")) }

// Waiting lists the turns that may have uncommitted work.
func (s *Store) Waiting() []ID { return idsIn(s.waiting(), "") }

// Read returns a record. It fails with fs.ErrNotExist if there is none.
func (s *Store) Read(id ID) (*Record, error) {
	facts, whole, err := readLines[Fact](s.recordFile(id))
	if err != nil {
		return nil, err
	}
	record := &Record{ID: id}
	for _, fact := range facts {
		record.learn(fact)
	}
	if record.GitDir == "" || !whole && record.Changes == nil && len(s.DraftsOf(id)) == 0 {
		return nil, fmt.Errorf("the record of turn %s is %w", id, ErrDamaged)
	}
	return record, nil
}

// Remove deletes a record with its vault. What it has in the archive stays until Trim.
func (s *Store) Remove(id ID) {
	if record, err := s.Read(id); err == nil {
		s.Vault(record.Origin).Prune(nil)
	}
	_ = os.Remove(s.recordFile(id))
	s.waiting().Remove(git.ID(id))
}

// IDs lists all records, in no order.
func (s *Store) IDs() []ID { return idsIn(s.records(), recordSuffix) }

func idsIn(dir blob.Dir, suffix string) (ids []ID) {
	for name := range dir.Names() {
		if id, ok := strings.CutSuffix(string(name), suffix); ok {
			ids = append(ids, ID(id))
		}
	}
	return ids
}

// Lock is held while contents enter or leave the archive. No tool call takes it.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	held := flock.New(filepath.Join(s.dir, "lock"), flock.SetPermissions(0o600))
	err = blob.Dir(s.dir).Write(func() error { _, err := held.TryLockContext(ctx, 5*time.Millisecond); return err })
	return func() { _ = held.Close() }, err
}

// Worktrees returns the tops of all worktrees that have a record.
func (s *Store) Worktrees() map[ledger.Path]bool {
	tops := map[ledger.Path]bool{}
	for _, id := range s.IDs() {
		if record, err := s.Read(id); err == nil {
			tops[record.Top] = true
		}
	}
	return tops
}
