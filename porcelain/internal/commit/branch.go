package commit

import (
	"cmp"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
)

// Branched lets Queue go on once the branch that it wanted is checked out, or else hold what it would commit for the obstacle.
func (c *Committer) Branched(obstacle *hold.Hold) {
	c.NeedsBranch, c.noBranch, c.wantsBranchFor, c.state = obstacle != nil, obstacle, "", nil
}

// whyClosed is empty for a branch that takes commits, and for one that will be left before any is made.
func (c *Committer) whyClosed(branch string) string {
	if c.NeedsBranch {
		return ""
	}
	return c.Branches.WhyClosed(branch)
}

// ignoreDetachedHead overlooks a detached HEAD that will have a branch before anything is committed.
func (c *Committer) ignoreDetachedHead(now hold.Circumstances) hold.Circumstances {
	if c.NeedsBranch && now.Obstacle != nil && now.Obstacle.Reason == hold.Detached {
		now.Branch, now.MadeOn, now.Obstacle = "HEAD", cmp.Or(now.MadeOn, "HEAD"), nil
	}
	return now
}
