package timeline

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Vault has one turn's copies of private files. It lies in the user's state
// folder, since a git directory gets copied into images and archives.
type Vault struct {
	blob.Dir
	lasts time.Duration
}

// expiry is the one file of a vault that is no copy. By that a vault expires even if its repository is deleted.
const expiry git.ID = "expires"

// vaultName differs between repositories, in which one turn may have the same id.
func (s *Store) vaultName(turn ledger.TurnID) string {
	return string(s.IDOf(turn)) + s.vaultSuffix(turn)
}

// vaultSuffix is the same in all worktrees of a repository.
func (s *Store) vaultSuffix(turn ledger.TurnID) string {
	return "-" + blob.Digest([]byte(s.realDir()+"\x00"+string(turn))).Short()
}

// Vault returns a turn's vault, which may not exist.
func (s *Store) Vault(origin Origin) Vault {
	// A turn may be open for a while before its age starts to count.
	const longTurn = 24 * time.Hour
	name := origin.Vault
	if name == "" {
		name = s.vaultName(origin.Turn.ID)
	}
	return Vault{blob.Dir(s.vaults.File(git.ID(name))), s.Limits.Age + longTurn}
}

// Replaced yields the private files that a turn has changed, each as it was before.
func (s *Store) Replaced(turn ledger.TurnID) iter.Seq2[string, []byte] {
	id, vault := s.IDOf(turn), s.Vault(Origin{Turn: ledger.Turn{ID: turn}})
	var files []File
	if vault.Has(expiry) {
		// The drafts come first, since one may be sealed meanwhile.
		for _, draft := range s.DraftsOf(id) {
			steps, _, _ := draft.Steps()
			for _, step := range steps {
				for _, edit := range step.Edits {
					files = append(files, File{Path: edit.Path, Before: edit.Before.Version})
				}
			}
		}
		if record, err := s.Read(id); err == nil {
			files = append(files, record.Files()...)
		}
	}
	return func(yield func(string, []byte) bool) {
		for _, file := range files {
			if content, kept := vault.Get(file.Before.Digest); kept && !yield(string(file.Path), content) {
				return
			}
		}
	}
}

// ReleaseVault deletes the copies that a turn has had no use for, unless sealing is still to do that.
// It also does so for the worktrees that the turn has removed, which will never hear of its end.
func (s *Store) ReleaseVault(turn ledger.TurnID) {
	names := s.vaults.Names()
	if len(names) == 0 {
		return
	}
	suffix := s.vaultSuffix(turn)
	for name := range names {
		prefix, isTurns := strings.CutSuffix(string(name), suffix)
		if id := ID(prefix); isTurns && !s.isElsewhere(turn, id) && len(s.DraftsOf(id)) == 0 {
			var needed *Changes
			if record, err := s.Read(id); err == nil {
				needed = record.Changes
			}
			s.Vault(Origin{Vault: string(name)}).Prune(needed)
		}
	}
}

// isElsewhere reports whether an id is that of a turn in another worktree that is still there.
func (s *Store) isElsewhere(turn ledger.TurnID, id ID) bool {
	if id == s.IDOf(turn) {
		return false
	}
	return id == idIn(".", turn) || slices.ContainsFunc(s.repo.OtherWorktrees(), func(other *git.Repo) bool { return id == IDOf(other, turn) })
}

// Keep stores a content under its digest, and returns how many bytes that took.
func (v Vault) Keep(name git.ID, content []byte) (added int64, err error) {
	if !v.Has(expiry) {
		if err := v.Put(expiry, strconv.AppendInt(nil, time.Now().Add(v.lasts).Unix(), 10)); err != nil {
			return 0, err
		}
	}
	return v.Dir.Keep(name, content)
}

// Prune deletes the copies that some changes do not need, which may be all.
func (v Vault) Prune(changes *Changes) {
	needed := map[git.ID]bool{}
	for _, name := range changes.copies(true) {
		needed[name], needed[expiry] = true, true
	}
	if len(needed) == 0 {
		_ = os.RemoveAll(string(v.Dir))
		return
	}
	for name := range v.Names() {
		if !needed[name] {
			v.Remove(name)
		}
	}
}

// expireVaults deletes the overdue vaults of all repositories.
func (s *Store) expireVaults() {
	for name := range s.vaults.Names() {
		dir := s.vaults.File(name)
		data, _ := os.ReadFile(filepath.Join(dir, string(expiry)))
		if seconds, err := strconv.ParseInt(string(data), 10, 64); err == nil && time.Now().Unix() > seconds {
			_ = os.RemoveAll(dir)
		}
	}
}
