package commit

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// recordHolds releases a batch's skipped files, and records and reports its held ones.
func (c *Committer) recordHolds(ctx context.Context, b *batch) error {
	if err := c.recordKeptSides(ctx, b); err != nil {
		return err
	}
	var held report.HeldGroups
	err := c.Tree.Update(ctx, func(l *ledger.Ledger) {
		for _, it := range b.items {
			claim := l.Claims[it.path]
			if editedSince := claim == nil || !claim.After.Same(it.claim.After); editedSince || it.isPending() {
				continue
			}
			finished := claims.TurnIDs(b.ledger.OwnersIn(it.claim, ledger.Finished))
			if it.skipped {
				claim.Release(finished...)
				continue
			}
			c.Reporter.Held(it.path, *it.hold)
			record, again := recordHold(l, claim, it)
			record.At, record.Tried = b.head, time.Now()
			untold := slices.DeleteFunc(claims.Listeners(l, finished), func(key ledger.SessionKey) bool { return slices.Contains(record.Told, key) })
			record.Told = lists.Latest(append(record.Told, untold...), maxTold)
			if it.hold.Reason.ForName() {
				claim.Release(finished...)
				// A call by hand hears each time, so that a script fails whenever it changes the file.
				if oldNews := again && !claim.Whole && !c.Interactive && len(untold) == 0; oldNews {
					continue
				}
			}
			held.Add(it.path, *it.hold, untold)
		}
	})
	c.Reporter.TellHeld(held, b.head.Branch)
	return err
}

// A hold remembers this many of the sessions that have heard of it.
const maxTold = 200

// recordHold keeps who has been told for as long as the reason stays the same.
func recordHold(l *ledger.Ledger, claim *ledger.Claim, it *item) (record *ledger.Hold, again bool) {
	record = claim.Hold
	if it.hold.Reason.ForName() {
		record = l.Withheld[it.path]
	}
	if again = record != nil && record.Reason == string(it.hold.Reason); !again {
		record = &ledger.Hold{Reason: string(it.hold.Reason)}
	}
	record.Cause, record.Detail, record.Turn, record.Apart = string(it.hold.Cause), it.hold.Detail, it.hold.Turn, !it.asPart().Counts()
	claim.Mixed, claim.CopyOf, claim.Partner = it.claim.Mixed, it.claim.CopyOf, it.claim.Partner
	record.Copy = ""
	if it.secretCopy {
		record.Copy = it.claim.After.Digest
	}
	if it.hold.Reason.ForName() {
		l.Withheld[it.path] = record
	} else {
		claim.Hold = record
	}
	return record, again
}
