// Package commit turns one turn's claims into a checked commit, and holds what it cannot commit.
package commit

import (
	"github.com/hermes-git/hermes-git/porcelain/internal/commit/compose"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit/planned"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Options are the settings that bear on what a commit takes.
type Options struct {
	// MixedWhole commits a file whole where its lines cannot be separated.
	MixedWhole bool
	// Paused holds everything.
	Paused bool
	// Interactive is true if a person waits for the result.
	Interactive bool
}

// Committer makes commits in one worktree. It remembers how HEAD and the index
// stand, so a step that moves either of them needs a new Committer afterwards.
type Committer struct {
	Options
	Tree     *worktree.Locked
	Tracker  *track.Tracker
	Screener *screen.Screener
	Reporter *report.Reporter
	Branches session.Branches
	Composer *compose.Composer
	Runner   *planned.Runner
	Whole    whole.Turns
	// NeedsBranch is true where what is checked out takes no commit, and a new branch is to get them.
	NeedsBranch bool

	wantsBranchFor string
	noBranch       *hold.Hold
	state          *indexState
	// tried are the turns whose work has been in a batch.
	tried []ledger.TurnID
}
