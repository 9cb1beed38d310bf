// Package undo takes back a turn's commits: unpushed ones by moving the branch, and pushed ones with a revert.
package undo

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// An own commit is looked for among this many of HEAD's.
const searchedCommits = 2000

// Undoer takes back commits in one worktree.
type Undoer struct {
	Tree     *worktree.Locked
	Tracker  *track.Tracker
	Planner  push.Planner
	Fetcher  *pull.Fetcher
	Mover    *move.Mover
	Browser  *browse.Browser
	Timeline *timeline.Store
	Reporter *report.Reporter
	// CannotCommit says why there can be no revert commit, if so.
	CannotCommit error
}

// undoing is what one undo works on.
type undoing struct {
	head   git.Head
	ledger *ledger.Ledger
	// history is HEAD's, as far as it matters. Like the two lists of commits to take back, it is newest first.
	history, unpushed, pushed []git.Commit
}

// Undo takes back a turn's commits, or with no turn the newest own commit. If
// that takes a revert, it queues one, and returns its turn for the caller to commit.
func (u *Undoer) Undo(ctx context.Context, turn *browse.Entry) (revert ledger.TurnID, err error) {
	job, err := u.start(ctx)
	if err != nil {
		return "", err
	}
	choose := u.chooseNewest
	if turn != nil {
		choose = func(ctx context.Context, job *undoing) ([]git.Commit, error) { return u.chooseOf(ctx, job, turn) }
	}
	commits, err := choose(ctx, job)
	if err != nil || len(commits) == 0 {
		return "", err
	}
	if busy, err := u.Tree.Obstacle(ctx, job.head); err != nil || busy != nil {
		if err == nil {
			u.Reporter.Note(report.Problemf("nothing was undone: %s", busy.Detail).Hint("once that is over, run it again"))
		}
		return "", err
	}
	if commits, err = u.withoutMergesOfOthers(ctx, commits); err != nil || len(commits) == 0 {
		return "", err
	}
	if err := u.sort(ctx, job, commits); err != nil {
		return "", err
	}
	if len(job.pushed) == 0 && atTheTop(job.head.Commit, job.unpushed) {
		return "", u.softReset(ctx, job)
	}
	return u.takeOut(ctx, job)
}

// Meant returns the turn whose commits Undo takes back: the given one, or else the newest. It is nil if that has no record.
func (u *Undoer) Meant(ctx context.Context, given *browse.Entry) (*browse.Entry, error) {
	if given != nil {
		return given, nil
	}
	job, err := u.start(ctx)
	if err != nil {
		return nil, err
	}
	commit, own, err := u.findNewest(ctx, job)
	if err != nil || !own || len(u.Browser.WithCommit(commit.ID)) == 0 {
		return nil, err
	}
	return u.Browser.ByID(ctx, u.Browser.WithCommit(commit.ID)[0].ID)
}

func (u *Undoer) start(ctx context.Context) (job *undoing, err error) {
	job = &undoing{}
	job.head, err = u.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	job.ledger, err = u.Tree.Store.Read(ctx)
	return job, err
}

func (u *Undoer) findNewest(ctx context.Context, job *undoing) (commit git.Commit, own bool, err error) {
	job.history, err = u.Tree.Repo.Log(ctx, git.Range{From: []git.ID{job.head.Commit}, Limit: searchedCommits})
	if err != nil {
		return commit, false, err
	}
	email := sync.OnceValue(func() string { return u.Tree.Repo.AuthorEmail(ctx) })
	commit, own = newestOwn(job.history, func(commit git.Commit) maker { return u.makerOf(job.ledger, commit, email) })
	return commit, own, nil
}

func (u *Undoer) chooseNewest(ctx context.Context, job *undoing) (commits []git.Commit, err error) {
	commit, own, err := u.findNewest(ctx, job)
	switch {
	case err != nil:
		return nil, err
	case own:
		return []git.Commit{commit}, nil
	case commit.ID == "":
		u.Reporter.Note(report.Problemf("there is no commit of hermes-git's left to undo").Hint("to take back changes that are not committed, run: " + u.Reporter.Hints.Command("restore last")))
		return nil, nil
	}
	// A commit further down is seldom the one that was meant.
	instead := u.Reporter.Hints.Call("turns")
	if commit.ID == job.head.Commit {
		unpushed, err := u.Tree.Repo.Log(ctx, git.Range{From: []git.ID{commit.ID}, NotOnRemotes: "*", Limit: 1})
		if instead = "git revert HEAD"; err == nil && len(unpushed) > 0 {
			instead = "git reset --soft HEAD^"
		}
	}
	u.Reporter.Note(report.Problemf("%s is not a commit that hermes-git made, so it was left alone, with all below it; given an id, undo takes back an earlier turn, and restore one with no commit", commit.ID.Short()).
		Hint(u.Reporter.Hints.Shell(instead)))
	return nil, nil
}

