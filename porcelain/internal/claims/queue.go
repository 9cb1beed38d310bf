package claims

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Queued lists the finished turns that have uncommitted work, oldest first.
func Queued(l *ledger.Ledger) []*ledger.Turn {
	seen := map[*ledger.Turn]bool{}
	var turns []*ledger.Turn
	for _, claim := range l.Claims {
		if turn := CommittingTurn(l, claim); turn != nil && !seen[turn] {
			seen[turn], turns = true, append(turns, turn)
		}
	}
	slices.SortFunc(turns, byEnd)
	return turns
}

func byEnd(a, b *ledger.Turn) int { return a.Ended.Compare(b.Ended) }

// CommittingTurn is the last finished turn to have edited a file, or the other name of its rename.
func CommittingTurn(l *ledger.Ledger, claim *ledger.Claim) *ledger.Turn {
	finished := l.OwnersIn(claim, ledger.Finished)
	if len(finished) == 0 {
		return nil
	}
	if partner := l.Claims[string(claim.Partner)]; partner != nil {
		finished = append(finished, l.OwnersIn(partner, ledger.Finished)...)
	}
	return slices.MaxFunc(finished, byEnd)
}

// PendingTurn is a turn whose work is not to be published yet.
type PendingTurn struct {
	Session string           `json:"session"`
	State   ledger.TurnState `json:"state"`
	Paths   []ledger.Path    `json:"paths"`
	ID      ledger.TurnID    `json:"-"`
}

// Pending lists the open and unfinished turns that have files or commits.
func Pending(l *ledger.Ledger) []PendingTurn {
	work := map[*ledger.Turn][]ledger.Path{}
	for _, commit := range l.Unpushed() {
		for _, id := range commit.Turns {
			if turn := l.Turns[id]; turn.State != ledger.Finished {
				work[turn] = []ledger.Path{}
			}
		}
	}
	for _, path := range l.Claims.Paths() {
		for _, turn := range l.OwnersIn(l.Claims[path], ledger.Open, ledger.Unfinished) {
			work[turn] = append(work[turn], ledger.Path(scan.Redact(path)))
		}
	}
	var turns []PendingTurn
	for turn, paths := range work {
		turns = append(turns, PendingTurn{turn.Name, turn.State, paths, turn.ID})
	}
	slices.SortFunc(turns, func(a, b PendingTurn) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), cmp.Compare(a.State, b.State))
	})
	return turns
}

// ForgetSolvedProblem clears the last push problem once no work waits because of it.
func ForgetSolvedProblem(l *ledger.Ledger) {
	if l.PushProblem == nil || l.PushProblem.Confirmed != "" {
		return
	}
	// A problem that an earlier release stored names no branch.
	waits := func(commit *ledger.Commit) bool {
		return !commit.Local && (l.PushProblem.Branch == "" || l.PushProblem.Branch == commit.Branch)
	}
	if slices.ContainsFunc(l.Unpushed(), waits) {
		return
	}
	for _, claim := range l.Claims {
		if claim.Refused != "" || claim.Hold != nil && hold.Reason(claim.Hold.Reason) == hold.Protected {
			return
		}
	}
	l.PushProblem = nil
}

// Describe names the turn's work.
func Describe(turn PendingTurn) string {
	return cmp.Or(phrase.List(lists.As[string](turn.Paths)), "its commits")
}

// Due sorts the queued turns for a turn end. The untried ones come oldest first. The others are
// those that could now end differently, with the one that has waited longest for a retry first.
func Due(l *ledger.Ledger, head git.Head, closed bool) (untried, retries []*ledger.Turn) {
	isUntried, lastTried := map[*ledger.Turn]bool{}, map[*ledger.Turn]time.Time{}
	for _, claim := range l.Claims {
		turn := CommittingTurn(l, claim)
		if turn == nil {
			continue
		}
		// An unfinished turn's part may have been committed by hand, once HEAD has moved.
		waiting := l.HasOpenOwner(claim) || l.HasUnfinishedOwner(claim) && claim.Hold != nil && claim.Hold.At == head
		switch {
		case hold.Untried(claim.Hold):
			isUntried[turn] = true
		case hold.WorthRetrying(claim.Hold, hold.Moment{Head: head, Closed: closed, Waiting: waiting}):
			lastTried[turn] = claim.Hold.Tried
		}
	}
	maps.DeleteFunc(lastTried, func(turn *ledger.Turn, _ time.Time) bool { return isUntried[turn] })
	return slices.SortedFunc(maps.Keys(isUntried), byEnd), slices.SortedFunc(maps.Keys(lastTried), func(a, b *ledger.Turn) int {
		return cmp.Or(lastTried[a].Compare(lastTried[b]), byEnd(a, b))
	})
}

// CarryHolds notes that a commit of other files has moved HEAD, which changes no hold's reason.
func CarryHolds(l *ledger.Ledger, from git.Head, to git.ID) {
	for _, claim := range l.Claims {
		if claim.Hold != nil && claim.Hold.At == from && hold.Reason(claim.Hold.Reason) != hold.TooLarge {
			claim.Hold.At.Commit = to
		}
	}
	for _, record := range l.Withheld {
		if record.At == from {
			record.At.Commit = to
		}
	}
}
