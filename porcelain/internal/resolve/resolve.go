// Package resolve brings the remote's commits into a worktree that a pull or a replay must leave alone,
// and puts everyone's changes back on top, with markers where they clash.
package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Resolver resolves in one worktree.
type Resolver struct {
	Tree     *worktree.Locked
	Planner  push.Planner
	Fetcher  *pull.Fetcher
	Mover    *move.Mover
	Tracker  *track.Tracker
	Reporter *report.Reporter
	Tasks    *task.Watcher
	// MergesTargets is true in the pr flow, where a task takes its target in.
	MergesTargets bool
}

// divergence is how the checked-out branch stands to the remote's.
type divergence struct {
	head   git.Head
	theirs pull.Tip
	// own are the unpushed commits, children first, and base is the commit under them.
	own  []git.Commit
	base git.ID
	// borrowed are those of own that a task was started on, and that the remote has had on another branch, such as a closed task's.
	borrowed []git.Commit
	// removed is true if base has commits that the remote has taken away, and which are to go here too.
	removed bool
	// branchIsNew is true if the remote lacks the branch, so that theirs is only a commit.
	branchIsNew bool
	// byMerge is true if theirs is to be merged in. No commit is then replayed.
	byMerge bool
	// taken is a commit of the branch whose work theirs has, and merged is true if that has ended the task.
	taken  git.ID
	merged bool
}

// newBase names the commit that the branch moves to, for a person and for git.
func (d *divergence) newBase() string {
	if d.branchIsNew {
		return d.theirs.Commit.Short()
	}
	return d.theirs.Revision()
}

// refusal is why nothing can be changed, with the way round it.
type refusal struct{ why, remedy string }

func (r *refusal) Error() string { return r.why }

// Plan fetches, and works out how the branch can move with everyone's changes. The plan is nil
// if there is no need. If it cannot move, Plan says why and returns false.
func (r *Resolver) Plan(ctx context.Context) (planned *Resolution, possible bool, err error) {
	d, err := r.diverge(ctx)
	if err == nil && d != nil {
		planned, err = r.plan(ctx, d)
	}
	// status would otherwise go on naming resolve as the way off a merged task.
	if refused, ok := errors.AsType[*refusal](err); ok && d != nil && d.merged {
		stuck := report.Problemf("%s is merged, and resolve cannot move the later work: %s", phrase.Quote(d.head.Branch), refused.why).Hint(refused.remedy)
		if err := r.Tasks.Change(ctx, d.head.Branch, func(task *ledger.Task) { task.Stuck = stuck.Text() }); err != nil {
			return nil, false, err
		}
	}
	return planned, err == nil, r.explain(err)
}

func (r *Resolver) diverge(ctx context.Context) (*divergence, error) {
	c, err := r.Tasks.Current(ctx)
	if err != nil {
		return nil, err
	}
	if busy, err := r.Tree.Obstacle(ctx, c.Head); err != nil {
		return nil, err
	} else if busy != nil {
		return nil, r.notNow(busy.Detail)
	}
	if c.IsTask && r.MergesTargets {
		return r.taskDivergence(ctx)
	}
	return r.findDivergence(ctx, c.Head)
}

// explain makes a note of a refusal, and returns any other error.
func (r *Resolver) explain(err error) error {
	if refused, ok := errors.AsType[*refusal](err); ok {
		r.Reporter.Note(report.Problemf("nothing was changed: %s", refused.why).Hint(refused.remedy))
		return nil
	}
	return err
}

func (r *Resolver) notNow(why string) *refusal {
	return &refusal{why, "once that is mended, run: " + r.Reporter.Hints.Command("resolve")}
}

func (r *Resolver) notFetched(err error) *refusal {
	return &refusal{"the fetch failed: " + phrase.ErrorText(err), r.Reporter.Hints.Again(err, "once that is mended, run: ", "resolve")}
}

// byGit names the command that can do what resolve cannot.
func (r *Resolver) byGit(d *divergence, why string) *refusal {
	command := pull.RebaseCommand(d.head.Branch, d.theirs.RemoteBranch)
	switch {
	case d.byMerge:
		return &refusal{why, "run, settle and commit: " + r.Reporter.Hints.Shell("git merge --autostash "+phrase.ShellWord(d.theirs.Revision()))}
	case d.merged:
		return &refusal{why, task.LeaveByGit(d.head.Branch, d.theirs.Commit, d.taken, r.Reporter.Hints)}
	case d.removed, d.taken != "":
		command = fmt.Sprintf("git rebase --autostash --onto %s %s %s", phrase.ShellWord(d.newBase()), d.base.Short(), phrase.ShellWord(d.head.Branch))
	}
	return &refusal{why, "a person can run: " + r.Reporter.Hints.Shell(command+" && "+r.Reporter.Hints.Call("safe-push"))}
}

// findDivergence looks at the branch that pushes go to, and then at the one that pulls come from. It returns nil if neither has news.
func (r *Resolver) findDivergence(ctx context.Context, head git.Head) (*divergence, error) {
	target, pushes, err := r.Planner.Target(ctx, head.Branch)
	if err != nil {
		return nil, err
	}
	followed, err := r.Fetcher.FetchFollowed(ctx, head.Branch)
	if err != nil {
		return nil, r.notFetched(err)
	}
	tips := []pull.Tip{followed}
	// Should the push remote be out of reach, the push says so.
	if pushes && followed.Remote != "" && followed.Remote != target.Remote {
		if pushed, err := r.Fetcher.FetchFor(ctx, head.Branch, target); err == nil {
			tips = []pull.Tip{pushed, followed}
		}
	}
	for _, tip := range tips {
		if tip.Gone {
			gone := pull.DeletedBranchNote(tip.RemoteBranch, r.Reporter.Hints)
			return nil, &refusal{gone.What, gone.Remedy}
		}
		if tip.Commit == "" {
			continue
		}
		if d, err := r.compare(ctx, head, tip); err != nil || d != nil {
			return d, err
		}
	}
	if !pushes {
		return nil, nil
	}
	return r.belowRemoved(ctx, head, target)
}