// makerOf goes by the ledger and the timeline. The message only tells this user's other machines from their hand.
func (u *Undoer) makerOf(l *ledger.Ledger, commit git.Commit, email func() string) maker {
	known := l.Commit(commit.ID, "")
	switch {
	case known != nil && known.Own:
		return hermesGit
	case known != nil && known.Blocked != claims.NotATurnsWork:
		return anAgent
	case !strings.EqualFold(commit.Author.Email, email()):
		return someoneElse
	}
	for _, record := range u.Browser.WithCommit(commit.ID) {
		if slices.ContainsFunc(record.Commits, func(made timeline.Commit) bool { return made.ID == commit.ID && made.Own }) {
			return hermesGit
		}
	}
	if len(u.Browser.WithCommit(commit.ID)) > 0 || strings.Contains(commit.Message, "\nAgent-Session: ") {
		return anAgent
	}
	return thisUser
}

func (u *Undoer) chooseOf(ctx context.Context, job *undoing, turn *browse.Entry) (commits []git.Commit, err error) {
	var ids []git.ID
	for _, commit := range u.Browser.Commits(turn.Record) {
		// The commit may have been pruned, so an error is a no.
		if there, _ := u.Tree.Repo.Contains(ctx, job.head.Commit, commit.ID); there {
			ids = append(ids, commit.ID)
		}
	}
	switch {
	case turn.Ended == nil:
		u.Reporter.Note(report.Problemf("turn %s of %s is still open, so nothing was undone", turn.ID, phrase.Quote(turn.Turn.Name)).
			Hint("once it has ended, run it again, or restore it"))
		return nil, nil
	case len(ids) == 0:
		u.Reporter.Note(report.Problemf("turn %s has no commit in HEAD's history", turn.ID).Hint(u.insteadOf(ctx, turn)))
		return nil, nil
	}
	oldest, err := u.Tree.Repo.Log(ctx, git.Range{From: ids[:1], Limit: 1})
	if err != nil {
		return nil, err
	}
	job.history, err = u.Tree.Repo.Log(ctx, git.Range{From: []git.ID{job.head.Commit}, Not: oldest[0].Parents})
	if err != nil {
		return nil, err
	}
	var lineage []string
	for _, record := range u.Browser.Lineage(turn.Record) {
		lineage = append(lineage, string(record.ID))
	}
	commits = slices.DeleteFunc(slices.Clone(job.history), func(commit git.Commit) bool {
		return !slices.Contains(ids, commit.ID) || isOfOtherTurns(commit, lineage)
	})
	if len(commits) == 0 {
		u.Reporter.Note(report.Problemf("turn %s has only moved the commits of other turns", turn.ID).Hint(u.insteadOf(ctx, turn)))
		return nil, nil
	}
	undone := undoneIn(job.history)
	if commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return undone[commit.ID] }); len(commits) == 0 {
		u.Reporter.Note(report.Problemf("turn %s is undone already, and has no commit left", turn.ID).Hint("to put its changes back into the files, run: " + u.Reporter.Hints.Command("restore "+string(turn.ID)+" --after")))
	}
	return commits, nil
}

// insteadOf is the hint for a turn with no commit in HEAD's history.
func (u *Undoer) insteadOf(ctx context.Context, turn *browse.Entry) string {
	hints := u.Reporter.Hints
	if turn.Changes != nil && turn.Changes.Restores != nil && !turn.Changes.Restores.In {
		restored := string(turn.Changes.Restores.Turn)
		return "it restored " + restored + "; to take that restore back, run: " + hints.Command("restore "+string(turn.ID)) +
			"\nor, to take back the commits of " + restored + ", run: " + hints.Command("undo "+restored)
	}
	for _, commit := range u.Browser.Commits(turn.Record) {
		tip, _ := u.Tree.Repo.Resolve(ctx, git.BranchRef(string(commit.Branch)))
		if there, _ := u.Tree.Repo.Contains(ctx, tip, commit.ID); there {
			branch := phrase.ShellWord(string(commit.Branch))
			return "to take its changes out of the files here, run: " + hints.Command("restore "+string(turn.ID)) +
				"\nor, to take back its commits on " + branch + ", run: " + hints.Shell("git switch "+branch+" && "+hints.Call("undo "+string(turn.ID)))
		}
	}
	return "to take its changes out of the files, run: " + hints.Command("restore "+string(turn.ID))
}

