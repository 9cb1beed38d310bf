package hold

import (
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Cause tells apart the holds of one reason that are treated differently.
type Cause string

// The causes.
const (
	Usual            Cause = "usual"
	Tracked          Cause = "tracked"
	InMessage        Cause = "message"
	UnreadArchive    Cause = "archive"
	ManyFiles        Cause = "many-files"
	OverSize         Cause = "size"
	NestedRepository Cause = "nested"
	CutShort         Cause = "cut-short"
	Marked           Cause = "marked"
	MendedByPerson   Cause = "mended"
	Committed        Cause = "committed"
	Discarded        Cause = "discarded"
	BesideConflict   Cause = "beside"
	InSubmodule      Cause = "in-submodule"
	TwoBranches      Cause = "two-branches"
	Overlooked       Cause = "overlooked"
)

// Allowable reports whether a person's allow lifts the hold.
func (k Kind) Allowable() bool {
	return k.Reason == SecretContent && k.Cause != InMessage || k.Reason == SecretName || k.Reason == PersonalData || k.Cause == UnreadArchive
}

// IsAsInHead reports whether a file is held although git sees no change in it.
func (k Kind) IsAsInHead() bool { return k.Cause == Committed || k.Cause == Discarded }

// StandsApart reports whether a turn is whole without an untracked file that is held so.
func (k Kind) StandsApart() bool {
	return k.Reason.ForName() || k.Cause == OverSize || k.Cause == NestedRepository
}

// causeInWords is for a record from before causes were stored. The words are those of that time.
func causeInWords(record *ledger.Hold) Cause {
	for _, old := range []struct {
		reason Reason
		words  string
		cause  Cause
	}{
		{SecretContent, " of the commit message looks like ", InMessage},
		{TooLarge, "it is an archive", UnreadArchive},
		{TooLarge, "the turn changed", ManyFiles},
		{Conflict, "resolve has left", Marked},
		{Conflict, "but no turn removed them", MendedByPerson},
		{Conflict, " the conflict", BesideConflict},
	} {
		if Reason(record.Reason) == old.reason && strings.Contains(record.Detail, old.words) {
			return old.cause
		}
	}
	return Usual
}