// belowRemoved serves a branch that the remote does not have yet, and that was started on commits which the remote has
// since removed. It is to move to the newest of its commits that the remote still has.
func (r *Resolver) belowRemoved(ctx context.Context, head git.Head, target git.RemoteBranch) (*divergence, error) {
	pushed, err := r.Tree.Repo.Resolve(ctx, target.Tracking)
	if err != nil || pushed != "" {
		return nil, err
	}
	o, err := r.Planner.Unpushed(ctx, head.Branch, target, push.Request{})
	if err != nil || len(o.Commits) == 0 {
		return nil, err
	}
	fork := o.Commits[len(o.Commits)-1].Parent()
	if fork == "" {
		return nil, nil
	}
	d, err := r.compare(ctx, head, pull.Tip{RemoteBranch: target, Commit: fork})
	if d != nil {
		d.branchIsNew = true
	}
	return d, err
}

func (r *Resolver) compare(ctx context.Context, head git.Head, theirs pull.Tip) (*divergence, error) {
	o, err := r.Planner.Unpushed(ctx, head.Branch, theirs.RemoteBranch, push.Request{})
	if err != nil {
		return nil, err
	}
	removed, err := r.Planner.Removed(ctx, o)
	if err != nil {
		return nil, err
	}
	d := &divergence{head: head, theirs: theirs, own: o.Commits, base: head.Commit}
	if i := slices.IndexFunc(o.Commits, func(commit git.Commit) bool { return removed[commit.ID] }); i >= 0 {
		d.own, d.removed = o.Commits[:i], true
	}
	if len(d.own) > 0 {
		d.base = d.own[len(d.own)-1].Parent()
	}
	if current, err := r.Tree.Repo.Contains(ctx, head.Commit, theirs.Commit); err != nil || current && !d.removed {
		return nil, err
	}
	if rewritten, err := r.Tree.Rewritten(ctx, head.Branch, head.Commit, theirs.Commit); err != nil {
		return nil, err
	} else if rewritten && !d.removed {
		force := "git push --force-with-lease " + phrase.ShellWord(theirs.Label()) + " " + phrase.ShellWord(head.Branch)
		return nil, &refusal{"pushed commits were rewritten here, and this would bring the old ones back", "to replace the remote's, a person can run: " + r.Reporter.Hints.Shell(force)}
	}
	based, err := r.Tree.Repo.Contains(ctx, theirs.Commit, d.base)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(d.own, git.Commit.IsMerge) && !d.removed && r.MergesTargets {
		// A task's merge of its target cannot be replayed, and one more merge does no harm there.
		if c, err := r.Tasks.Current(ctx); err != nil {
			return nil, err
		} else if c.IsTask {
			return r.along(ctx, c, task.Course{To: theirs.RemoteBranch, Tip: theirs.Commit, ByMerge: true})
		}
	}
	if slices.ContainsFunc(d.own, git.Commit.IsMerge) || !based && !d.removed {
		merge := "git switch " + phrase.ShellWord(head.Branch) + " && git merge --autostash " + phrase.ShellWord(theirs.Revision())
		return nil, &refusal{phrase.Quote(head.Branch) + " has commits from another branch", "a person can run: " + r.Reporter.Hints.Shell(merge+" && "+r.Reporter.Hints.Call("safe-push"))}
	}
	return d, nil
}

func (r *Resolver) tell(p *Resolution) {
	d := p.divergence
	what := fmt.Sprintf("moved %s to %s, at %s, with everyone's changes on top", phrase.Quote(d.head.Branch), phrase.Quote(d.theirs.String()), d.theirs.Commit.Short())
	switch {
	case len(p.clashes) > 0:
		what = fmt.Sprintf("began to merge %s, at %s, into %s", phrase.Quote(d.theirs.String()), d.theirs.Commit.Short(), phrase.Quote(d.head.Branch))
	case d.byMerge:
		what = fmt.Sprintf("merged %s, at %s, into %s", phrase.Quote(d.theirs.String()), d.theirs.Commit.Short(), phrase.Quote(d.head.Branch))
	case d.branchIsNew:
		what = fmt.Sprintf("moved %s back to %s, with everyone's changes on top", phrase.Quote(d.head.Branch), d.newBase())
	}
	if paths := p.Intent.Files.Paths(); len(paths) > 0 {
		what += "; that changed " + phrase.List(paths)
	}
	if d.removed {
		what += "; what the remote had removed is gone here too, and was at " + d.base.Short()
	}
	r.Reporter.Note(report.Noticef("%s", what))
	persons := slices.DeleteFunc(slices.Clone(p.marked), func(path string) bool { return p.Intent.Claims[path].Claim != nil })
	if len(persons) > 0 {
		r.Reporter.Note(report.Noticef("a person's uncommitted changes clash with the remote's, and are theirs to settle: there are conflict markers in %s", phrase.List(persons)))
	}
}
