package ledger

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Stalled remembers the files of the finished turns that could not land whole. It outlasts their claims, which
// end when a person edits a file. Only the holder of the repository's lock uses it, so it costs a hook nothing.
type Stalled struct {
	versioned
	Turns map[TurnID]*StalledTurn `json:"turns"`
}

// StalledTurn is one of those turns.
type StalledTurn struct {
	// Session is empty for a lone call by hand.
	Session SessionKey   `json:"session,omitempty"`
	Ended   time.Time    `json:"ended"`
	Parts   ByPath[Part] `json:"parts,omitempty"`
	// Waived is true once a person has published some of it anyway.
	Waived bool `json:"waived,omitempty"`
}

// Part is a file of a StalledTurn.
type Part struct {
	// Head is a commit that lacks the turn's change.
	Head git.ID `json:"head,omitempty"`
	// Before is the file before the turn; nil means as in Head.
	Before *Image `json:"before,omitempty"`
}

func (s *Store) stalledFile() string { return filepath.Join(s.dir, "stalled.json") }

// Stalled reads the record. A damaged one is set aside, and the claims say most of it again.
func (s *Store) Stalled() (*Stalled, error) {
	stalled := &Stalled{}
	_, err := readJSON(s.stalledFile(), stalled)
	if errors.Is(err, errDamaged) || err == nil && hasNil(stalled.Turns) {
		if stalled, err = (&Stalled{}), nil; !s.dryRun {
			_, err = setAside(s.stalledFile())
		}
	}
	allocate(&stalled.Turns)
	return stalled, err
}

// SaveStalled replaces the record.
func (s *Store) SaveStalled(stalled *Stalled) error {
	if s.dryRun {
		return nil
	}
	if len(stalled.Turns) == 0 {
		return removeIfExists(s.stalledFile())
	}
	stalled.Version = formatVersion
	return writeJSON(s.stalledFile(), stalled)
}

func removeIfExists(file string) error {
	if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
