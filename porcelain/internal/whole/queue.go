package whole

import (
	"maps"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Work is what one finished turn has yet to land.
type Work struct {
	// Session is empty for a lone call by hand.
	Session ledger.SessionKey
	Ended   time.Time
	// Claimed are the files that are still queued. Unclaimed ones are uncommitted too, but a person
	// has since edited or named them, or they are held for their names.
	Claimed, Unclaimed []string
	// Held are those of the claimed files whose hold is about the turn, and not the whole worktree.
	Held []string
	// Incomplete counts those of them that are held only for the sake of another file.
	Incomplete int
	// MadeOn are the branches that the claimed files were changed on.
	MadeOn []string
	// Refused counts the claimed files that are as the remote refused them.
	Refused int
	// Behind is set while it waits for an earlier turn of its session that was cut short.
	Behind *hold.Hold
}

// Stalled reports whether the turn is waiting for one of its own files.
func (w *Work) Stalled() bool { return len(w.Held)+len(w.Unclaimed) > 0 }

// holdsUp reports whether a turn is later work of a stalled turn's session.
func (w *Work) holdsUp(other *Work) bool {
	return w.Stalled() && w.Session != "" && w.Session == other.Session && !other.Ended.Before(w.Ended)
}

// isElsewhere reports whether two turns' work is for different branches.
func (w *Work) isElsewhere(other *Work) bool {
	sharesBranch := slices.ContainsFunc(w.MadeOn, func(branch string) bool { return slices.Contains(other.MadeOn, branch) })
	return len(w.MadeOn) > 0 && len(other.MadeOn) > 0 && !sharesBranch
}

// Queue is all the work that has yet to land.
type Queue map[ledger.TurnID]*Work

// Mended reports whether a turn that the remote refused has changed since, so that all of it is worth another push.
func (q Queue) Mended() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(q)), func(w *Work) bool { return w.Refused > 0 && w.Refused < len(w.Claimed)+len(w.Unclaimed) })
}

// IsFree reports whether there is work, and none of it waits for a file or a turn.
func (q Queue) IsFree() bool {
	waits := func(w *Work) bool { return len(w.Held) > w.Incomplete || len(w.Unclaimed) > 0 || w.Behind != nil }
	return len(q) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(q)), waits)
}

// Together returns the work that must land in one commit with a turn's: that of the
// turns which share a file with it, and of those that one session's stalled turn holds up.
// A stalled turn leaves out later work for another branch, or each would wait for the other on both.
func (q Queue) Together(id ledger.TurnID) Queue {
	byFile := map[string][]ledger.TurnID{}
	for id, work := range q {
		for _, path := range slices.Concat(work.Claimed, work.Unclaimed) {
			byFile[path] = append(byFile[path], id)
		}
	}
	group := Queue{}
	for next := []ledger.TurnID{id}; len(next) > 0; next = next[1:] {
		work := q[next[0]]
		if work == nil || group[next[0]] != nil {
			continue
		}
		group[next[0]] = work
		for _, path := range slices.Concat(work.Claimed, work.Unclaimed) {
			next = append(next, byFile[path]...)
			delete(byFile, path)
		}
		for id, other := range q {
			if group[id] == nil && (work.holdsUp(other) && !work.isElsewhere(other) || other.holdsUp(work)) {
				next = append(next, id)
			}
		}
	}
	return group
}

// Awaited lists the files for which a commit that a turn has already made must wait.
func (q Queue) Awaited(id ledger.TurnID, turn *ledger.Turn) (paths []string) {
	for otherID, work := range q {
		if otherID == id || work.holdsUp(&Work{Session: sessionOf(turn), Ended: turn.Ended}) {
			paths = slices.Concat(paths, work.Held, work.Unclaimed)
		}
	}
	return paths
}

// File is a changed file of work that is about to be committed.
type File struct {
	Path string
	// Hold is nil if the file could be committed.
	Hold    *hold.Hold
	Tracked bool
	// Separated is true if the commit would leave some of its uncommitted lines out.
	Separated bool
}

// Counts reports whether the turn is incomplete without the file.
func (f File) Counts() bool { return f.Hold == nil || f.Tracked || !f.Hold.StandsApart() }

// Verdict returns the hold for those of a group's files that could be committed, or nil if they make it whole.
func (q Queue) Verdict(files []File) *hold.Hold {
	missing := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(q)) {
		work := q[id]
		if work.Behind != nil {
			return work.Behind
		}
		for _, path := range work.Unclaimed {
			missing[path] = true
		}
	}
	for _, file := range files {
		switch {
		case file.Hold != nil && file.Counts():
			missing[file.Path] = true
		case !file.Separated:
			delete(missing, file.Path)
		}
	}
	return waitsFor(slices.Collect(maps.Keys(missing)))
}

// waitsFor is nil for no paths. A file may be held for a secret in its name.
func waitsFor(paths []string) *hold.Hold {
	if len(paths) == 0 {
		return nil
	}
	slices.Sort(paths)
	return hold.New(hold.Incomplete, "it goes together with "+scan.Redact(phrase.List(slices.Compact(paths)))+", which must first be committed or reverted")
}
