package porcelain

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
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
	// borrowed is the tip of an upstream on another remote, whose commits go along without being in commits.
	borrowed git.ID
	ledger   *ledger.Ledger
}

func (o *outgoing) turns() []ledger.TurnID {
	var turns []ledger.TurnID
	for _, commit := range o.commits {
		if record := o.ledger.Commit(commit.ID, o.branch); record != nil {
			turns = lists.AppendNew(turns, record.Turns...)
		}
	}
	return turns
}

// unpushed lists a branch's commits that its push target lacks, children first.
func (w *site) unpushed(ctx context.Context, branch string, to git.RemoteBranch, limit int) (*outgoing, error) {
	config, err := w.tree.Config(ctx)
	if err != nil {
		return nil, err
	}
	o := &outgoing{branch: branch, to: to}
	// Read first, so that no commit is recorded that the tip does not show yet.
	if o.ledger, err = w.tree.Store.Read(ctx); err != nil {
		return nil, err
	}
	if o.tip, err = w.tree.Repo.Resolve(ctx, git.BranchRef(branch)); err != nil {
		return nil, err
	}
	span := git.Range{From: []git.ID{o.tip}, Limit: limit}
	if to.Remote != "" {
		if o.theirs, err = w.tree.Repo.Resolve(ctx, to.Tracking); err != nil {
			return nil, err
		}
		if span.Not = []git.ID{o.theirs}; o.theirs == "" {
			span.NotOnRemotes = to.Remote + "/*"
		}
	}
	if upstream, ok := config.Upstream(branch); ok && upstream != to {
		pulled, err := w.tree.Repo.Resolve(ctx, upstream.Tracking)
		if err != nil {
			return nil, err
		}
		if span.Not = append(span.Not, pulled); upstream.Remote != to.Remote {
			o.borrowed = pulled
		}
	}
	if w.onRemote != nil {
		span.Not, span.NotOnRemotes, o.borrowed = w.onRemote, "", ""
	}
	// The usual case needs no git: the commit that was just made lies right on the remote's.
	if made := w.lastMade; made.ID == o.tip && len(made.Parents) == 1 && span.NotOnRemotes == "" && slices.Equal(span.Not, made.Parents) {
		o.commits = []git.Commit{made}
		return o, nil
	}
	o.commits, err = w.tree.Repo.Log(ctx, span)
	return o, err
}

// outgoing finds what to push, and squares the ledger with what people have pushed or rewritten.
func (w *site) outgoing(ctx context.Context, branch string, to git.RemoteBranch) (*outgoing, error) {
	o, err := w.unpushed(ctx, branch, to, maxOutgoing)
	if err != nil {
		return nil, err
	}
	if err := w.reconcile(ctx, o); err != nil {
		return nil, err
	}
	o.commits = ancestorsOf(o.commits, o.tip, func(id git.ID) bool {
		record := o.ledger.Commit(id, branch)
		return w.confirmed[id] || record != nil && record.Branch == branch && !record.Pushed && o.ledger.AllFinished(record.Turns)
	})
	return o, nil
}

// ancestorsOf follows first parents from tip to a wanted commit, and returns it with its ancestors among commits.
func ancestorsOf(commits []git.Commit, tip git.ID, wanted func(git.ID) bool) []git.Commit {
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
func (w *site) reconcile(ctx context.Context, o *outgoing) error {
	head, err := w.tree.Repo.Head(ctx)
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
		if pushed, _ := w.tree.Repo.Contains(ctx, o.theirs, record.ID); pushed {
			landed = append(landed, record.ID)
		} else if carried, _ := w.tree.Repo.Contains(ctx, head.Commit, record.ID); carried && head.Branch != "" && o.ledger.Commit(record.ID, head.Branch).Branch != head.Branch {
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
	return w.tree.Update(ctx, func(l *ledger.Ledger) {
		l.Forget(o.branch, gone...)
		for _, commit := range l.Commits {
			if commit.Branch == o.branch && slices.Contains(moved, commit.ID) {
				commit.Branch = head.Branch
			}
		}
	})
}
