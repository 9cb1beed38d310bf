package resolve

import (
	"context"
	"fmt"
	"maps"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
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
	record := ledger.Commit{ID: id, Parent: d.head.Commit, Branch: d.head.Branch, PlainMerge: len(merge.Conflicts) == 0}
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
	marked, err := p.treeWith(ctx, merge.Tree, result.version)
	if err != nil {
		return "", err
	}
	p.clashes = clashes{result.marked, marked}
	files := maps.Clone(result.version)
	for path, file := range files {
		files[path] = git.Entry{Mode: file.Mode, ID: ours[path]}
	}
	return p.treeWith(ctx, marked, files)
}
