package resolve

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ConcludeMerge makes the current task's merge commit once the markers are gone, and lets the task be pushed again.
func (r *Resolver) ConcludeMerge(ctx context.Context) error {
	c, err := r.Tasks.Current(ctx)
	if err != nil || c.Merging == "" {
		return err
	}
	theirs, err := r.Tree.Repo.Commits(ctx, []git.ID{c.MergingFrom.Commit})
	if err != nil {
		return err
	}
	// Someone may have taken the merge back or made it with git, and git may have pruned what was to be merged.
	if made, _ := r.Tree.Repo.Contains(ctx, c.Head.Commit, c.MergingFrom.Commit); len(theirs) > 0 && !made && r.Tasks.InMerge(ctx, c) {
		if done, err := r.commitMerge(ctx, c); err != nil || !done {
			return err
		}
	}
	return r.Tasks.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.OpenMerge = ledger.OpenMerge{} })
}

// HoldUnsettled keeps a commit from taking a clash for settled because its markers are gone.
func (r *Resolver) HoldUnsettled(ctx context.Context) error {
	c, err := r.Tasks.Current(ctx)
	if err != nil {
		return err
	}
	unsettled, err := r.Tasks.Unsettled(ctx, c)
	if err != nil || len(unsettled) == 0 {
		return err
	}
	return r.Tracker.ReopenClashes(ctx, unsettled)
}

// commitMerge changes no file, and does nothing while any is unsettled.
func (r *Resolver) commitMerge(ctx context.Context, c task.Current) (done bool, err error) {
	l, err := r.Tree.Store.Read(ctx)
	if err != nil || claims.AnyInConflict(l) {
		return false, err
	}
	if unsettled, err := r.Tasks.Unsettled(ctx, c); err != nil || len(unsettled) > 0 {
		return false, err
	}
	if busy, err := r.Tree.Obstacle(ctx, c.Head); err != nil || busy != nil {
		return false, err
	}
	intent, renamed, err := r.planConclusion(ctx, c, l)
	if err != nil {
		return false, err
	}
	err = r.Mover.Run(ctx, ledger.Intent{Move: &intent}, r.Mover.Replay(intent))
	if _, overtaken := errors.AsType[*move.Failure](err); overtaken {
		return false, nil
	} else if err == nil {
		r.Reporter.Renamed(renamed)
	}
	return err == nil, err
}

// planConclusion puts the merge commit in the stand-in's place, with the clashes as they were settled, so that no later commit
// seems to add the target's lines. If the stand-in is pushed, or has a person's commit on top, the merge commit follows them.
func (r *Resolver) planConclusion(ctx context.Context, c task.Current, l *ledger.Ledger) (intent ledger.MoveIntent, renamed map[git.ID]git.ID, err error) {
	branch := c.Head.Branch
	unpushed, err := r.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Head.Commit}, NotOnRemotes: "*", Limit: push.MaxOutgoing})
	if err != nil {
		return intent, nil, err
	}
	intent = ledger.MoveIntent{Branch: branch, From: c.Head.Commit}
	merge := mergeCommit(c.Head, c.MergingFrom, c.Head.Commit+"^{tree}")
	var s settlement
	if i := slices.Index(git.IDs(unpushed), c.Merging); i >= 0 && canReplay(unpushed[:i], l, branch) {
		changes, err := r.Tree.Repo.CommitChanges(ctx, git.IDs(unpushed[:i]), git.NoRenames)
		if err != nil {
			return intent, nil, err
		}
		s, intent.Replaced = settle(unpushed[:i], changes, c.Clashes), git.IDs(unpushed[:i+1])
		merge.Parents[0] = unpushed[i].Parent()
		if merge.Tree, err = r.treeWith(ctx, unpushed[i].Tree, s.files); err != nil {
			return intent, nil, err
		}
	}
	record := ledger.Commit{Parent: merge.Parents[0], Branch: branch}
	for _, id := range s.by {
		record.Turns = lists.AppendNew(record.Turns, l.Commit(id, branch).Turns...)
	}
	for _, commit := range s.absorbed {
		merge.Author, merge.Message = commit.Author, merge.Message+"\n"+commit.Message
	}
	record.ID, err = r.Mover.NewCommit(ctx, merge)
	if err != nil {
		return intent, nil, err
	}
	intent.To, intent.Commits = record.ID, []ledger.Commit{record}
	if renamed, _, err = r.Mover.Rebuild(ctx, s.others, l, &intent); err != nil {
		return intent, nil, err
	}
	for _, commit := range s.absorbed {
		renamed[commit.ID] = record.ID
	}
	return intent, renamed, nil
}

// settlement is how the commits on top of a stand-in have settled its clashes.
type settlement struct {
	// files has each clash as the first commit to change it left it, and by lists those commits.
	files map[string]git.Entry
	by    []git.ID
	// absorbed are the commits that did nothing else, oldest first. The others follow it, and are listed children first.
	absorbed, others []git.Commit
}

// settle takes the commits children first.
func settle(commits []git.Commit, changes []git.Change, clashes []ledger.Path) settlement {
	changesOf := map[git.ID][]git.Change{}
	for _, change := range changes {
		changesOf[change.Commit] = append(changesOf[change.Commit], change)
	}
	s, open := settlement{files: map[string]git.Entry{}}, map[string]bool{}
	for _, path := range clashes {
		open[string(path)] = true
	}
	for _, commit := range slices.Backward(commits) {
		all := changesOf[commit.ID]
		taken := slices.DeleteFunc(slices.Clone(all), func(change git.Change) bool { return !open[change.Path] })
		if len(taken) > 0 {
			s.by = append(s.by, commit.ID)
		}
		if len(taken) > 0 && len(taken) == len(all) {
			s.absorbed = append(s.absorbed, commit)
		} else {
			s.others = append(s.others, commit)
		}
		for _, change := range taken {
			s.files[change.Path], open[change.Path] = change.New, false
		}
	}
	slices.Reverse(s.others)
	return s
}

func (r *Resolver) treeWith(ctx context.Context, tree git.ID, files map[string]git.Entry) (git.ID, error) {
	index := r.Tree.Repo.UsingIndex(r.Tree.Scratch(session.NewName()))
	if err := index.ReadTree(ctx, tree); err != nil {
		return "", err
	}
	return index.TreeWith(ctx, files)
}

// canReplay reports whether commits are all turns' to move.
func canReplay(commits []git.Commit, l *ledger.Ledger, branch string) bool {
	return !slices.ContainsFunc(commits, git.Commit.IsMerge) && !slices.ContainsFunc(commits, func(commit git.Commit) bool {
		record := l.Commit(commit.ID, branch)
		return record == nil || record.Blocked != ""
	})
}
