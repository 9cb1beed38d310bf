// Package push decides what may go out, pushes it, and answers a refusal with a replay or a soft reset.
package push

import (
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// Options are the settings that bear on a push.
type Options struct {
	// Off keeps all commits local, and LocalBranches those of the branches that match.
	Off           bool
	LocalBranches []string
	// Timeout is for all attempts at one branch.
	Timeout time.Duration
}

// Planner works out what a push would publish. It changes nothing, so it needs no lock.
type Planner struct {
	Options
	Tree *worktree.Worktree
}

// Pusher pushes from one worktree, and answers refusals.
type Pusher struct {
	Planner
	Tree       *worktree.Locked
	Fetcher    *pull.Fetcher
	Mover      *move.Mover
	Screener   *screen.Screener
	Reporter   *report.Reporter
	Branches   session.Branches
	Conditions Conditions

	pulled replayed
	// Committer gets back the work of commits that the remote will never take.
	Committer *commit.Committer
}

// Request is what the caller knows of a push, and allows it.
type Request struct {
	// KeepLocal marks the commits as unpushed by choice.
	KeepLocal bool
	MayReplay bool
	// MayReroute has the push return to a caller that can take commits elsewhere: when a branch that is no task's
	// refuses them, and when a fetch has news of a task.
	MayReroute bool
	// Checks counts the runs of the check that the caller has made for this push.
	Checks int
	// PersonsOwn is true if no turn has a part in the Confirmed commits.
	PersonsOwn bool
	// JustMade is the commit that the caller has just made, if any, which can spare a git.
	JustMade git.Commit
	// Confirmed are the commits that a person has just chosen to publish.
	Confirmed map[git.ID]bool
	// OnRemote stands in for the remote-tracking refs, if the remote itself has been asked.
	OnRemote []git.ID
}

// Outcome is what a push has to tell beyond the report.
type Outcome struct {
	// ServerLines are what the server said about a push that landed.
	ServerLines []string
	// Reroute is true if the push has returned early because of MayReroute, and is to be called again.
	Reroute bool
	// Refusing lists the branches among those that have refused their commits.
	Refusing []string
	// Unchecked, if set, is what the push waits for. The caller runs the check, and calls again.
	Unchecked *Unchecked
}

// Unchecked is a commit of Head that the check has not seen.
type Unchecked struct {
	Commit git.ID
	Head   git.Head
}
