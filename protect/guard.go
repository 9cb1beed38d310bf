package protect

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	// KeptRefs is where commits that a protected branch refused stay reachable.
	KeptRefs = "refs/hermes-git/"
	keptFor  = 30 * 24 * time.Hour
)

// Refs is the part of a repository that the guard changes.
type Refs interface {
	// Swap moves ref only if it still points to from. An empty id is no ref.
	Swap(ref, from, to string) error
}

// Commit is an unpushed commit that hermes-git made itself.
type Commit struct{ ID, Parent string }

// Reset is a planned soft reset of a branch. Base is empty if the branch becomes unborn.
type Reset struct {
	Branch    string
	Tip, Base string
	Dropped   []string
}

// PlanReset drops the own commits at the tip of a branch, and stops at the first
// that is anyone else's. It reports false if the tip itself is.
func PlanReset(branch, tip string, own []Commit) (Reset, bool) {
	parents := make(map[string]string, len(own))
	for _, commit := range own {
		parents[commit.ID] = commit.Parent
	}
	reset := Reset{Branch: branch, Tip: tip, Base: tip}
	for {
		parent, isOwn := parents[reset.Base]
		if !isOwn {
			return reset, len(reset.Dropped) > 0
		}
		delete(parents, reset.Base)
		reset.Dropped, reset.Base = append(reset.Dropped, reset.Base), parent
	}
}

// Keep makes the dropped commits reachable from a ref of their own, since a host
// may delete a worktree, and the staged work in it, once it has no unpushed commits.
func (r Reset) Keep(refs Refs, now time.Time) error {
	return refs.Swap(fmt.Sprintf("%s%d-%s", KeptRefs, now.UnixNano(), r.Tip[:min(len(r.Tip), 7)]), "", r.Tip)
}

// Apply moves the branch, unless someone has moved it since the plan was made.
// The index and the files stay as they are, so the dropped changes are staged.
func (r Reset) Apply(refs Refs) error {
	return refs.Swap("refs/heads/"+r.Branch, r.Tip, r.Base)
}

// Expired reports whether ref was made by Keep more than 30 days before now.
func Expired(ref string, now time.Time) bool {
	stamp, _, _ := strings.Cut(strings.TrimPrefix(ref, KeptRefs), "-")
	nanoseconds, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && now.Sub(time.Unix(0, nanoseconds)) > keptFor
}
