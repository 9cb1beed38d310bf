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

// Commit is an unpushed commit that hermes-git made itself.
type Commit struct{ ID, Parent string }

// Reset is a planned soft reset of a branch. Base is empty if the branch becomes unborn.
type Reset struct {
	Base    string
	Dropped []string
}

// PlanReset drops the own commits at the tip of a branch, and stops at the first
// that is anyone else's. It reports false if the tip itself is.
func PlanReset(tip string, own []Commit) (Reset, bool) {
	parents := make(map[string]string, len(own))
	for _, commit := range own {
		parents[commit.ID] = commit.Parent
	}
	reset := Reset{Base: tip}
	for {
		parent, isOwn := parents[reset.Base]
		if !isOwn {
			return reset, len(reset.Dropped) > 0
		}
		delete(parents, reset.Base)
		reset.Dropped, reset.Base = append(reset.Dropped, reset.Base), parent
	}
}

// KeptRef names the ref that keeps dropped commits reachable, since a host may
// delete a worktree, and the staged work in it, once it has no unpushed commits.
func KeptRef(tip string, now time.Time) string {
	return fmt.Sprintf("%s%d-%s", KeptRefs, now.UnixNano(), tip[:min(len(tip), 7)])
}

// Expired reports whether ref was named by KeptRef more than 30 days before now.
func Expired(ref string, now time.Time) bool {
	stamp, _, _ := strings.Cut(strings.TrimPrefix(ref, KeptRefs), "-")
	nanoseconds, err := strconv.ParseInt(stamp, 10, 64)
	return err == nil && now.Sub(time.Unix(0, nanoseconds)) > keptFor
}
