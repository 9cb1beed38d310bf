package report

import (
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Held lists a file in the report, in place of any earlier entry for it.
func (r *Reporter) Held(path string, h hold.Hold) {
	held := Held{ledger.Path(r.Mask(path)), h.Reason, r.Mask(h.Detail)}
	if h.Reason == hold.SecretContent {
		held.Path = ledger.Path(scan.Redact(string(held.Path)))
	}
	if i, listed := r.heldAt[path]; listed {
		r.Report.Held[i] = held
		return
	}
	r.heldAt[path] = len(r.Report.Held)
	r.Report.Held = append(r.Report.Held, held)
}

// A turn can hold thousands of files, each for a reason of its own.
const maxNotesOfHolds = 10

// HeldGroups sorts held files into those that can share a note. The zero value is empty.
type HeldGroups struct {
	groups []*heldGroup
	byHold map[hold.Hold]*heldGroup
}

type heldGroup struct {
	hold.Hold
	paths     []string
	listeners []ledger.SessionKey
}

// Add takes a file, with the sessions that have not heard of its hold.
func (g *HeldGroups) Add(path string, h hold.Hold, listeners []ledger.SessionKey) {
	if len(g.groups) >= maxNotesOfHolds-1 && g.byHold[h] == nil {
		h = hold.Hold{Detail: "there are more reasons than fit here"}
	}
	if g.byHold == nil {
		g.byHold = map[hold.Hold]*heldGroup{}
	}
	group := g.byHold[h]
	if group == nil {
		group = &heldGroup{Hold: h}
		g.byHold[h], g.groups = group, append(g.groups, group)
	}
	group.paths, group.listeners = append(group.paths, path), lists.AppendNew(group.listeners, listeners...)
}

// TellHeld gives each group its note.
func (r *Reporter) TellHeld(held HeldGroups, branch string) {
	for _, group := range held.groups {
		if group.Reason == hold.Protected {
			r.TellProtected(group.listeners, branch, group.Detail, phrase.Uncommitted(group.paths)+" and nothing was pushed")
			continue
		}
		what := "held " + phrase.List(group.paths)
		if group.Reason != "" {
			what += " (" + string(group.Reason) + ")"
		}
		m := Problemf("%s: %s", what, group.Detail).Hint(hold.Remedy(group.Kind, group.paths, r.Hints)).WhileHeld(group.paths)
		if group.Reason == hold.Paused {
			m.Kind = Success // It needs nobody, and is nothing to the model.
		}
		if group.Reason == hold.SecretContent {
			m = m.Redacted() // The secret may be in the file's name.
		}
		r.Tell(group.listeners, m)
	}
}

// TellProtected speaks once per session and branch, however many turns run into the rule.
func (r *Reporter) TellProtected(listeners []ledger.SessionKey, branch, why, consequence string) {
	command := r.Hints.Command("propose")
	if !r.enabled {
		command = r.Hints.Shell(phrase.SwitchToNew + " && " + r.Hints.Call("safe-push"))
	}
	r.Tell(listeners, Problemf("%s, so %s. Run: %s", why, consequence, command).Once("protected "+branch).While(ledger.NoteTopic{Kind: ledger.ClosedToPushes}))
}

// Unfinished tells of a turn that was cut short, and of what can be done with its work.
func Unfinished(work claims.PendingTurn, hints phrase.Hints) Message {
	return Problemf("a turn of %s did not finish, so its work is not published: %s", phrase.Quote(work.Session), claims.Describe(work)).
		Hint(hold.KeepOrRestore(work.ID, hints)).
		While(ledger.NoteTopic{Kind: ledger.UnfinishedTurn, Turn: work.ID})
}
