package porcelain

import (
	"context"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A turn can hold thousands of files, each for a reason of its own.
const maxNotesOfBatch = 10

// heldTogether are files that share a note.
type heldTogether struct {
	hold
	paths     []string
	listeners []ledger.SessionKey
}

// recordHolds releases a batch's skipped files, and records and reports its held ones.
func (w *worktree) recordHolds(ctx context.Context, b *batch) error {
	var groups []*heldTogether
	byHold := map[hold]*heldTogether{}
	err := w.update(ctx, func(l *ledger.Ledger) {
		for _, it := range b.items {
			claim := l.Claims[it.path]
			if claim == nil || !claim.After.Same(it.claim.After) || !it.skipped && it.hold == nil {
				continue
			}
			finished := turnIDs(b.ledger.OwnersIn(it.claim, ledger.Finished))
			if it.skipped {
				claim.Release(finished...)
				continue
			}
			w.reportHeld(it.path, *it.hold)
			record, again := recordHold(l, claim, it)
			record.At = b.head
			untold := slices.DeleteFunc(listenersOf(l, finished), func(key ledger.SessionKey) bool { return slices.Contains(record.Told, key) })
			record.Told = latest(append(record.Told, untold...), maxSaidTopics)
			if it.hold.reason.forName() {
				if claim.Release(finished...); again && !claim.Whole && (w.byHand || len(untold) == 0) {
					continue
				}
			}
			if byHold[*it.hold] == nil {
				byHold[*it.hold] = &heldTogether{hold: *it.hold}
				groups = append(groups, byHold[*it.hold])
			}
			group := byHold[*it.hold]
			group.paths, group.listeners = append(group.paths, it.path), appendNew(group.listeners, untold...)
		}
	})
	if len(groups) > maxNotesOfBatch {
		rest := &heldTogether{hold: hold{detail: "there are more reasons than fit here"}}
		for _, group := range groups[maxNotesOfBatch-1:] {
			rest.paths, rest.listeners = append(rest.paths, group.paths...), appendNew(rest.listeners, group.listeners...)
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
	if it.hold.reason.forName() {
		record = l.Withheld[it.path]
	}
	if again = record != nil && record.Reason == string(it.hold.reason); !again {
		record = &ledger.Hold{Reason: string(it.hold.reason)}
	}
	record.Detail = it.hold.detail
	claim.Mixed, claim.Partner = it.claim.Mixed, it.claim.Partner
	if it.hold.reason.forName() {
		l.Withheld[it.path] = record
	} else {
		claim.Hold = record
	}
	return record, again
}

func turnIDs(turns []*ledger.Turn) []ledger.TurnID {
	ids := make([]ledger.TurnID, len(turns))
	for i, turn := range turns {
		ids[i] = turn.ID
	}
	return ids
}

func (w *worktree) reportHeld(path string, h hold) {
	held := Held{ledger.Path(path), h.reason, h.detail}
	if h.reason == HeldSecretContent {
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
	if group.reason == HeldProtected {
		w.noteProtected(group.listeners, branch, group.detail, uncommitted(group.paths)+" and nothing was pushed")
		return
	}
	reason := ""
	if group.reason != "" {
		reason = " (" + string(group.reason) + ")"
	}
	text := fmt.Sprintf("held %s%s: %s\nhint: %s", list(group.paths), reason, group.detail, w.remedy(group.reason, group.paths))
	if group.reason == HeldSecretContent {
		text = scan.Redact(text) // The secret may be in the file's name.
	}
	w.tell(Problem, group.listeners, "", "%s", text)
}

func uncommitted(paths []string) string {
	if len(paths) == 1 {
		return list(paths) + " is uncommitted"
	}
	return list(paths) + " are uncommitted"
}

// noteProtected speaks once per session and branch, however many turns run into the rule.
func (w *worktree) noteProtected(listeners []ledger.SessionKey, branch, why, consequence string) {
	command := w.hint("propose BRANCH")
	if w.checkEnabled(w.repo.Top) != nil {
		command = w.shellHint("git switch -c BRANCH && hermes-git safe-push")
	}
	w.tell(Problem, listeners, "protected "+branch, "%s, so %s. Run: %s", why, consequence, command)
}

// remedy ends with the command that resolves a hold. Where a person must edit
// the file, that is commit-turn, since their edit makes the work theirs.
func (w *worktree) remedy(reason Reason, paths []string) string {
	commit := w.hint("commit-turn " + pathArguments(paths))
	switch reason {
	case HeldSecretName:
		line := "path:GLOB"
		if len(paths) == 1 {
			line = show(scan.Finding{Category: scan.SecretFile, Path: paths[0]}.AllowLine())
		}
		return `add it to .gitignore; or, if it holds no secret, a person can commit and push "` + line + `" in ` + filters.AllowlistFile + ", and run: " + commit
	case HeldAgentState, HeldExcluded:
		return "it is never committed automatically; a person can ignore it, or run: " + w.shellHint("git add "+pathArguments(paths)+" && git commit")
	case HeldSecretContent:
		return "remove the secret, then run: " + commit
	case HeldTooLarge:
		if len(paths) > maxListed {
			return "check git status, and if that is meant, run: " + w.hint("commit-turn --all")
		}
		return "ignore it or track it with git lfs, then run: " + commit
	case HeldSubmodule:
		return "push the submodule, or ignore or declare the nested repository, then run: " + commit
	case HeldMixed:
		return "to commit it whole, with everyone's lines, run: " + commit
	case HeldShared:
		return "it lands when that has finished; " + w.flushAllHint()
	case HeldBranchChanged:
		return "switch back and flush; or, to commit it here, run: " + w.hint("flush --all")
	case HeldRefused:
		return "fix what the remote refuses, then run: " + commit
	case HeldDetached:
		return "switch to a branch, then run: " + w.hint("flush --all")
	case HeldCommitFailed:
		return "fix the cause and flush; or, if that means editing the file, run: " + commit
	case HeldBusy:
		return "once that is over, run: " + w.hint("flush")
	case HeldProtected:
		return "run: " + w.hint("propose BRANCH")
	}
	return "see: " + w.hint("status")
}
