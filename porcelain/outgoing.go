package porcelain

import (
	"context"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// More unpushed commits than the ledger remembers cannot all be turns' work.
const maxOutgoing = 2000

// outgoing is what a push of one branch would publish.
type outgoing struct {
	branch string
	to     git.RemoteBranch
	// tip is the branch's commit, and theirs the remote's as last seen.
	tip, theirs git.ID
	// commits are the newest of a finished turn and the unpushed ones under it, children first.
	commits []git.Commit
	ledger  *ledger.Ledger
}

func (o *outgoing) turns() []ledger.TurnID {
	var turns []ledger.TurnID
	for _, commit := range o.commits {
		if record := o.ledger.Commit(commit.ID); record != nil {
			turns = appendNew(turns, record.Turns...)
		}
	}
	return turns
}

// unpushed lists a branch's commits that its push target lacks, children first.
func (w *worktree) unpushed(ctx context.Context, branch string, to git.RemoteBranch, limit int) (*outgoing, error) {
	config, err := w.gitConfig(ctx)
	if err != nil {
		return nil, err
	}
	o := &outgoing{branch: branch, to: to}
	// Read first, so that no commit is recorded that the tip does not show yet.
	if o.ledger, err = w.store.Read(ctx); err != nil {
		return nil, err
	}
	if o.tip, err = w.repo.Resolve(ctx, git.BranchRef(branch)); err != nil {
		return nil, err
	}
	span := git.Range{From: []git.ID{o.tip}, Limit: limit}
	if to.Remote != "" {
		if o.theirs, err = w.repo.Resolve(ctx, to.Tracking); err != nil {
			return nil, err
		}
		if span.Not = []git.ID{o.theirs}; o.theirs == "" {
			span.NotOnRemotes = to.Remote + "/*"
		}
	}
	if upstream, ok := config.Upstream(branch); ok && upstream != to {
		pulled, err := w.repo.Resolve(ctx, upstream.Tracking)
		if err != nil {
			return nil, err
		}
		span.Not = append(span.Not, pulled)
	}
	o.commits, err = w.repo.Log(ctx, span)
	return o, err
}

// outgoing finds what to push, and squares the ledger with what people have pushed or rewritten.
func (w *worktree) outgoing(ctx context.Context, branch string, to git.RemoteBranch) (*outgoing, error) {
	o, err := w.unpushed(ctx, branch, to, maxOutgoing)
	if err != nil {
		return nil, err
	}
	if err := w.reconcile(ctx, o); err != nil {
		return nil, err
	}
	o.commits = under(o.commits, o.tip, func(id git.ID) bool {
		record := o.ledger.Commit(id)
		return w.confirmed[id] || record != nil && !record.Pushed && o.ledger.AllFinished(record.Turns)
	})
	return o, nil
}

// under follows first parents from tip to a wanted commit, and returns it with its ancestors among commits.
func under(commits []git.Commit, tip git.ID, wanted func(git.ID) bool) []git.Commit {
	var found []git.Commit
	reached := map[git.ID]bool{}
	for _, commit := range commits {
		if found == nil && commit.ID == tip {
			tip, reached[commit.ID] = commit.Parent(), wanted(commit.ID)
		}
		if reached[commit.ID] {
			found = append(found, commit)
			for _, parent := range commit.Parents {
				reached[parent] = true
			}
		}
	}
	return found
}

// reconcile settles the recorded commits that are no longer waiting on their branch.
func (w *worktree) reconcile(ctx context.Context, o *outgoing) error {
	head, err := w.repo.Head(ctx)
	if err != nil {
		return err
	}
	waiting := git.IDs(o.commits)
	var landed, moved, gone []git.ID
	for _, record := range o.ledger.Unpushed() {
		if record.Branch != o.branch || slices.Contains(waiting, record.ID) {
			continue
		}
		// The commit may have been garbage-collected, so an error is a no.
		if pushed, _ := w.repo.Contains(ctx, o.theirs, record.ID); pushed {
			landed = append(landed, record.ID)
		} else if carried, _ := w.repo.Contains(ctx, head.Commit, record.ID); carried && head.Branch != "" && head.Branch != o.branch {
			moved = append(moved, record.ID)
		} else {
			gone = append(gone, record.ID)
		}
	}
	if len(landed) > 0 {
		if err := w.recordLanded(ctx, o, landed); err != nil {
			return err
		}
	}
	if len(moved)+len(gone) == 0 {
		return nil
	}
	return w.update(ctx, func(l *ledger.Ledger) {
		l.Forget(gone...)
		for _, commit := range l.Commits {
			if slices.Contains(moved, commit.ID) {
				commit.Branch = head.Branch
			}
		}
	})
}

// objection says why the outgoing commits must not be pushed, if there is a reason, and what to do.
func (w *worktree) objection(ctx context.Context, o *outgoing) (string, error) {
	if removed, err := w.branchRemoved(ctx, o); err != nil || removed {
		return w.deletedBranchNote(o.to), err
	}
	mine, err := w.withoutMergedIn(ctx, o)
	if err != nil {
		return "", err
	}
	var unscanned []git.Commit
	for _, commit := range slices.Backward(mine) {
		record := o.ledger.Commit(commit.ID)
		why, remedy := "", "a person can review and publish it with: "+w.hint("safe-push")
		switch {
		case w.confirmed[commit.ID]:
		case w.wasRemoved(ctx, o, commit.ID):
			why, remedy = "it was removed from "+show(o.to.String()), "to drop it here too, run: "+w.shellHint("git rebase --onto "+shellWord(o.to.String())+" "+commit.ID.Short())
		case record == nil || record.Pushed && record.Branch == o.branch:
			why = "it is not a finished turn's work"
		case record.Blocked != "":
			why = record.Blocked
		case !o.ledger.AllFinished(record.Turns):
			why, remedy = "its turn has not finished", "to publish it as it is, run: "+w.hint("flush --all")
		case !record.Own:
			unscanned = append(unscanned, commit)
		}
		if why != "" {
			return notPushed(commit, why, remedy), nil
		}
	}
	return w.screenCommits(ctx, o, unscanned)
}

func notPushed(commit git.Commit, why, remedy string) string {
	return fmt.Sprintf("nothing was pushed, since that would publish %s %s, and %s\nhint: %s", commit.ID.Short(), excerpt(commit.Subject()), why, remedy)
}

// branchRemoved asks the remote again about a branch that an earlier fetch found deleted.
func (w *worktree) branchRemoved(ctx context.Context, o *outgoing) (bool, error) {
	config, err := w.gitConfig(ctx)
	if upstream, _ := config.Upstream(o.branch); err != nil || !o.ledger.Deleted[o.to.Tracking] || upstream != o.to {
		return false, err
	}
	deleted, err := w.fetch(ctx, o.to)
	return deleted || err != nil, nil
}

func (w *worktree) wasRemoved(ctx context.Context, o *outgoing, commit git.ID) bool {
	return slices.ContainsFunc(o.ledger.Removed[o.to.Tracking], func(tip git.ID) bool {
		contained, _ := w.repo.Contains(ctx, tip, commit)
		return contained
	})
}

// withoutMergedIn leaves out what merges brought in from branches that are on a remote already.
func (w *worktree) withoutMergedIn(ctx context.Context, o *outgoing) ([]git.Commit, error) {
	if !slices.ContainsFunc(o.commits, isMerge) {
		return o.commits, nil
	}
	private, err := w.repo.Log(ctx, git.Range{From: []git.ID{o.commits[0].ID}, NotOnRemotes: "*", Limit: maxOutgoing})
	if err != nil {
		return nil, err
	}
	var mine []git.Commit
	privateIDs, firstParent := git.IDs(private), o.commits[0].ID
	for _, commit := range o.commits {
		if commit.ID == firstParent || slices.Contains(privateIDs, commit.ID) {
			mine = append(mine, commit)
		}
		if commit.ID == firstParent {
			firstParent = commit.Parent()
		}
	}
	return mine, nil
}

func isMerge(commit git.Commit) bool { return len(commit.Parents) > 1 }

// screenCommits holds an agent's own commits to the filters that ours have passed.
// The allowlist is that from under them, which they cannot have changed.
func (w *worktree) screenCommits(ctx context.Context, o *outgoing, commits []git.Commit) (string, error) {
	if len(commits) == 0 {
		return "", nil
	}
	policy, err := w.policyAt(ctx, o.commits[len(o.commits)-1].Parent())
	if err != nil {
		return "", err
	}
	for _, commit := range commits {
		remedy := "take that out of the commit, starting with: " + w.shellHint("git reset "+string(commit.ID.Short())+"^")
		if secret, err := secretInMessage(policy, commit.Message); err != nil || secret != "" {
			return notPushed(commit, secret, remedy), err
		}
		changes, err := w.repo.CommitChanges(ctx, []git.ID{commit.ID}, git.FindRenames)
		if err != nil {
			return "", err
		}
		s, err := w.screen(ctx, policy, changes)
		if err != nil {
			return "", err
		}
		if paths := s.holds.Paths(); len(paths) > 0 {
			h := s.holds[paths[0]]
			return notPushed(commit, fmt.Sprintf("it changes %s (%s): %s", show(paths[0]), h.reason, h.detail), remedy), nil
		}
	}
	return "", nil
}
