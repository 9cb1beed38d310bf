package whole

import (
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// cutShortIn lists the files of each turn that an agent's later work waits for.
func cutShortIn(l *ledger.Ledger) map[ledger.TurnID][]string {
	turns := slices.Collect(maps.Values(l.Turns))
	isAwaited := func(earlier *ledger.Turn) bool {
		return earlier.State != ledger.Finished && slices.ContainsFunc(turns, func(later *ledger.Turn) bool { return waitsForRest(later, earlier) })
	}
	if !slices.ContainsFunc(turns, isAwaited) {
		return nil
	}
	files := claims.FilesByTurn(l)
	maps.DeleteFunc(files, func(id ledger.TurnID, _ []string) bool { return !isAwaited(l.Turns[id]) })
	return files
}

// waitsForRest reports whether a finished turn follows work of its session that was cut short, and has yet to finish.
// A sub-agent's makes nobody wait, since nothing will finish it. What a person has named waits for nothing.
func waitsForRest(later, earlier *ledger.Turn) bool {
	isBeingKept := earlier.State != ledger.Finished && len(earlier.Joined) > 0
	cameFirst := earlier.State == ledger.Unfinished && !later.Ended.Before(earlier.Ended)
	return later.State == ledger.Finished && !later.Unlimited && earlier.Session == later.Listener && session.IsAgents(earlier) && (cameFirst || isBeingKept)
}

// stillCounting leaves out the files that no commit would take anyway.
func (t Turns) stillCounting(files map[ledger.TurnID][]string, status git.Status) map[ledger.TurnID][]string {
	dirty := map[string]git.Entry{}
	for _, file := range status.Dirty {
		dirty[file.Path] = file.Head
	}
	litter := filters.LitterIn(t.Tree.Repo.Top)
	for id, paths := range files {
		files[id] = slices.DeleteFunc(paths, func(path string) bool {
			inHead, isDirty := dirty[path]
			return !isDirty || litter(path, inHead.Exists()) || !inHead.Exists() && t.Tree.Rules.ByName(path, nil) != nil
		})
	}
	return files
}

// behind is the hold on a turn that waits for work that was cut short, or nil.
func (s state) behind(turn *ledger.Turn) *hold.Hold {
	for _, id := range slices.Sorted(maps.Keys(s.CutShort)) {
		if paths := s.CutShort[id]; len(paths) > 0 && waitsForRest(turn, s.Ledger.Turns[id]) {
			return hold.Behind(id, paths)
		}
	}
	return nil
}
