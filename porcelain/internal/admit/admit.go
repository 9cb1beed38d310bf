// Package admit holds the one rule that says whether a branch may be pushed to. Every verb that pushes asks it.
package admit

import (
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Branch is all that decides whether a branch takes a push.
type Branch struct {
	Name string
	// Protected holds the user's globs of branches that take none.
	Protected []string
	// Refusal is why the remote has turned this session's pushes away, if it has.
	Refusal string

	// The rest counts only in the pr flow.
	PRFlow bool
	// Defaults are the configured base, and the remote's default branch as last asked.
	Defaults []string
	// Task is nil for a branch that is none.
	Task *ledger.Task
	// OnRemote is true if the remote was last seen to have a branch of this name.
	OnRemote bool
	// HasMergedWork is true if it starts with commits that its target has taken in through another task.
	HasMergedWork bool
	// PersonsOwn is true if a person is publishing work that no turn has a part in.
	PersonsOwn bool
}

// Verdict is Admitted, or the first reason against a push.
type Verdict int

// The verdicts.
const (
	Admitted Verdict = iota
	// These branches take no commits either, so work on them needs another.
	Protected
	Shared
	Refusing
	// These tasks are over.
	Merged
	Gone
	Closed
	// These tasks have a step to take first.
	NameTaken
	Merging
	Outdated
)

// Judge decides.
func Judge(b Branch) Verdict {
	switch {
	case filters.MatchBranch(b.Protected, b.Name):
		return Protected
	case b.PRFlow && b.IsShared() && !b.PersonsOwn:
		return Shared
	case b.PRFlow && b.Task != nil && b.Task.Over():
		return whyOver(*b.Task)
	case b.Refusal != "":
		return Refusing
	case !b.PRFlow, b.Task == nil:
		return Admitted
	}
	switch neverPushed := b.Task.Pushed == ""; {
	case neverPushed && b.OnRemote && !b.Task.Adopted:
		return NameTaken
	case b.Task.Merging != "":
		return Merging
	case neverPushed && b.HasMergedWork:
		return Outdated
	}
	return Admitted
}

func whyOver(task ledger.Task) Verdict {
	switch {
	case task.State() == ledger.Merged:
		return Merged
	case task.Gone:
		return Gone
	}
	return Closed
}

// IsShared reports whether a branch is one that many people build on, by its name.
func (b Branch) IsShared() bool {
	// A forge makes an empty repository's first branch its default one.
	isFirst := b.Task != nil && b.Task.Start == ""
	isDefault := b.Name != "" && slices.Contains(b.Defaults, b.Name) && !isFirst
	return isDefault || filters.MatchBranch([]string{"main", "master", "trunk", "develop", "staging", "production", "release/*/**"}, b.Name)
}

// NeedsAnother reports whether work must go to another branch, since this one is not even to be committed to.
func (v Verdict) NeedsAnother() bool { return v == Protected || v == Shared || v == Refusing }

// Why puts the verdict on a branch into words. It is empty if that admits it.
func (b Branch) Why() string {
	name := phrase.Quote(b.Name)
	switch Judge(b) {
	case Protected:
		return "the setting GIT_HOOK_PROTECTED rejects direct pushes to " + name
	case Shared:
		return "the pr flow rejects direct pushes to " + name
	case Refusing:
		return b.Refusal
	case Merged:
		return name + " is merged"
	case Gone:
		return name + " is gone from the remote and is not merged"
	case Closed:
		return "the pull request of " + name + " is closed"
	case NameTaken:
		return "another task has taken the name " + name
	case Merging:
		return "a merge into " + name + " waits for its conflict markers to be removed"
	case Outdated:
		return name + " starts with work that is merged already"
	}
	return ""
}

// Reopening starts the remedy for a task whose request is closed. It is empty for any other branch.
func (b Branch) Reopening() string {
	if Judge(b) != Closed {
		return ""
	}
	return "reopen the request, and the work goes out with the next turn; or, "
}
