package claims

import (
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A call with no after-event stops counting as running after this long.
const longestCall = 10 * time.Minute

// FindCall returns the newest call with this id. Where a host has no call ids,
// an older one with the same input was denied.
func FindCall(l *ledger.Ledger, id string) *ledger.Call {
	for _, call := range slices.Backward(l.Calls) {
		if call.ID == id {
			return call
		}
	}
	return nil
}

// TakeCall is FindCall, and also removes the call.
func TakeCall(l *ledger.Ledger, id string) *ledger.Call {
	call := FindCall(l, id)
	l.Calls = slices.DeleteFunc(l.Calls, func(other *ledger.Call) bool { return other == call })
	return call
}

// WatchID names the call that watches the worktree for a turn that sync-read opened.
func WatchID(turn ledger.TurnID) string { return "watch " + string(turn) }

// BaselineID names the call that has the before-images of a turn whose events come after the fact.
func BaselineID(turn ledger.TurnID) string { return "baseline " + string(turn) }

// InBaseline returns a file as it was at a turn's first event, if it was uncommitted then.
func InBaseline(l *ledger.Ledger, turn ledger.TurnID, path string) (image ledger.Image, found bool) {
	if baseline := FindCall(l, BaselineID(turn)); baseline != nil {
		image, found = baseline.Before[path]
	}
	return image, found
}

func lastsAllTurn(call *ledger.Call) bool {
	return call.Kind == ledger.WatchCall || call.Kind == ledger.BaselineCall
}

// EndCalls stops a turn's calls from counting as running.
func EndCalls(l *ledger.Ledger, id ledger.TurnID) {
	l.Calls = slices.DeleteFunc(l.Calls, func(call *ledger.Call) bool {
		return call.Turn == id && lastsAllTurn(call) && call.Returned.IsZero()
	})
	for _, call := range l.Calls {
		call.Over = call.Over || call.Turn == id
	}
}

// MarkAccountedFor tells the calls in progress that a file's present state is accounted for.
func MarkAccountedFor(l *ledger.Ledger, path string, image ledger.Image) {
	for _, call := range l.Calls {
		if _, named := call.Before[path]; named || call.Kind != ledger.FileCall {
			call.Explained[path] = image
		}
	}
}

// Running reports whether a call may be changing files now. Nobody waits for the watch that sync-read opens.
func Running(call *ledger.Call, now time.Time) bool {
	return !lastsAllTurn(call) && !call.Over && now.Sub(call.Started) < longestCall
}

// MarkOpen records a turn as open, and returns the record.
func MarkOpen(l *ledger.Ledger, turn ledger.Turn) *ledger.Turn {
	if known := l.Turns[turn.ID]; known != nil {
		turn.Joined, turn.Kept = known.Joined, known.Kept
	}
	l.Turns[turn.ID] = &turn
	return &turn
}

// OpenCall records a call that a turn has begun.
func (b *Book) OpenCall(turn ledger.Turn, call *ledger.Call) {
	call.Turn, call.Started = MarkOpen(b.Ledger, turn).ID, b.Now
	b.Calls = append(b.Calls, call)
}

// BackgroundID names the call that watches the worktree while a turn has a command in the background.
func BackgroundID(turn ledger.TurnID) string { return "background " + string(turn) }

// Unread lists the commands that have returned, and whose turns have ended, before their changes could be read.
func Unread(l *ledger.Ledger) []*ledger.Call {
	return slices.DeleteFunc(slices.Clone(l.Calls), func(call *ledger.Call) bool {
		return call.Returned.IsZero() || l.Turns[call.Turn].State == ledger.Open
	})
}

// CommittingCall returns the newest running command whose line names a verb that commits, or nil.
func CommittingCall(l *ledger.Ledger, verb string, now time.Time) *ledger.Call {
	for _, call := range slices.Backward(l.Calls) {
		if slices.Contains(call.Reach.Verbs, verb) && call.Returned.IsZero() && Running(call, now) {
			return call
		}
	}
	return nil
}
