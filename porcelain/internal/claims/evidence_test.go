package claims

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestWhose(t *testing.T) {
	// Each letter is the verdict under one class: Person, Turn, Mixed or Host.
	classes := []ledger.Class{ledger.Reading, ledger.Naming, ledger.Checking, ledger.Linting, ledger.Anything}
	for name, tt := range map[string]struct {
		Evidence
		want string
	}{
		"any file":                          {Evidence{}, "PPPPT"},
		"in a named folder":                 {Evidence{Covered: true}, "TTTTT"},
		"a lockfile":                        {Evidence{ByProduct: true}, "PPTTT"},
		"the turn's own file":               {Evidence{OwnFile: true}, "PPPTT"},
		"in the command's commit":           {Evidence{InCommit: true}, "PPPTT"},
		"formatted":                         {Evidence{OwnFile: true, LikeFormatter: true}, "TTTTT"},
		"formatted, but not the turn's":     {Evidence{LikeFormatter: true}, "PPPPT"},
		"saved":                             {Evidence{Saved: Saved, Covered: true, ByProduct: true, OwnFile: true, LikeFormatter: true}, "PPPPP"},
		"saved, but named":                  {Evidence{Saved: Saved, Covered: true, Named: true}, "TTTTT"},
		"saved, and then rewritten":         {Evidence{Saved: SavedUnder, OwnFile: true}, "PPPMM"},
		"at a permission prompt":            {Evidence{BeforeStart: true, Covered: true, Named: true}, "PPPPP"},
		"out of a nested repository":        {Evidence{CameIntoView: true, Covered: true}, "PPPPP"},
		"the host's log":                    {Evidence{HostsState: true, Covered: true}, "HHHHH"},
		"the host's file, by name":          {Evidence{HostsState: true, Covered: true, Named: true}, "TTTTT"},
		"beside a background command":       {Evidence{Background: true}, "PPPPM"},
		"own file, in the background":       {Evidence{Background: true, OwnFile: true}, "PPPTM"},
		"formatted, in the background":      {Evidence{Background: true, OwnFile: true, LikeFormatter: true}, "TTTTT"},
		"new beside the check":              {Evidence{NewDuringCheck: true}, "PPPPM"},
		"new beside the check, but written": {Evidence{NewDuringCheck: true, Covered: true}, "TTTTT"},
		"under run":                         {Evidence{TakesAll: true, Saved: Saved, CameIntoView: true}, "PPPPT"},
	} {
		var got strings.Builder
		for _, class := range classes {
			tt.Class = class
			if verdict := Whose(tt.Evidence); verdict.Mixed != "" {
				got.WriteByte('M')
			} else {
				got.WriteByte("PTH"[verdict.Author])
			}
		}
		expect(t, name, got.String(), tt.want)
	}
}

func TestOnlyFormatting(t *testing.T) {
	const text = "f('a',b)\nreturn 1\n"
	for other, want := range map[string]bool{
		"f(\r\n\t\"a\",\r\n\tb,\r\n);\r\nreturn 1;": true, "f('a',b)\nreturn 2\n": false, "f('a',b)\n": false, "f(('a',b))\nreturn 1\n": false,
	} {
		expect(t, other, OnlyFormatting([]byte(text), []byte(other)), want)
	}
}

func TestAChangeBetweenTwoEditsWaitsForTheCallThatMayHaveMadeIt(t *testing.T) {
	changed := Edit{Path: "f", Before: new(image("changed")), After: image("edited")}
	b := bookOf(open, open)
	b.give("f", "a")
	script := b.begin("b", ledger.ShellCall)
	claim := b.Claim(&ledger.Call{Turn: "a", Kind: ledger.FileCall}, changed)
	expect(t, "while it runs", claim.Mixed, hold.DuringUnansweredCall)
	expect(t, "owners", b.owners("f"), "ba")
	b.ClaimCommand(TakeCall(b.Ledger, script.ID), []Edit{{Path: "f", After: image("edited")}})
	expect(t, "once it has returned", claim.Mixed, "")

	b = bookOf(open, open)
	b.give("f", "a")
	b.begin("b", ledger.ShellCall).Reach.Class = ledger.Checking
	claim = b.Claim(&ledger.Call{Turn: "a", Kind: ledger.FileCall}, changed)
	expect(t, "beside a check", claim.Mixed, hold.ChangedDuringTurn)
	expect(t, "owners", b.owners("f"), "a")
}

func TestACommitIsSharedOnlyWithCommandsThatCanCommit(t *testing.T) {
	b := bookOf(open, open, open)
	b.begin("b", ledger.ShellCall).Reach.Class = ledger.Checking
	b.begin("c", ledger.ShellCall)
	RecordAgentCommits(b.Ledger, &ledger.Call{Turn: "a"}, []ledger.Commit{{ID: "c2", Branch: "main"}}, start)
	expect(t, "its turns", fmt.Sprint(b.Commits[0].Turns), "[a c]")
}
