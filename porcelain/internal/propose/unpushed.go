package propose

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// stack is a run of commits at the top of a branch, with what the ledger knows of them.
type stack struct {
	head git.Head
	// commits has children before their parents.
	commits []git.Commit
	ledger  *ledger.Ledger
}

// unpushed lists the commits under HEAD that no remote is known to have.
func (p *Proposer) unpushed(ctx context.Context) (task.Current, stack, error) {
	current, err := p.Tasks.Current(ctx)
	if err != nil {
		return current, stack{}, err
	}
	s, err := p.stackOf(ctx, current.Head, git.Range{NotOnRemotes: "*", Not: []git.ID{current.Pushed}})
	return current, s, err
}

func (p *Proposer) stackOf(ctx context.Context, head git.Head, span git.Range) (s stack, err error) {
	s.ledger, err = p.Tree.Store.Read(ctx)
	if err != nil {
		return s, err
	}
	s.head, span.From, span.Limit = head, []git.ID{head.Commit}, push.MaxOutgoing
	s.commits, err = p.Tree.Repo.Log(ctx, span)
	return s, err
}

func (s stack) record(id git.ID) *ledger.Commit { return s.ledger.Commit(id, s.head.Branch) }

// isPersons is true of a commit that no turn made, or that holds a person's work.
func (s stack) isPersons(commit git.Commit) bool {
	record := s.record(commit.ID)
	return record == nil || record.Blocked != ""
}

func (s stack) isFinished(commit git.Commit) bool {
	return s.ledger.AllFinished(s.record(commit.ID).Turns)
}

// turns returns the commits that turns made, children first.
func (s stack) turns() []git.Commit { return slices.DeleteFunc(slices.Clone(s.commits), s.isPersons) }

func (s stack) listeners() []ledger.SessionKey {
	var turns []ledger.TurnID
	for _, commit := range s.turns() {
		turns = lists.AppendNew(turns, s.record(commit.ID).Turns...)
	}
	return claims.Listeners(s.ledger, turns)
}

// subject is that of the turns' oldest commit, if they have one that is no merge.
func (s stack) subject(otherwise string) string {
	if turns := slices.DeleteFunc(s.turns(), git.Commit.IsMerge); len(turns) > 0 {
		return turns[len(turns)-1].Subject()
	}
	return otherwise
}

// below follows first parents from HEAD, and returns the first commit that is not passed over or not in the stack.
func (s stack) below(passOver func(git.Commit) bool) git.ID {
	at := s.head.Commit
	for _, commit := range s.commits {
		if commit.ID == at && passOver(commit) {
			at = commit.Parent()
		}
	}
	return at
}

// bottom is the commit that the stack stands on.
func (s stack) bottom() git.ID { return s.below(func(git.Commit) bool { return true }) }

// belowTurns is what the branch keeps when it gives up the turns' commits at its tip.
func (s stack) belowTurns() git.ID {
	hasPersons := slices.ContainsFunc(s.commits, s.isPersons)
	return s.below(func(commit git.Commit) bool {
		mayHidePersons := hasPersons && commit.IsMerge()
		return !s.isPersons(commit) && !mayHidePersons
	})
}

// handOver plans a task that starts at HEAD, and takes over the turns' commits as they are.
func (s stack) handOver() *ledger.SwitchIntent {
	intent := &ledger.SwitchIntent{From: s.head, To: git.Head{Commit: s.head.Commit}, Keeps: s.belowTurns(), Task: &ledger.Task{Start: s.bottom()}}
	records := s.stuckBelow()
	for _, commit := range slices.Backward(s.commits) {
		records = append(records, s.record(commit.ID))
	}
	for _, record := range records {
		if record != nil {
			intent.Replaced, intent.Commits = append(intent.Replaced, record.ID), append(intent.Commits, *record)
		}
	}
	return intent
}

// stuckBelow lists the commits that this branch cannot push, although they have reached the remote on another.
func (s stack) stuckBelow() []*ledger.Commit {
	if problem := s.ledger.PushProblem; problem == nil || problem.Branch != s.head.Branch {
		return nil
	}
	inStack := git.IDs(s.commits)
	return slices.DeleteFunc(s.ledger.Unpushed(), func(record *ledger.Commit) bool {
		return record.Branch != s.head.Branch || slices.Contains(inStack, record.ID)
	})
}

// replay plans a task that starts at another commit, with copies of the turns' commits, or says why there can be none.
func (p *Proposer) replay(ctx context.Context, s stack, onto git.ID) (intent *ledger.SwitchIntent, obstacle string, err error) {
	turns := s.turns()
	if slices.ContainsFunc(turns, git.Commit.IsMerge) {
		return nil, "a merge cannot be replayed", nil
	}
	move := &ledger.MoveIntent{Branch: s.head.Branch, To: onto}
	renamed, conflicts, err := p.Mover.Rebuild(ctx, turns, s.ledger, move)
	if errors.Is(err, git.ErrConflict) {
		return nil, "the turns' commits conflict there in " + phrase.List(conflicts), nil
	} else if err != nil {
		return nil, "", err
	}
	intent = &ledger.SwitchIntent{
		From: s.head, To: git.Head{Commit: move.To}, Keeps: s.belowTurns(), Task: &ledger.Task{Start: onto},
		Replaced: git.IDs(turns), Commits: move.Commits, Renamed: renamed,
	}
	obstacle, err = p.inTheWay(ctx, intent)
	return intent, obstacle, err
}
