// Package propose gives work a branch of its own, and leaves that branch for a fresh base when it is over.
package propose

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Proposer switches the branch of one worktree.
type Proposer struct {
	Tree     *worktree.Locked
	Tasks    *task.Watcher
	Planner  push.Planner
	Fetcher  *pull.Fetcher
	Puller   *pull.Puller
	Mover    *move.Mover
	Reporter *report.Reporter
	Branches session.Branches
	// Listener is the caller's session, which hears of a switch.
	Listener ledger.SessionKey
	// Pattern names a branch that nobody has named. {slug} in it stands for the subject.
	Pattern string
	// WithRequest is true if a new branch is to get a pull request.
	WithRequest bool
}

// Ready fails if git is in the middle of something. The error says to run command again.
func (p *Proposer) Ready(ctx context.Context, command string) error {
	busy, err := p.busy(ctx)
	if err != nil || busy == "" {
		return err
	}
	return phrase.Problemf("cannot switch branches: %s", busy).Hint("once that is over, run: " + p.Reporter.Hints.Command(command))
}

func (p *Proposer) busy(ctx context.Context) (string, error) {
	head, err := p.Tree.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	obstacle, err := p.Tree.Obstacle(ctx, head)
	if err != nil || obstacle == nil || obstacle.Reason != hold.Busy {
		return "", err
	}
	return obstacle.Detail, nil
}

const inMerge = "the merge of its target waits for the conflict markers to be removed"

// cannotLeave says what must end before a task's branch can be left, if anything.
func (p *Proposer) cannotLeave(ctx context.Context, c task.Current) (string, error) {
	if p.Tasks.InMerge(ctx, c) {
		return inMerge, nil
	}
	return p.busy(ctx)
}

// AtHead switches to a new branch at HEAD, with everyone's uncommitted work and the turns' unpushed commits. If it is
// given no name, the first of those commits provides one, or else the subject. From a merged task it takes only the later work.
func (p *Proposer) AtHead(ctx context.Context, branch, subject string) (started bool, err error) {
	if branch != "" {
		if err := p.checkName(ctx, branch); err != nil {
			return false, err
		}
	}
	from, unpushed, err := p.unpushed(ctx)
	switch {
	case err != nil:
		return false, err
	case p.Tasks.InMerge(ctx, from):
		p.Reporter.Note(report.Problemf("%s was not left: %s", phrase.Quote(from.Head.Branch), inMerge).Hint("to see the files, run: " + p.Reporter.Hints.Command("status")))
		return false, nil
	case from.State() != ledger.Merged:
		return true, p.begin(ctx, from, unpushed.handOver(), branch, unpushed.subject(subject))
	}
	why, err := p.leaveMerged(ctx, from, &named{branch, subject})
	if err != nil || why.What == "" {
		return err == nil, err
	}
	return false, p.stay(ctx, from, why)
}

// Start begins a task for work that has this subject. The branch starts below a person's
// unpushed commits. If the work cannot do without them, nothing moves, and the hold says why.
func (p *Proposer) Start(ctx context.Context, subject string) (*hold.Hold, error) {
	from, unpushed, err := p.unpushed(ctx)
	if err != nil {
		return nil, err
	}
	intent := unpushed.handOver()
	persons := slices.IndexFunc(unpushed.commits, unpushed.isPersons)
	// Where no remote has any of the history, there is nothing to start below.
	if bottom := unpushed.bottom(); persons >= 0 && bottom != "" {
		var obstacle string
		if intent, obstacle, err = p.leavePersonsBehind(ctx, unpushed, bottom); err != nil {
			return nil, err
		} else if obstacle != "" {
			commit := unpushed.commits[persons]
			return hold.New(hold.Protected, "the task's branch must start below a person's unpushed commit "+commit.ID.Short()+" "+phrase.Excerpt(commit.Subject())+", but "+obstacle), nil
		}
	}
	return nil, p.begin(ctx, from, intent, "", unpushed.subject(subject))
}

func (p *Proposer) leavePersonsBehind(ctx context.Context, unpushed stack, bottom git.ID) (intent *ledger.SwitchIntent, obstacle string, err error) {
	if unpushed.head.Branch == "" {
		if stranded, err := p.Tree.Repo.Log(ctx, git.Range{From: []git.ID{unpushed.belowTurns()}, NotOnRemotes: "*", NotOnBranches: true, Limit: 1}); err != nil || len(stranded) > 0 {
			return nil, "no branch would keep that commit", err
		}
	}
	return p.replay(ctx, unpushed, bottom)
}

// StartForCommits begins a task if finished turns have made commits of their own on the branch.
func (p *Proposer) StartForCommits(ctx context.Context) error {
	_, unpushed, err := p.unpushed(ctx)
	if err != nil || !slices.ContainsFunc(unpushed.turns(), unpushed.isFinished) {
		return err
	}
	if busy, err := p.busy(ctx); err != nil || busy != "" {
		return err
	}
	h, err := p.Start(ctx, "")
	if h != nil {
		p.Reporter.TellProtected(unpushed.listeners(), unpushed.head.Branch, h.Detail, phrase.Count(len(unpushed.turns()), "commit")+" cannot be pushed")
	}
	return err
}

// begin completes the plan of a switch to a new branch, and carries it out.
func (p *Proposer) begin(ctx context.Context, from task.Current, intent *ledger.SwitchIntent, branch, subject string) error {
	next, err := p.Tasks.Successor(ctx, from)
	if err != nil {
		return err
	}
	subject = p.Tree.Redact(subject)
	var onRemote []string
	if branch == "" {
		if onRemote, err = p.namesOnRemote(ctx, subject); err != nil {
			return err
		}
	}
	unlock, err := p.Tree.Tasks.LockNames(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.Tasks.Prune(ctx); err != nil {
		return err
	}
	if branch == "" {
		first := 1
		// Many clones that race for the next number would each lose many times.
		if lostTwice := intent.Keeps == "" && from.IsTask && from.Head.Branch != freeName(p.Pattern, subject, nil, 1); lostTwice {
			first = 100 + rand.IntN(900)
		}
		if branch, err = p.pickName(ctx, subject, onRemote, first); err != nil {
			return err
		}
	}
	next.Start, next.Created = intent.Task.Start, intent.To.Commit
	if isRenamedInMerge := p.Tasks.InMerge(ctx, from); isRenamedInMerge {
		next.OpenMerge = from.OpenMerge
	}
	next.Subject, next.Request.Wanted = subject, p.WithRequest
	intent.To.Branch, intent.Task = branch, &next
	for i := range intent.Commits {
		intent.Commits[i].Branch, intent.Commits[i].Pushed = branch, false
	}
	return p.switchTo(ctx, intent)
}
