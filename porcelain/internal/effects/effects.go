// Package effects works out what a shell command did, from snapshots of the worktree before and after it.
package effects

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Command is a shell call that has ended.
type Command struct {
	Turn          ledger.Turn
	Call          *ledger.Call
	Before, After *ledger.Snapshot
	// Ledger is a copy from before the command's changes are claimed.
	Ledger *ledger.Ledger
	// RanGit is true if its command line says so.
	RanGit bool
	// Started is when the command itself began, if the host says so. It may have waited at a prompt since Before.
	Started time.Time
	// Blind is true if Before was not taken in time, and is a guess.
	Blind bool
	// CheckRuns are those that overlapped with the command.
	CheckRuns []ledger.CheckRun
	Saves     origin.Saves
}

// Effects are what a command did.
type Effects struct {
	// Edits are its changes, and LeftOut those that happened meanwhile.
	Edits, LeftOut []claims.Edit
	Commits        []ledger.Commit
	// Made are the commits that it made and did not go on to drop, pushed or not, newest first.
	Made []git.Commit
	// Rewritten maps a branch to the oldest pushed commit that the command took off it.
	Rewritten map[string]git.ID
	// Retired are stashes, and commits on no branch, that hold nothing but the work of the command's session.
	Retired []git.ID
	// Persons has the files that a person had changed in the commits that it took off the branch.
	Persons map[string]bool
}

// examiner collects one command's Effects.
type examiner struct {
	Command
	Effects
	tree   *worktree.Worktree
	origin *origin.Finder
	trail  ledger.Trail
	// removedRef is true if the command removed a stash or a branch.
	removedRef bool
	// filesFollowed is true if the reflog shows that each move of HEAD took the files along.
	filesFollowed bool
	// interim are all the commits that the command made, those that it went on to amend or drop too.
	interim []git.Commit
	// visited are the commits that HEAD was at shortly before the command.
	visited []git.ID
}

// Of compares the worktree before and after a command.
func Of(ctx context.Context, tree *worktree.Worktree, command Command) (Effects, error) {
	x := &examiner{Command: command, tree: tree, origin: &origin.Finder{Tree: tree, Ledger: command.Ledger}}
	reach := command.Call.Reach
	steps := []func(context.Context) error{x.findTrail, x.findEdits, x.sift, x.findCopies, x.findQuotes, x.findUnstaged}
	if reach.CanMoveGit() {
		steps = slices.Insert(steps, 0, x.findHeadMoves)
	}
	switch {
	case reach.CanCommit():
		steps = append(steps, x.findOwnStashes, x.findCommits, x.retireInterim)
	case reach.MovesGit:
		steps = append(steps, x.findMergedIn)
	}
	for _, find := range steps {
		if err := find(ctx); err != nil {
			return Effects{}, err
		}
	}
	return x.Effects, nil
}

// A file's timestamps lag behind the clock, by up to a tick of the kernel's.
const clockTick = 10 * time.Millisecond

// atPrompt reports whether something happened while the command was waiting for permission.
func (c Command) atPrompt(when time.Time) bool {
	return when.After(c.Before.Taken.Add(-clockTick)) && when.Before(c.Started)
}

func (c Command) writtenAtPrompt(file ledger.Image) bool {
	return file.Exists() && c.atPrompt(time.Unix(0, file.Stamp.Changed))
}

// authorsOf returns the turns that made all of a file's uncommitted content
// from before the command. It returns none if a person made any of it.
func (x *examiner) authorsOf(ctx context.Context, path string) ([]ledger.TurnID, error) {
	claim, file := x.Ledger.Claims[path], x.Before.Dirty[path]
	if claim == nil || claim.Mixed != "" || claim.CopyOf != "" {
		return nil, nil
	}
	if changedByPerson := !claim.After.Same(file.Image) && !x.editedMeanwhile(path); changedByPerson {
		return nil, nil
	}
	_, clean, err := x.tree.BeforeImage(ctx, path, claim, x.Before.Head.Commit, file.Head)
	if err != nil || !clean && !claim.Whole {
		return nil, err
	}
	return claims.OwnerIDs(claim), nil
}

// editedMeanwhile reports whether an open turn's call has claimed a file since the command began.
func (x *examiner) editedMeanwhile(path string) bool {
	_, explained := x.Call.Explained[path]
	return explained && x.isOpen(x.Ledger.Claims[path])
}
