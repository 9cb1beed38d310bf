package ledger

import (
	"os"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// HiddenFile is a file that a command can reach, and of which the rest of a Snapshot says too little to bring it back.
type HiddenFile struct {
	Kind HiddenKind `json:"kind"`
	// Image has a Digest only if there is a copy.
	Image Image `json:"image,omitzero"`
	// Committed is what the index has of an overlooked file, and what HEAD has of an uncommitted one.
	Committed git.Entry `json:"committed,omitzero"`
	// Unowned is true if losing it costs nobody else any work.
	Unowned bool `json:"unowned,omitempty"`
	// In is set for a file of another worktree.
	In *OtherWorktree `json:"in,omitempty"`
}

// OtherWorktree is a worktree other than a Snapshot's.
type OtherWorktree struct {
	// Top is relative to the snapshot's worktree.
	Top    Path     `json:"top"`
	GitDir Path     `json:"git_dir"`
	Head   git.Head `json:"head"`
	// Linked is true for a worktree of the same repository, and false for a submodule or a nested repository.
	Linked bool `json:"linked,omitempty"`
}

// Inside returns the path that a file has in the other worktree.
func (o *OtherWorktree) Inside(path string) string {
	return strings.TrimPrefix(path, string(o.Top)+"/")
}

// HiddenKind says what hides a file.
type HiddenKind string

// The kinds of HiddenFile.
const (
	IgnoredFile HiddenKind = "ignored"
	// OverlookedFile is marked assume-unchanged or skip-worktree.
	OverlookedFile HiddenKind = "overlooked"
	// UncommittedFile is in another worktree.
	UncommittedFile HiddenKind = "uncommitted"
	// SecretFile shows as dirty, but no git directory may get a copy.
	SecretFile HiddenKind = "secret"
	// PlainFile hides nothing but its permissions, and needs no copy.
	PlainFile HiddenKind = "plain"
	// SampleFile stands for the ignored folder that it is in, and gets no copy.
	SampleFile HiddenKind = "sample"
)

// SnapshotSaved is when a snapshot was stored, by the clock of the file system. It is zero if there is none.
func (s *Store) SnapshotSaved(name string) time.Time {
	if info, err := os.Stat(s.snapshotFile(name)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
