package push

import (
	"slices"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestWhatMayBePushed(t *testing.T) {
	var (
		own        = candidate{Commit: git.Commit{ID: "own"}, record: &ledger.Commit{Own: true}, finished: true}
		agents     = candidate{Commit: git.Commit{ID: "agents"}, record: &ledger.Commit{}, finished: true}
		unfinished = candidate{Commit: git.Commit{ID: "unfinished"}, record: &ledger.Commit{}}
		blocked    = candidate{Commit: git.Commit{ID: "blocked"}, record: &ledger.Commit{Blocked: "why"}, finished: true}
		persons    = candidate{Commit: git.Commit{ID: "persons"}}
		removed    = candidate{Commit: git.Commit{ID: "removed"}, record: own.record, finished: true, removed: true}
		confirmed  = candidate{Commit: git.Commit{ID: "confirmed"}, confirmed: true, removed: true}
	)
	for name, c := range map[string]struct {
		situation
		objection objection
		about     git.ID
		unscanned []git.ID
	}{
		"own commits":                  {situation: situation{commits: []candidate{own, own}}},
		"an agent's is to be scanned":  {situation: situation{commits: []candidate{own, agents}}, unscanned: []git.ID{"agents"}},
		"a person's underneath":        {situation{commits: []candidate{persons, own}}, notATurns, "persons", nil},
		"an unfinished turn's":         {situation{commits: []candidate{agents, unfinished, own}}, turnUnfinished, "unfinished", nil},
		"one with a person's work":     {situation{commits: []candidate{blocked}}, blockedByTracker, "blocked", nil},
		"the oldest objection is told": {situation{commits: []candidate{removed, persons}}, commitRemoved, "removed", nil},
		"a person's word lifts any":    {situation: situation{commits: []candidate{confirmed, own}}},
		"but revives no branch":        {situation{gone: true, commits: []candidate{confirmed}}, branchGone, "", nil},
		"nor goes round review":        {situation{diverted: true, commits: []candidate{confirmed}}, branchDiverted, "", nil},
	} {
		got := judge(c.situation)
		if got.objection != c.objection || got.commit.ID != c.about || !slices.Equal(git.IDs(got.unscanned), c.unscanned) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestOnlyWhatLiesUnderAWantedCommitGoesOut(t *testing.T) {
	commit := func(id git.ID, parents ...git.ID) git.Commit { return git.Commit{ID: id, Parents: parents} }
	history := []git.Commit{commit("top", "merge"), commit("merge", "first", "side"), commit("side", "base"), commit("first", "base")}
	for wanted, want := range map[git.ID][]git.ID{"merge": {"merge", "side", "first"}, "first": {"first"}, "side": nil} {
		if got := git.IDs(ancestorsOf(history, "top", func(id git.ID) bool { return id == wanted })); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", wanted, got)
		}
	}
}
