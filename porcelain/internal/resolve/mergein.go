package resolve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// While a merge has clashes, a stand-in takes its place on the branch: a commit with all that does not clash, so that none of the
// target's files counts as anybody's change. It has one parent, so it claims no merge, whoever pushes it or commits on top.
// The worktree gets the markers, and the task takes no push meanwhile. ConcludeMerge makes the merge commit.

// clashes are the files of a merge that get markers, and the tree that has them so.
type clashes struct {
	paths []string
	tree  git.ID
}

// planMerge plans to merge theirs into the branch, beside everyone's uncommitted changes.
func (p *planner) planMerge(ctx context.Context) (*Resolution, error) {
	d := p.divergence
	if d.base == "" {
		return nil, p.byGit(d, phrase.Quote(d.head.Branch)+" shares no commit with "+phrase.Quote(d.theirs.String()))
	}
	merge, err := p.Tree.Repo.MergeTrees(ctx, d.base, d.head.Commit, d.theirs.Commit)
	if err != nil {
		return nil, err
	}
	theirs := git.Head{Branch: d.theirs.Branch, Commit: d.theirs.Commit}
	commit := mergeCommit(d.head, theirs, merge.Tree)
	if len(merge.Conflicts) > 0 {
		commit = git.Commit{Parents: []git.ID{d.head.Commit}, Message: fmt.Sprintf("Take in the changes of '%s' that do not clash\n", theirs.Branch)}
		commit.Tree, err = p.markClashes(ctx, merge)
		if err != nil {
			return nil, err
		}
	}
	id, err := p.Mover.NewCommit(ctx, commit)
	if err != nil {
		return nil, err
	}
	// It is not recorded as our own, which a refusal would turn into claims. It is screened and pushed as an agent's merge is.
	record := ledger.Commit{ID: id, Parent: d.head.Commit, Branch: d.head.Branch}
	return p.planMove(ctx, ledger.MoveIntent{Branch: d.head.Branch, From: d.head.Commit, To: id, Commits: []ledger.Commit{record}}, false)
}

func mergeCommit(ours, theirs git.Head, tree git.ID) git.Commit {
	return git.Commit{Tree: tree, Parents: []git.ID{ours.Commit, theirs.Commit}, Message: fmt.Sprintf("Merge branch '%s' into %s\n", theirs.Branch, ours.Branch)}
}

// markClashes keeps the merge's tree with its markers labelled, and returns it with our side of each clash.
func (p *planner) markClashes(ctx context.Context, merge git.Merged) (settled git.ID, err error) {
	m := merger{tree: p.Tree, paths: map[string]bool{}}
	for _, path := range merge.Conflicts {
		m.paths[path] = true
	}
	result, err := m.labelled(ctx, merge)
	if err != nil {
		return "", err
	}
	if len(result.unmarkable) > 0 {
		return "", p.cannotMark(result.unmarkable)
	}
	ours, err := p.Tree.Repo.FavourOurs(ctx, merge)
	if err != nil {
		return "", err
	}
	index := p.Tree.Repo.UsingIndex(p.Tree.Scratch(session.NewName()))
	if err := index.ReadTree(ctx, merge.Tree); err != nil {
		return "", err
	}
	marked, err := index.TreeWith(ctx, result.version)
	if err != nil {
		return "", err
	}
	p.clashes = clashes{result.marked, marked}
	files := maps.Clone(result.version)
	for path, file := range files {
		files[path] = git.Entry{Mode: file.Mode, ID: ours[path]}
	}
	return index.TreeWith(ctx, files)
}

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
	return r.Tasks.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Merging, task.MergingFrom = "", git.Head{} })
}

// commitMerge changes no file, and does nothing while any is unsettled.
func (r *Resolver) commitMerge(ctx context.Context, c task.Current) (done bool, err error) {
	l, err := r.Tree.Store.Read(ctx)
	if err != nil || claims.AnyInConflict(l) {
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

// planConclusion puts the merge commit in the stand-in's place, and makes it one with a turn's commit that is alone on top.
// If the stand-in is pushed, or has a person's commit on top, all stay as they are, and the merge commit follows them.
func (r *Resolver) planConclusion(ctx context.Context, c task.Current, l *ledger.Ledger) (intent ledger.MoveIntent, renamed map[git.ID]git.ID, err error) {
	branch := c.Head.Branch
	unpushed, err := r.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Head.Commit}, NotOnRemotes: "*", Limit: push.MaxOutgoing})
	if err != nil {
		return intent, nil, err
	}
	intent = ledger.MoveIntent{Branch: branch, From: c.Head.Commit}
	record := ledger.Commit{Parent: c.Head.Commit, Branch: branch}
	merge := mergeCommit(c.Head, c.MergingFrom, c.Head.Commit+"^{tree}")
	var above []git.Commit
	if i := slices.Index(git.IDs(unpushed), c.Merging); i >= 0 && canReplay(unpushed[:i], l, branch) {
		above, intent.Replaced = unpushed[:i], git.IDs(unpushed[:i+1])
		record.Parent = unpushed[i].Parent()
		merge.Tree, merge.Parents[0] = unpushed[i].Tree, record.Parent
	}
	folds := len(above) == 1 && l.Commit(above[0].ID, branch).Own
	if folds {
		merge.Tree, merge.Author, merge.Message = above[0].Tree, above[0].Author, merge.Message+"\n"+above[0].Message
		record.Turns = slices.Clone(l.Commit(above[0].ID, branch).Turns)
	}
	record.ID, err = r.Mover.NewCommit(ctx, merge)
	if err != nil {
		return intent, nil, err
	}
	intent.To, intent.Commits = record.ID, []ledger.Commit{record}
	if folds {
		return intent, map[git.ID]git.ID{c.Head.Commit: record.ID}, nil
	}
	renamed, _, err = r.Mover.Rebuild(ctx, above, l, &intent)
	return intent, renamed, err
}

// canReplay reports whether commits are all turns' to move.
func canReplay(commits []git.Commit, l *ledger.Ledger, branch string) bool {
	return !slices.ContainsFunc(commits, git.Commit.IsMerge) && !slices.ContainsFunc(commits, func(commit git.Commit) bool {
		record := l.Commit(commit.ID, branch)
		return record == nil || record.Blocked != ""
	})
}
