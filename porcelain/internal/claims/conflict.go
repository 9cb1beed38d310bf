package claims

import (
	"cmp"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// KeepInConflict takes in a person's edit of work that resolve holds, which stays queued. It reports false for any other claim.
func KeepInConflict(claim *ledger.Claim, now ledger.Image) bool {
	switch claim.Conflict {
	case "":
		return false
	case ledger.BesideConflict:
		claim.Mixed = cmp.Or(claim.Mixed, hold.ChangedByPerson)
	default:
		claim.Conflict = ledger.MendedByPerson
	}
	claim.After = now
	return true
}

// ConflictAfterEdit is a file's part in a conflict once a turn has edited it, or a person has named it.
func ConflictAfterEdit(claim *ledger.Claim) ledger.ConflictPart {
	switch {
	case claim == nil:
		return ""
	case claim.Conflict == ledger.MendedByPerson:
		return ledger.InConflict
	}
	return claim.Conflict
}

// UniteConflict gives all the work that resolve holds to the last finished turn that has any of it, so that it lands in one commit.
func UniteConflict(l *ledger.Ledger) {
	var parts []*ledger.Claim
	var finished []*ledger.Turn
	for _, claim := range l.Claims {
		if claim.Conflict != "" {
			parts, finished = append(parts, claim), append(finished, l.OwnersIn(claim, ledger.Finished)...)
		}
	}
	if len(finished) == 0 {
		return
	}
	last := slices.MaxFunc(finished, byEnd)
	for _, claim := range parts {
		if !claim.OwnedBy(last.ID) {
			claim.Owners, claim.Hold = append([]ledger.Owner{{Turn: last.ID}}, claim.Owners...), nil
		}
	}
}

// AnyInConflict reports whether resolve holds any work.
func AnyInConflict(l *ledger.Ledger) bool {
	for _, claim := range l.Claims {
		if claim.Conflict != "" {
			return true
		}
	}
	return false
}
