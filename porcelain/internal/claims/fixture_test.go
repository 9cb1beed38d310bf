package claims

import (
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

var (
	start  = time.Unix(1_800_000_000, 0)
	onMain = git.Head{Branch: "main", Commit: "c1"}
)

func image(content string) ledger.Image {
	return ledger.Image{Mode: git.Regular, Digest: git.ID(content)}
}

// bookOf has a turn for each letter of the states, such as "a" open or "b" finished. They ended in that order, and each has its own session.
func bookOf(states ...ledger.TurnState) *Book {
	l := &ledger.Ledger{Turns: map[ledger.TurnID]*ledger.Turn{}, Claims: ledger.ByPath[*ledger.Claim]{}, Withheld: ledger.ByPath[*ledger.Hold]{}}
	for i, state := range states {
		name := string(rune('a' + i))
		l.Turns[ledger.TurnID(name)] = &ledger.Turn{
			ID: ledger.TurnID(name), Name: name, Session: ledger.SessionKey(name), Listener: ledger.SessionKey(name), State: state, Ended: start.Add(time.Duration(i)),
		}
	}
	return &Book{Ledger: l, Now: start, SnapshotOf: func(*ledger.Call) *ledger.Snapshot { return &ledger.Snapshot{} }}
}

// give makes a claim whose owners are the letters, in that order.
func (b *Book) give(path, letters string) *ledger.Claim {
	claim := &ledger.Claim{Head: onMain, After: image("left")}
	for _, letter := range letters {
		claim.Join(ledger.TurnID(letter))
	}
	b.Claims[path] = claim
	return claim
}

func (b *Book) begin(turn ledger.TurnID, kind ledger.CallKind, named ...string) *ledger.Call {
	call := &ledger.Call{ID: "call of " + string(turn), Kind: kind, Before: ledger.ByPath[ledger.Image]{}, Explained: ledger.ByPath[ledger.Image]{}, Touched: ledger.ByPath[bool]{}, Doubted: ledger.ByPath[bool]{}}
	for _, path := range named {
		call.Before[path] = image("old")
	}
	b.OpenCall(*b.Turns[turn], call)
	return call
}

func (b *Book) owners(path string) (letters string) {
	if claim := b.Claims[path]; claim != nil {
		for _, id := range OwnerIDs(claim) {
			letters += string(id)
		}
	}
	return letters
}

func letters(turns []*ledger.Turn) (all string) {
	for _, id := range TurnIDs(turns) {
		all += string(id)
	}
	return all
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const (
	open       = ledger.Open
	finished   = ledger.Finished
	unfinished = ledger.Unfinished
)
