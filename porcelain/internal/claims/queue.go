package claims

import (
	"cmp"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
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
	if slices.ContainsFunc(l.Unpushed(), func(commit *ledger.Commit) bool { return !commit.Local }) {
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
	paths := make([]string, len(turn.Paths))
	for i, path := range turn.Paths {
		paths[i] = string(path)
	}
	return cmp.Or(phrase.List(paths), "its commits")
}
