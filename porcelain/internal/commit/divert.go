package commit

import (
	"context"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/commit/planned"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
)

// Diversion switches to a new branch for a commit with this subject, or says why it cannot.
type Diversion func(ctx context.Context, subject string) (*hold.Hold, error)

// whyClosed is empty for a branch that takes commits, and for one that will be left before any is made.
func (d Diversion) whyClosed(branches session.Branches, branch string) string {
	if d != nil {
		return ""
	}
	return branches.WhyClosed(branch)
}

// ignoreDetachedHead overlooks a detached HEAD that will have a branch before anything is committed.
func (d Diversion) ignoreDetachedHead(now hold.Circumstances) hold.Circumstances {
	if d == nil || now.Obstacle == nil || now.Obstacle.Reason != hold.Detached {
		return now
	}
	if now.Branch, now.Obstacle = "HEAD", nil; now.MadeOn == "" {
		now.MadeOn = now.Branch
	}
	return now
}

// take is called once a commit is certain, so that a turn whose files are all held gets no branch. The batch is out of date afterwards.
func (d Diversion) take(ctx context.Context, message string) (planned.Result, error) {
	subject, _, _ := strings.Cut(message, "\n")
	obstacle, err := d(ctx, subject)
	return planned.Result{Failure: obstacle, Stale: obstacle == nil && err == nil}, err
}
