package porcelain

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// workBranch is the branch that an edit is meant for, even while a rebase has detached HEAD.
func (w *site) workBranch(head git.Head) string {
	if head.Branch == "" {
		return w.tree.Repo.ReturnsTo()
	}
	return head.Branch
}

// openCall registers a call of the job's turn.
func (w *site) openCall(l *ledger.Ledger, call *ledger.Call) {
	call.Turn, call.Started = w.openTurn(l).ID, time.Now()
	l.Calls = append(l.Calls, call)
}

func (w *site) openTurn(l *ledger.Ledger) *ledger.Turn {
	turn := w.turn
	l.Turns[turn.ID] = &turn
	return &turn
}

func (w *site) forgetCall(ctx context.Context, id string) error {
	if !w.tree.Store.Exists() {
		return nil
	}
	return w.tree.Update(ctx, func(l *ledger.Ledger) { claims.TakeCall(l, id) })
}

// claim gives an edit to a call's turn.
func (w *site) claim(l *ledger.Ledger, call *ledger.Call, e claims.Edit) *ledger.Claim {
	book := w.tree.Book(l)
	defer w.reportReleased(book)
	e.Head.Branch = w.workBranch(e.Head)
	return book.Claim(call, e)
}

func (w *site) reportReleased(book *claims.Book) {
	for _, release := range book.Released {
		remedy := ""
		if present := slices.DeleteFunc(slices.Clone(release.Paths), func(path string) bool { _, err := os.Lstat(w.tree.File(path)); return err != nil }); len(present) > 0 {
			remedy = "to commit it whole, run: " + w.reporter.Hints.For("commit-turn "+phrase.PathArguments(present))
		}
		what := "someone has changed or reverted " + phrase.List(release.Paths) + " since the turn, so that work is theirs now, and is no longer queued"
		w.reporter.Tell(release.Listeners, report.Noticef("%s", what).Hint(remedy))
	}
}
