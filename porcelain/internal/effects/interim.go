package effects

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
)

// findHeadMoves reads HEAD's reflog. Commits that the command went on to amend, squash
// or take back show only there, and would later pass for a person's.
func (x *examiner) findHeadMoves(ctx context.Context) error {
	count, counted := x.tree.Repo.HeadMovesSince(ctx, x.Before.HeadLog)
	if counted && count == 0 || !counted && x.Before.Head == x.After.Head || x.After.Head.Commit == "" || x.Blind {
		return nil
	}
	moves, err := x.tree.Repo.Reflog(ctx, "HEAD", min(count, origin.MostCommits)+recentHeadMoves)
	if !counted {
		count = slices.Index(git.IDs(moves), x.Before.Head.Commit)
	}
	if count < 0 {
		return err
	}
	count = min(count, len(moves))
	x.visited = git.IDs(moves[count:])
	x.filesFollowed = count > 0 && !slices.ContainsFunc(moves[:count], mayLeaveFiles)
	x.interim = slices.DeleteFunc(moves[:count], func(move git.Commit) bool {
		return !x.Call.Reach.CanCommit() || !makesCommit(move.Action) || x.atPrompt(move.Committed.Add(time.Second)) || x.personsAlready(ctx, move.ID)
	})
	return err
}

// personsAlready reports whether a commit was there before the command, and was no turn's. Its date does not
// show that, if it is recent or was set by hand. A cherry-pick can even make the very same commit again.
func (x *examiner) personsAlready(ctx context.Context, id git.ID) bool {
	return slices.Contains(x.visited, id) && !x.Before.Rebasing && !x.origin.IsATurns(ctx, id)
}

// mayLeaveFiles is true for a reflog entry of git reset, update-ref, fetch, or anything else that is not known to write the files.
func mayLeaveFiles(move git.Commit) bool {
	verb, _, _ := strings.Cut(strings.ReplaceAll(move.Action, ":", " "), " ")
	return !slices.Contains([]string{"checkout", "pull", "merge", "rebase", "commit", "cherry-pick", "revert", "am"}, verb)
}

// makesCommit reports whether a reflog entry is of a new commit, and not of a move to one that was there.
func makesCommit(action string) bool {
	verb, detail, _ := strings.Cut(action, ": ")
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(verb, word) })
	}
	isStep := has("(pick)", "(squash)", "(fixup)", "(reword)", "(edit)", "(continue)")
	isMerge := strings.HasPrefix(detail, "Merge made by")
	return !strings.EqualFold(detail, "fast-forward") && (isStep || isMerge || slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, strings.Split(verb, " ")[0]))
}

// retireInterim takes the interim commits that need no push. They are remembered as a turn's, unless they hold a person's work.
func (x *examiner) retireInterim(ctx context.Context) error {
	left := slices.DeleteFunc(slices.Clone(x.interim), func(commit git.Commit) bool { return x.record(ctx, commit.ID) != nil })
	if len(left) == 0 {
		return nil
	}
	dropped, err := x.tree.Repo.Log(ctx, git.Range{From: git.IDs(left), NotOnRemotes: "*", Limit: origin.MostCommits})
	if err != nil {
		return err
	}
	x.Made = append(x.Made, slices.DeleteFunc(slices.Clone(left), func(commit git.Commit) bool { return slices.Contains(git.IDs(dropped), commit.ID) })...)
	blocked, _, err := x.judge(ctx, left, "", x.After.Head.Commit)
	if blocked == "" {
		x.Retired = lists.AppendNew(x.Retired, git.IDs(left)...)
	}
	return err
}
