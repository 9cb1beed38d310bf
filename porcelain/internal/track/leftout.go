package track

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A session is written at every event, so it remembers no more files than a hint can name.
const mostLeftOut = 100

// leaveOut deals with the changes during a command that were not its own. They might have been after all, so the person will hear of them.
func (t *Tracker) leaveOut(ctx context.Context, l *ledger.Ledger, call *ledger.Call, turn ledger.Turn, edits []claims.Edit) error {
	var paths []string
	for _, e := range edits {
		paths = append(paths, e.Path)
	}
	if err := t.settle(ctx, l, paths, moment{}); err != nil || call.Reach.Class == ledger.Reading || len(edits) == 0 {
		return err
	}
	l, err := t.Tree.Store.ReadView(ctx, ledger.View{Paths: paths})
	if err != nil {
		return err
	}
	var worthTelling []ledger.Path
	for _, e := range edits {
		if len(worthTelling) < mostLeftOut && !t.Tree.Book(l).AccountsFor(call, e) && t.couldBeWork(e) {
			worthTelling = append(worthTelling, ledger.Path(e.Path))
		}
	}
	if len(worthTelling) == 0 {
		return nil
	}
	if endsLater := turn.State == ledger.Open && turn.Session == t.Session.Key; !endsLater {
		return t.tellLeftOut(ctx, l, turn, worthTelling)
	}
	return t.Session.Change(ctx, func(s *ledger.Session) {
		visit := s.Visit(t.Tree.Repo.Top)
		visit.LeftOut = lists.Latest(lists.AppendNew(visit.LeftOut, worthTelling...), mostLeftOut)
	})
}

// couldBeWork is false for what would not be published anyway, such as a test's log.
func (t *Tracker) couldBeWork(e claims.Edit) bool {
	return t.Tree.Rules.ByName(e.Path, nil) == nil && filters.Artifact(t.Tree.Repo.Top, e.Path) == ""
}

// tellAllLeftOut tells, at a turn's end, of what was left out of its commands.
func (t *Tracker) tellAllLeftOut(ctx context.Context, l *ledger.Ledger, turn ledger.Turn) error {
	visit := t.Session.Worktrees[t.Tree.Repo.Top]
	if visit == nil || len(visit.LeftOut) == 0 || t.Tree.Store.IsDryRun() {
		return nil
	}
	if err := t.tellLeftOut(ctx, l, turn, visit.LeftOut); err != nil {
		return err
	}
	return t.Session.Change(ctx, func(s *ledger.Session) { s.Visit(t.Tree.Repo.Top).LeftOut = nil })
}

// tellLeftOut names those of the files that are still uncommitted, and that no other turn has claimed.
func (t *Tracker) tellLeftOut(ctx context.Context, l *ledger.Ledger, turn ledger.Turn, files []ledger.Path) error {
	now, err := t.Tree.Snapshot(ctx, t.Tree.Store.LastSnapshot())
	if err != nil {
		return err
	}
	var paths []string
	for _, file := range files {
		_, dirty := now.Dirty[string(file)]
		claim := l.Claims[string(file)]
		if hasOwnNote := claim != nil && (claim.Mixed != "" || !claim.OwnedBy(turn.ID)); dirty && !hasOwnNote {
			paths = append(paths, string(file))
		}
	}
	if len(paths) > 0 {
		slices.Sort(paths)
		t.Reporter.Tell([]ledger.SessionKey{turn.Listener}, report.Noticef(
			"left out what changed in %s while a command ran, since nothing shows that the agent did it; to publish it, run: %s",
			phrase.List(paths), t.Reporter.Hints.Command("commit-turn "+phrase.PathArguments(paths))).ForPerson().Redacted())
	}
	return nil
}
