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
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A merge that clashes is committed at once, with our side of each clash, so that none of the target's files counts as anybody's
// change. The worktree gets the markers, and the task takes no push meanwhile. ConcludeMerge then puts the settled files into that commit.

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
	tree, message := merge.Tree, fmt.Sprintf("Merge branch '%s' into %s\n", d.theirs.Branch, d.head.Branch)
	if len(merge.Conflicts) > 0 {
		if tree, err = p.markClashes(ctx, merge); err != nil {
			return nil, err
		}
		// Should the commit be pushed as it is, a reviewer has to know.
		message += "\nWhere the two clash, this commit keeps only the side of its first parent.\n"
	}
	id, err := p.Mover.NewCommit(ctx, git.Commit{Tree: tree, Parents: []git.ID{d.head.Commit, d.theirs.Commit}, Message: message})
	if err != nil {
		return nil, err
	}
	// It is not recorded as our own, which a refusal would turn into claims. It is screened and pushed as an agent's merge is.
	record := ledger.Commit{ID: id, Parent: d.head.Commit, Branch: d.head.Branch}
	return p.planMove(ctx, ledger.MoveIntent{Branch: d.head.Branch, From: d.head.Commit, To: id, Commits: []ledger.Commit{record}}, false)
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

// ConcludeMerge lets the current task be pushed again once the markers of its merge are gone.
func (r *Resolver) ConcludeMerge(ctx context.Context) error {
	c, err := r.Tasks.Current(ctx)
	if err != nil || c.Merging == "" {
		return err
	}
	if r.Tasks.InMerge(ctx, c) {
		l, err := r.Tree.Store.Read(ctx)
		if err != nil || claims.AnyInConflict(l) {
			return err
		}
		if err := r.fold(ctx, l, c.Head, c.Merging); err != nil {
			return err
		}
	}
	return r.Tasks.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Merging = "" })
}

// fold makes one commit of a merge and the turn's commit that settled it. With other commits in between, both stay as they are.
func (r *Resolver) fold(ctx context.Context, l *ledger.Ledger, head git.Head, merge git.ID) error {
	record, waiting := l.Commit(head.Commit, head.Branch), l.Commit(merge, head.Branch)
	if record == nil || !record.Own || record.Pushed || record.Parent != merge || waiting == nil || waiting.Pushed {
		return nil
	}
	both, err := r.Tree.Repo.Log(ctx, git.Range{From: []git.ID{head.Commit}, Limit: 2})
	if err != nil {
		return err
	}
	settled := both[0]
	settled.Parents, settled.Message = both[1].Parents, both[1].Subject()+"\n\n"+settled.Message
	id, err := r.Mover.NewCommit(ctx, settled)
	if err != nil {
		return err
	}
	intent := ledger.MoveIntent{
		Branch: head.Branch, From: head.Commit, To: id, Replaced: []git.ID{head.Commit, merge},
		Commits: []ledger.Commit{{ID: id, Parent: settled.Parent(), Branch: head.Branch, Turns: slices.Clone(record.Turns)}},
	}
	err = r.Mover.Run(ctx, ledger.Intent{Move: &intent}, r.Mover.Replay(intent))
	if _, overtaken := errors.AsType[*move.Failure](err); overtaken {
		return nil
	} else if err == nil {
		r.Reporter.Renamed(map[git.ID]git.ID{head.Commit: id})
	}
	return err
}
