package undo

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
)

// maker is who made a commit.
type maker int

const (
	someoneElse maker = iota
	thisUser
	anAgent
	hermesGit
)

var revertLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^This reverts commit ([0-9a-f]{40,64})\b`) })

// reverts lists the commits that a message says it takes back, in the words of git revert.
func reverts(commit git.Commit) []git.ID {
	var ids []git.ID
	for _, match := range revertLine().FindAllStringSubmatch(commit.Message, -1) {
		ids = append(ids, git.ID(match[1]))
	}
	return ids
}

// undoneIn finds the commits of a history, given newest first, that are reverted. A revert that is itself reverted does not count.
func undoneIn(history []git.Commit) map[git.ID]bool {
	undone := map[git.ID]bool{}
	for _, commit := range history {
		if !undone[commit.ID] {
			for _, id := range reverts(commit) {
				undone[id] = true
			}
		}
	}
	return undone
}

// newestOwn returns the newest own commit that is neither undone nor an undo, and false if there
// is none. If this user has committed by hand since, it returns that commit, and false.
func newestOwn(history []git.Commit, makerOf func(git.Commit) maker) (git.Commit, bool) {
	undone := undoneIn(history)
	for _, commit := range history {
		switch makerOf(commit) {
		case thisUser:
			return commit, false
		case anAgent:
			// To pass over it would undo an earlier turn than the one that is meant.
			if settlesMerge(commit) && !undone[commit.ID] {
				return commit, true
			}
		case hermesGit:
			if !undone[commit.ID] && len(reverts(commit)) == 0 {
				return commit, true
			}
		}
	}
	return git.Commit{}, false
}

// settlesMerge reports whether a commit is a merge that resolve has made one with the turn that removed its markers.
func settlesMerge(commit git.Commit) bool {
	_, turns := message.Trailers(commit.Message)
	return commit.IsMerge() && len(turns) > 0
}

// isOfOtherTurns reports whether a commit names turns, and none of these. A turn that has it has only rebased, amended or picked it.
func isOfOtherTurns(commit git.Commit, turns []string) bool {
	_, named := message.Trailers(commit.Message)
	return len(named) > 0 && !slices.ContainsFunc(named, func(id string) bool { return slices.Contains(turns, id) })
}

// atTheTop reports whether the commits, newest first, are HEAD and its first parents.
func atTheTop(head git.ID, commits []git.Commit) bool {
	for _, commit := range commits {
		if commit.ID != head {
			return false
		}
		head = commit.Parent()
	}
	return true
}

func revertMessage(commits []git.Commit) string {
	lines := []string{"Revert \"" + commits[0].Subject() + "\"", ""}
	for _, commit := range commits {
		lines = append(lines, "This reverts commit "+string(commit.ID)+".")
	}
	return strings.Join(lines, "\n")
}

func shortIDs(commits []git.Commit) string {
	var ids []string
	for _, commit := range commits {
		ids = append(ids, commit.ID.Short())
	}
	return strings.Join(ids, " ")
}
