package push

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// MaxOutgoing bounds a list of unpushed commits. More than the ledger remembers cannot all be turns' work.
const MaxOutgoing = 2000

// Outgoing is what a push of one branch would publish.
type Outgoing struct {
	branch string
	To     git.RemoteBranch
	// tip is the branch's commit, and theirs the remote's as last seen.
	tip, theirs git.ID
	// lastPushed is set for a merged task, whose name on the remote may have gone to another.
	lastPushed git.ID
	// Commits lists what would go out, children first: the newest commit of a finished turn, and every unpushed one below it.
	Commits []git.Commit
	// upstreamTip is the tip of an upstream on another remote, whose commits go along without being listed.
	upstreamTip git.ID
	ledger      *ledger.Ledger
	request     Request
}

func (o *Outgoing) turns() []ledger.TurnID {
	var turns []ledger.TurnID
	for _, commit := range o.Commits {
		if record := o.ledger.Commit(commit.ID, o.branch); record != nil {
			turns = lists.AppendNew(turns, record.Turns...)
		}
	}
	return turns
}

func (o *Outgoing) listeners() []ledger.SessionKey { return claims.Listeners(o.ledger, o.turns()) }

// remoteGlob matches every branch of the push remote.
func (o *Outgoing) remoteGlob() string {
	return strings.TrimPrefix(o.To.Siblings(), "refs/remotes/") + "*"
}

// Unpushed lists a branch's commits that its push target lacks, children first.
func (p Planner) Unpushed(ctx context.Context, branch string, to git.RemoteBranch, request Request) (*Outgoing, error) {
	config, err := p.Tree.Config(ctx)
	if err != nil {
		return nil, err
	}
	o := &Outgoing{branch: branch, To: to, request: request}
	// Read first, so that no commit is recorded that the tip does not show yet.
	o.ledger, err = p.Tree.Store.Read(ctx)
	if err != nil {
		return nil, err
	}
	if branch == "" {
		o.Commits, err = p.onNoBranch(ctx, o)
		return o, err
	}
	o.tip, err = p.Tree.Repo.Resolve(ctx, git.BranchRef(branch))
	if err != nil {
		return nil, err
	}
	span := git.Range{From: []git.ID{o.tip}, Limit: MaxOutgoing}
	if request.OnRemote != nil {
		span.Limit = 0
	}
	if to.Remote != "" {
		o.theirs, err = p.Tree.Repo.Resolve(ctx, to.Tracking)
		if err != nil {
			return nil, err
		}
		span.Not = []git.ID{o.theirs}
		if o.theirs == "" {
			span.NotOnRemotes = o.remoteGlob()
		}
	}
	if upstream, ok := config.Upstream(branch); ok && upstream != to {
		pulled, err := p.Tree.Repo.Resolve(ctx, upstream.Tracking)
		if err != nil {
			return nil, err
		}
		span.Not = append(span.Not, pulled)
		if upstream.Remote != to.Remote {
			o.upstreamTip = pulled
		}
	}
	if request.OnRemote != nil {
		span.Not, span.NotOnRemotes, o.upstreamTip = request.OnRemote, "", ""
	}
	// The usual case needs no git: the commit that was just made lies right on the remote's.
	if made := request.JustMade; made.ID == o.tip && len(made.Parents) == 1 && span.NotOnRemotes == "" && slices.Equal(span.Not, made.Parents) {
		o.Commits = []git.Commit{made}
		return o, nil
	}
	if request.OnRemote == nil {
		if err := p.withoutTarget(ctx, o, config, &span); err != nil {
			return nil, err
		}
	}
	o.Commits, err = p.Tree.Repo.Log(ctx, span)
	return o, err
}

// Reconcile finds what to push, and squares the ledger with what people have pushed or rewritten.
func (p *Pusher) Reconcile(ctx context.Context, branch string, to git.RemoteBranch, request Request) (*Outgoing, error) {
	o, err := p.Unpushed(ctx, branch, to, request)
	if err != nil {
		return nil, err
	}
	landed, err := p.FollowRecords(ctx, o)
	if err == nil && len(landed) > 0 {
		err = p.recordLanded(ctx, o, landed, false)
	}
	if err != nil {
		return nil, err
	}
	o.Commits = ancestorsOf(o.Commits, o.tip, func(id git.ID) bool {
		record := o.ledger.Commit(id, branch)
		return request.Confirmed[id] || record != nil && record.Branch == branch && !record.Pushed && o.ledger.AllFinished(record.Turns)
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
