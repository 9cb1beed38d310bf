package track

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// KeepBaseline stands in for before-images where events come after the fact. At a turn's first
// event in the worktree, it keeps what is uncommitted, unless that has changed since the event was sent.
func (t *Tracker) KeepBaseline(ctx context.Context, turn ledger.Turn, sent time.Time) error {
	id := claims.BaselineID(turn.ID)
	if l, err := t.Tree.Store.ReadView(ctx, ledger.View{}); err != nil || claims.FindCall(l, id) != nil {
		return err
	}
	if err := t.Session.WorkIn(ctx, t.Tree.Repo.Top); err != nil {
		return err
	}
	snapshot, err := t.Tree.Snapshot(ctx, t.Tree.Store.LastSnapshot())
	if err != nil {
		return err
	}
	_, err = t.updateView(ctx, ledger.View{}, func(b *claims.Book) error {
		call := &ledger.Call{ID: id, Kind: ledger.BaselineCall, Before: ledger.ByPath[ledger.Image]{}}
		for path, file := range snapshot.Dirty {
			if changedSince(file.Image, sent) {
				continue
			}
			call.Before[path] = file.Image
			if !file.Tracked {
				continue
			}
			if err := t.Tree.Keep(path, file.Image); err != nil {
				return err
			}
		}
		b.OpenCall(turn, call)
		return nil
	})
	return err
}
