package porcelain

import (
	"context"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A turn can hold thousands of files, each for a reason of its own.
const maxNotesOfBatch = 10

// heldTogether are files that share a note.
type heldTogether struct {
	hold.Hold
	paths     []string
	listeners []ledger.SessionKey
}

// recordHolds releases a batch's skipped files, and records and reports its held ones.
func (w *worktree) recordHolds(ctx context.Context, b *batch) error {
	var groups []*heldTogether
	byHold := map[hold.Hold]*heldTogether{}
	err := w.update(ctx, func(l *ledger.Ledger) {
		for _, it := range b.items {
			claim := l.Claims[it.path]
			if claim == nil || !claim.After.Same(it.claim.After) || !it.skipped && it.hold == nil {
				continue
			}
			finished := claims.TurnIDs(b.ledger.OwnersIn(it.claim, ledger.Finished))
			if it.skipped {
				claim.Release(finished...)
				continue
			}
			w.reportHeld(it.path, it.hold)
			record, again := recordHold(l, claim, it)
			record.At = b.head
			untold := slices.DeleteFunc(claims.Listeners(l, finished), func(key ledger.SessionKey) bool { return slices.Contains(record.Told, key) })
			record.Told = lists.Latest(append(record.Told, untold...), maxSaidTopics)
			if it.hold.Reason.ForName() {
				if claim.Release(finished...); again && !claim.Whole && (w.byHand || len(untold) == 0) {
					continue
				}
			}
			if byHold[*it.hold] == nil {
				byHold[*it.hold] = &heldTogether{Hold: *it.hold}
				groups = append(groups, byHold[*it.hold])
			}
			group := byHold[*it.hold]
			group.paths, group.listeners = append(group.paths, it.path), lists.AppendNew(group.listeners, untold...)
		}
	})
	if len(groups) > maxNotesOfBatch {
		rest := &heldTogether{Hold: hold.Hold{Detail: "there are more reasons than fit here"}}
		for _, group := range groups[maxNotesOfBatch-1:] {
			rest.paths, rest.listeners = append(rest.paths, group.paths...), lists.AppendNew(rest.listeners, group.listeners...)
		}
		groups = append(groups[:maxNotesOfBatch-1], rest)
	}
	for _, group := range groups {
		w.noteHeld(group, b.head.Branch)
	}
	return err
}

// recordHold keeps who has been told for as long as the reason stays the same.
func recordHold(l *ledger.Ledger, claim *ledger.Claim, it *item) (record *ledger.Hold, again bool) {
	record = claim.Hold
	if it.hold.Reason.ForName() {
		record = l.Withheld[it.path]
	}
	if again = record != nil && record.Reason == string(it.hold.Reason); !again {
		record = &ledger.Hold{Reason: string(it.hold.Reason)}
	}
	record.Detail = it.hold.Detail
	claim.Mixed, claim.Partner = it.claim.Mixed, it.claim.Partner
	if it.hold.Reason.ForName() {
		l.Withheld[it.path] = record
	} else {
		claim.Hold = record
	}
	return record, again
}

func (w *worktree) reportHeld(path string, h *hold.Hold) {
	held := Held{ledger.Path(path), h.Reason, h.Detail}
	if h.Reason == hold.SecretContent {
		held.Path = ledger.Path(scan.Redact(path))
	}
	if i, listed := w.heldAt[path]; listed {
		w.report.Held[i] = held
		return
	}
	w.heldAt[path] = len(w.report.Held)
	w.report.Held = append(w.report.Held, held)
}

func (w *worktree) noteHeld(group *heldTogether, branch string) {
	if group.Reason == hold.Protected {
		w.noteProtected(group.listeners, branch, group.Detail, phrase.Uncommitted(group.paths)+" and nothing was pushed")
		return
	}
	reason := ""
	if group.Reason != "" {
		reason = " (" + string(group.Reason) + ")"
	}
	text := fmt.Sprintf("held %s%s: %s\nhint: %s", phrase.List(group.paths), reason, group.Detail, hold.Remedy(group.Reason, group.paths, w.hints()))
	if group.Reason == hold.SecretContent {
		text = scan.Redact(text) // The secret may be in the file's name.
	}
	w.tell(Problem, group.listeners, "", "%s", text)
}

// noteProtected speaks once per session and branch, however many turns run into the rule.
func (w *worktree) noteProtected(listeners []ledger.SessionKey, branch, why, consequence string) {
	command := w.hints().For("propose BRANCH")
	if w.checkEnabled(w.repo.Top) != nil {
		command = w.hints().Shell("git switch -c BRANCH && hermes-git safe-push")
	}
	w.tell(Problem, listeners, "protected "+branch, "%s, so %s. Run: %s", why, consequence, command)
}
