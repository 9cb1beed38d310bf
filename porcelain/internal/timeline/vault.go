package timeline

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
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
	return string(s.IDOf(turn)) + "-" + blob.Digest([]byte(s.dir)).Short()
}

// Vault returns a turn's vault, which may not exist.
func (s *Store) Vault(origin Origin) Vault {
	// A turn may be open for a while before its age starts to count.
	const longTurn = 24 * time.Hour
	name := cmp.Or(origin.Vault, s.vaultName(origin.Turn.ID))
	return Vault{blob.Dir(s.vaults.File(git.ID(name))), s.Limits.Age + longTurn}
}

// ReleaseVault deletes the copies that a turn has had no use for, unless sealing is still to do that.
func (s *Store) ReleaseVault(turn ledger.TurnID) {
	vault, id := s.Vault(Origin{Turn: ledger.Turn{ID: turn}}), s.IDOf(turn)
	if !vault.Has(expiry) || len(s.DraftsOf(id)) > 0 {
		return
	}
	if record, err := s.Read(id); err == nil {
		vault.Prune(record.Changes)
	} else {
		vault.Prune(nil)
	}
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
	for _, name := range changes.PrivateContents() {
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