// withoutMergesOfOthers leaves the merges that brought in more than the turn's own commits.
func (u *Undoer) withoutMergesOfOthers(ctx context.Context, commits []git.Commit) (own []git.Commit, err error) {
	var left []git.Commit
	for _, commit := range commits {
		var mergedIn []git.Commit
		if commit.IsMerge() {
			if mergedIn, err = u.Tree.Repo.Log(ctx, git.Range{From: commit.Parents[1:], Not: commit.Parents[:1], Limit: len(commits)}); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(mergedIn, func(other git.Commit) bool { return !slices.Contains(git.IDs(commits), other.ID) }) {
			left = append(left, commit)
		} else {
			own = append(own, commit)
		}
	}
	if len(own) == 0 {
		remedy := "to take that out too, a person can run: " + u.Reporter.Hints.Shell("git revert -m 1 "+shortIDs(left))
		if settlesMerge(left[0]) {
			// A revert would go into the target with the task, and take its work out there.
			remedy = "to settle it another way, have the files edited again; to get its markers back first, run: " + u.Reporter.Hints.Command("restore "+left[0].ID.Short())
		}
		u.Reporter.Note(report.Problemf("nothing was undone, since %s merges others' work", shortIDs(left)).Hint(remedy))
	} else if len(left) > 0 {
		u.Reporter.Note(report.Noticef("%s merges others' work, and so stays", shortIDs(left)))
	}
	return own, nil
}

// sort tells the pushed commits from the unpushed.
func (u *Undoer) sort(ctx context.Context, job *undoing, commits []git.Commit) error {
	var unknown []git.ID
	mayHaveLanded := false
	for _, commit := range commits {
		record := job.ledger.Commit(commit.ID, job.head.Branch)
		if record == nil || !record.Pushed {
			unknown, mayHaveLanded = append(unknown, commit.ID), mayHaveLanded || record != nil && !record.Local
		}
	}
	// A push that timed out may have landed.
	if to, pushes, err := u.Planner.Target(ctx, job.head.Branch); err == nil && pushes && mayHaveLanded {
		_, _ = u.Fetcher.FetchTip(ctx, to)
	}
	local, err := u.Tree.Repo.Log(ctx, git.Range{From: unknown, NotOnRemotes: "*", Limit: len(job.history)})
	for _, commit := range commits {
		if slices.Contains(unknown, commit.ID) && slices.Contains(git.IDs(local), commit.ID) {
			job.unpushed = append(job.unpushed, commit)
		} else {
			job.pushed = append(job.pushed, commit)
		}
	}
	return err
}

// recordsOf names the turns whose work is in the commits.
func (u *Undoer) recordsOf(commits []git.ID) []string {
	var ids []string
	for _, commit := range commits {
		for _, record := range u.Browser.WithCommit(commit) {
			ids = lists.AppendNew(ids, string(record.ID))
		}
	}
	return ids
}

// markUndone also makes good the turns whose revert has been taken back.
func (u *Undoer) markUndone(intent *ledger.UndoIntent) {
	for state, ids := range map[bool][]string{true: intent.Undone, false: intent.Redone} {
		for _, id := range ids {
			if err := u.Timeline.Add(timeline.ID(id), timeline.Fact{Undone: &state, Reverted: state}); err != nil {
				u.Reporter.Log("cannot record the undo: " + phrase.ErrorText(err))
			}
		}
	}
}

func (u *Undoer) intent(head git.Head, commits []git.Commit) *ledger.UndoIntent {
	var reverted []git.ID
	for _, commit := range commits {
		reverted = append(reverted, reverts(commit)...)
	}
	return &ledger.UndoIntent{Head: head, Undone: u.recordsOf(git.IDs(commits)), Redone: u.recordsOf(reverted)}
}
