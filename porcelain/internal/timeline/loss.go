package timeline

import (
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Loss is a file in which a turn has destroyed uncommitted work of a person or another session.
type Loss struct {
	Path ledger.Path `json:"path"`
	// Ignored is true if git ignored the file, and Named if a command gave it by its own name.
	Ignored bool `json:"ignored,omitempty"`
	Named   bool `json:"named,omitempty"`
	// NoCopy is set if restore cannot bring the work back.
	NoCopy NoCopy `json:"no_copy,omitempty"`
}

// Losses are in the order of their paths.
type Losses []Loss

// Mistaken lists the files that the turn is unlikely to have meant to destroy.
func (l Losses) Mistaken() (paths []string) {
	for _, loss := range l {
		if !loss.Ignored && !loss.Named {
			paths = append(paths, string(loss.Path))
		}
	}
	return paths
}

// Destroyed returns the losses of a sealed turn, until it is restored.
func (r *Record) Destroyed() Losses {
	if r.Changes == nil || r.restored {
		return nil
	}
	return r.Changes.Destroyed
}

// HasOnlyCopy reports whether destroyed work is in the record and nowhere else.
func (r *Record) HasOnlyCopy() bool {
	return slices.ContainsFunc(r.Destroyed(), func(loss Loss) bool { return loss.NoCopy == "" })
}
