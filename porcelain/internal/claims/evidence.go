package claims

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Evidence is all that is known of one change to one file.
type Evidence struct {
	// Class is that of the command that was running. With none, it is Reading.
	Class ledger.Class
	// Background is true if that command went on after its call, and TakesAll for the turn of run or sync-read.
	Background, TakesAll bool

	// Named is true if the command gives the file by its own name, and Covered if it names it, a folder or a glob as what it writes.
	Named, Covered bool
	// ByProduct is true for a lockfile, a test's snapshot or a generated file.
	ByProduct bool
	// OwnFile is true if the turn has edited the file, and InCommit if the command has committed it.
	OwnFile, InCommit bool
	// LikeFormatter is true if only spacing and punctuation changed, or if the change came straight after the file's edit.
	LikeFormatter bool

	Saved Save
	// BeforeStart is true if it changed while the command was waiting for permission.
	BeforeStart bool
	// CameIntoView is true if it was there all along, where git could not see it.
	CameIntoView bool
	// HostsState is true for the logs and databases that an agent's host writes.
	HostsState bool
	// NewDuringCheck is true if it appeared while the check was running too.
	NewDuringCheck bool
}

// Save is what an editor's traces say of a change.
type Save int

// The kinds of Save.
const (
	NotSaved Save = iota
	Saved
	// SavedUnder means that the file has changed again since the save, and still has its lines.
	SavedUnder
)

// Author is whose a change is.
type Author int

// The kinds of Author.
const (
	Person Author = iota
	Turn
	// Host changes are nobody's work, and need no note.
	Host
)

// Verdict is whose a change is. One that may be the turn's or not is given to the turn, with the cause for holding it as Mixed.
type Verdict struct {
	Author Author
	Mixed  string
}

// Whose decides whose a change is. That it happened while the agent was at work is no evidence: people edit while tests run.
func Whose(e Evidence) Verdict {
	canWrite := e.Covered || e.Class == ledger.Anything ||
		e.ByProduct && e.Class.Includes(ledger.Checking) || (e.OwnFile || e.InCommit) && e.Class.Includes(ledger.Linting)
	formatted := e.OwnFile && e.LikeFormatter
	saved := e.Saved
	if e.Named || e.TakesAll {
		saved = NotSaved
	}
	switch {
	case e.HostsState && !e.Named:
		return Verdict{Author: Host}
	case e.BeforeStart, e.CameIntoView && !e.TakesAll, saved == Saved, !canWrite && !formatted:
		return Verdict{Author: Person}
	case saved == SavedUnder:
		return Verdict{Turn, hold.SavedByEditor}
	case formatted, e.Covered:
		return Verdict{Author: Turn}
	case e.Class == ledger.Anything && e.Background:
		return Verdict{Turn, hold.DuringBackgroundCommand}
	case e.Class == ledger.Anything && e.NewDuringCheck:
		return Verdict{Turn, hold.ChangedDuringCheck}
	}
	return Verdict{Author: Turn}
}

// EvidenceOf returns what the ledger and a file's name tell of a change during a command.
func EvidenceOf(l *ledger.Ledger, call *ledger.Call, path string) Evidence {
	reach, claim := call.Reach, l.Claims[path]
	return Evidence{
		Class: reach.Class, Background: call.ID == BackgroundID(call.Turn), TakesAll: call.ID == WatchID(call.Turn),
		// A check names the files that it reads, but a script may name the one that it writes.
		Named:     reach.NamesItself(path) || reach.Class == ledger.Anything && slices.Contains(call.Mentions, ledger.Path(path)),
		Covered:   reach.Covers(path),
		ByProduct: reach.Class.Includes(ledger.Checking) && filters.ByProductName(path),
		OwnFile:   claim != nil && hasEdited(claim, call.Turn),
	}
}

// EvidenceBetweenCalls is EvidenceOf for a turn's own file, where only a background command of the turn can be running.
func EvidenceBetweenCalls(l *ledger.Ledger, turn ledger.TurnID, path string) Evidence {
	if background := FindCall(l, BackgroundID(turn)); background != nil {
		return EvidenceOf(l, background, path)
	}
	return Evidence{Class: ledger.Reading, OwnFile: true}
}

// LastOpenEditor returns the open turn that edited a file last, or nil.
func LastOpenEditor(l *ledger.Ledger, path string) *ledger.Turn {
	if claim := l.Claims[path]; claim != nil {
		for _, owner := range slices.Backward(claim.Owners) {
			if turn := l.Turns[owner.Turn]; turn.State == ledger.Open && owner.Presumed == "" {
				return turn
			}
		}
	}
	return nil
}

// OnlyFormatting reports whether two texts differ in nothing but spacing, quotes, commas and semicolons.
func OnlyFormatting(a, b []byte) bool {
	bare := func(text []byte) []byte { return bytes.ReplaceAll(BareLines(text), []byte("\n"), nil) }
	return bytes.Equal(bare(a), bare(b))
}

// BareLines returns a text without what a formatter may change within a line.
func BareLines(text []byte) []byte {
	return slices.DeleteFunc(slices.Clone(text), func(c byte) bool { return strings.IndexByte(" \t\r'\"`,;", c) >= 0 })
}
