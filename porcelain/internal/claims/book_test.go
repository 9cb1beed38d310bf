package claims

import (
	"fmt"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestAnEditOfAClaimedFile(t *testing.T) {
	for name, tt := range map[string]struct {
		earlier  ledger.TurnState
		solo     bool
		found    *ledger.Image
		owners   string
		released int
	}{
		"joins an open turn, whatever it finds":     {open, false, new(image("other")), "ab", 0},
		"joins queued work that is as it was left":  {finished, false, new(image("left")), "ab", 0},
		"joins unfinished work":                     {unfinished, false, new(image("left")), "ab", 0},
		"starts afresh once the work is committed":  {finished, false, nil, "b", 0},
		"starts afresh after a person's edit":       {finished, false, new(image("other")), "b", 1},
		"does not wait for a lone call's leftovers": {unfinished, true, new(image("left")), "b", 0},
	} {
		b := bookOf(tt.earlier, open)
		b.Turns["a"].Solo = tt.solo
		b.give("f", "a").Hold = &ledger.Hold{At: onMain}
		claim := b.Claim(&ledger.Call{Turn: "b"}, Edit{Path: "f", Before: tt.found, After: image("new")})
		expect(t, name, b.owners("f"), tt.owners)
		expect(t, name+": releases", len(b.Released), tt.released)
		expect(t, name+": is to be tried", hold.Untried(claim.Hold), true)
	}
}

func TestAnUncommittedFileStartsFromTheNewHead(t *testing.T) {
	b := bookOf(open, open)
	b.give("f", "a").Before = new(image("committed"))
	older := git.Head{Branch: "main", Commit: "c0"}
	claim := b.Claim(&ledger.Call{Turn: "a"}, Edit{Path: "f", Head: older, After: image("left"), Restarts: true, Authors: []ledger.TurnID{"b", "forgotten"}})
	expect(t, "head", claim.Head, older)
	expect(t, "before-image", claim.Before, nil)
	expect(t, "owners", b.owners("f"), "ba")
}

func TestWhoseACommandsChangeIs(t *testing.T) {
	for name, tt := range map[string]struct {
		beside func(*Book)
		owners string
	}{
		"alone":                       {func(*Book) {}, "a"},
		"beside another command":      {func(b *Book) { b.begin("b", ledger.ShellCall) }, "ab"},
		"beside a tool that names it": {func(b *Book) { b.begin("b", ledger.FileCall, "f") }, ""},
		"beside a tool for another":   {func(b *Book) { b.begin("b", ledger.FileCall, "g") }, "a"},
		"beside sync-read":            {func(b *Book) { b.begin("b", ledger.WatchCall) }, "a"},
		"beside a call that is over":  {func(b *Book) { b.begin("b", ledger.ShellCall).Over = true }, "a"},
		"beside a call of long ago":   {func(b *Book) { b.begin("b", ledger.ShellCall); b.Now = start.Add(11 * time.Minute) }, "a"},
		"after a pull has brought it": {func(b *Book) { MarkAccountedFor(b.Ledger, "f", image("new")) }, ""},
		"on top of a pull":            {func(b *Book) { MarkAccountedFor(b.Ledger, "f", image("pulled")) }, "a"},
	} {
		b := bookOf(open, open)
		call := b.begin("a", ledger.ShellCall)
		tt.beside(b)
		b.ClaimCommand(TakeCall(b.Ledger, call.ID), []Edit{{Path: "f", After: image("new")}})
		expect(t, name, b.owners("f"), tt.owners)
	}
}

func TestAShareThatIsOnlyPresumed(t *testing.T) {
	for name, tt := range map[string]struct {
		then   func(*Book, *ledger.Call)
		owners string
	}{
		"stays while the call runs":     {func(b *Book, _ *ledger.Call) { b.Now = start.Add(9 * time.Minute) }, "ab"},
		"stays once the call returns":   {func(b *Book, call *ledger.Call) { b.ClaimCommand(TakeCall(b.Ledger, call.ID), nil) }, "ab"},
		"lapses after ten minutes":      {func(b *Book, _ *ledger.Call) { b.Now = start.Add(11 * time.Minute) }, "a"},
		"lapses if the call is denied":  {func(b *Book, call *ledger.Call) { TakeCall(b.Ledger, call.ID) }, "a"},
		"lapses if its turn ends first": {func(b *Book, _ *ledger.Call) { b.Abandon("b") }, "a"},
	} {
		b := bookOf(open, open)
		other := b.begin("b", ledger.ShellCall)
		b.ClaimCommand(&ledger.Call{Turn: "a"}, []Edit{{Path: "f", After: image("new")}})
		tt.then(b, other)
		b.DropPresumptions()
		expect(t, name, b.owners("f"), tt.owners)
	}
}

func TestACommandGetsTheLinesThatItWroteBeforeAToolsEdit(t *testing.T) {
	b := bookOf(open, open)
	command := b.begin("a", ledger.ShellCall)
	b.SnapshotOf = func(*ledger.Call) *ledger.Snapshot { return &ledger.Snapshot{Taken: start} }
	found := image("by the command")
	found.Stamp.Changed = start.UnixNano() + 1
	claim := b.Claim(&ledger.Call{Turn: "b"}, Edit{Path: "f", Before: &found, After: image("by both")})
	b.ClaimCommand(TakeCall(b.Ledger, command.ID), []Edit{{Path: "f", After: image("by both")}})
	expect(t, "owners", b.owners("f"), "ba")
	expect(t, "before-image", claim.Before, nil)
}

func TestAPersonTakesOverOneNameOfARename(t *testing.T) {
	for owners, left := range map[string]string{"a": "", "ab": "b"} {
		b := bookOf(finished, open)
		b.give("old", "a").Partner, b.give("new", owners).Partner = "new", "old"
		b.ReleaseToPerson([]string{"old"})
		expect(t, "the other name, owned by "+owners, b.owners("new"), left)
		expect(t, "this name", b.owners("old"), "")
	}
}

func TestJoinTrails(t *testing.T) {
	expect(t, "of none", JoinTrails(nil, nil), nil)
	got := JoinTrails(&ledger.Trail{Fleeting: []git.ID{"x"}}, &ledger.Trail{ByGit: true, Fleeting: []git.ID{"x", "y"}})
	expect(t, "of two", fmt.Sprint(*got), "{true [x y] []}")
}

func TestAsFound(t *testing.T) {
	const asInHead = "as in HEAD"
	for name, c := range map[string]struct {
		begin func(*Book)
		want  string
	}{
		"no call":                   {func(*Book) {}, "now"},
		"a tool for another file":   {func(b *Book) { b.begin("a", ledger.FileCall, "other") }, "now"},
		"a tool for the file":       {func(b *Book) { b.begin("a", ledger.FileCall, "f") }, "old"},
		"a command":                 {func(b *Book) { b.begin("a", ledger.ShellCall) }, asInHead},
		"a command that is over":    {func(b *Book) { b.begin("a", ledger.ShellCall).Over = true }, "now"},
		"a command beside a pull":   {func(b *Book) { b.begin("a", ledger.ShellCall).Explained["f"] = image("pulled") }, "pulled"},
		"a command and then a tool": {func(b *Book) { b.begin("a", ledger.ShellCall); b.begin("b", ledger.FileCall, "f") }, asInHead},
		"a command on a dirty file": {func(b *Book) {
			b.begin("a", ledger.ShellCall)
			b.SnapshotOf = func(*ledger.Call) *ledger.Snapshot {
				return &ledger.Snapshot{Dirty: ledger.ByPath[ledger.DirtyFile]{"f": {Image: image("dirty")}}}
			}
		}, "dirty"},
	} {
		b, got := bookOf(open, open), asInHead
		c.begin(b)
		if found := b.AsFound("f", image("now")); found != nil {
			got = string(found.Digest)
		}
		expect(t, name, got, c.want)
	}
}
