package record

import (
	"cmp"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Follow copies into the records what a change of the ledger says about their turns. The ledger
// is a queue, and forgets a turn once its work is out. Every verb goes through it, so none needs to know of the timeline.
func (r *Recorder) Follow(before, after *ledger.Ledger) {
	if r.off() {
		return
	}
	facts := news{store: r.Store, byTurn: map[ledger.TurnID]*timeline.Fact{}}
	followCommits(facts, before, after)
	for id, was := range before.Turns {
		is := after.Turns[id]
		if state := cmp.Or(is, was).State; state != ledger.Open && (is == nil || state != was.State) {
			facts.of(id)
		}
	}
	if len(facts.byTurn) > 0 {
		followClaims(facts, before, after)
	}
	for id, fact := range facts.byTurn {
		// A part's commits are those of its turn, which goes on.
		if turn := cmp.Or(after.Turns[id], before.Turns[id]); turn != nil && turn.PartOf != "" {
			id, fact = turn.PartOf, &timeline.Fact{Commits: fact.Commits, Dropped: fact.Dropped}
		}
		r.Failed(r.Store.Add(r.Store.IDOf(id), *fact))
	}
}

// news is what one change of the ledger says about each turn.
type news struct {
	store  *timeline.Store
	byTurn map[ledger.TurnID]*timeline.Fact
}

func (n news) of(id ledger.TurnID) *timeline.Fact {
	if n.byTurn[id] == nil {
		n.byTurn[id] = &timeline.Fact{}
	}
	return n.byTurn[id]
}

func followCommits(facts news, before, after *ledger.Ledger) {
	for _, is := range after.Commits {
		var was *ledger.Commit
		if len(is.Turns) > 0 {
			was = before.Commit(is.ID, is.Branch)
		}
		for _, id := range is.Turns {
			if was == nil || !slices.Contains(was.Turns, id) {
				fact := facts.of(id)
				fact.Commits = append(fact.Commits, timeline.Commit{ID: is.ID, Subject: plannedSubject(before, is), Branch: ledger.Path(is.Branch), Own: is.Own})
			}
		}
	}
	for _, was := range before.Commits {
		if len(was.Turns) == 0 {
			continue
		}
		is := after.Commit(was.ID, was.Branch)
		for _, id := range was.Turns {
			switch {
			case is == nil:
				facts.of(id).Dropped = append(facts.of(id).Dropped, was.ID)
			case is.Pushed:
				facts.of(id).Commits = append(facts.of(id).Commits, timeline.Commit{ID: is.ID, Branch: ledger.Path(is.Branch), Own: is.Own, Pushed: true})
			case len(is.Turns) > 0 && !slices.Contains(is.Turns, id):
				facts.of(id).Heir = facts.store.IDOf(is.Turns[len(is.Turns)-1])
			}
		}
	}
}

// plannedSubject is that of a commit that has just been made. A replayed one keeps the subject of the one before.
func plannedSubject(before *ledger.Ledger, commit *ledger.Commit) string {
	if before.Intent != nil && before.Intent.Commit != nil && commit.Own {
		return subjectOf(before.Intent.Commit.Message)
	}
	return ""
}

// followClaims lists what each turn still has uncommitted, and finds who has taken over the work of those that are gone.
func followClaims(facts news, before, after *ledger.Ledger) {
	for _, fact := range facts.byTurn {
		fact.Waiting = &[]ledger.Path{}
	}
	for path, claim := range after.Claims {
		for _, owner := range claim.Owners {
			if fact := facts.byTurn[owner.Turn]; fact != nil {
				*fact.Waiting = append(*fact.Waiting, ledger.Path(path))
			}
		}
		was := before.Claims[path]
		if was == nil || !claim.Whole && (claim.Head != was.Head || digestOf(claim.Before) != digestOf(was.Before)) {
			continue
		}
		for _, owner := range was.Owners {
			if fact := facts.byTurn[owner.Turn]; fact != nil && !claim.OwnedBy(owner.Turn) && len(fact.Commits) == 0 {
				fact.Heir = facts.store.IDOf(claim.Owners[len(claim.Owners)-1].Turn)
			}
		}
	}
	for id, fact := range facts.byTurn {
		// An open turn goes on changing files, so all of them count until it ends.
		if turn := after.Turns[id]; turn != nil && turn.State == ledger.Open || after.HasUnreadFiles(id) {
			fact.Waiting = nil
		}
	}
}

func digestOf(image *ledger.Image) git.ID {
	if image == nil {
		return ""
	}
	return image.Digest
}
