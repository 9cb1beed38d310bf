package track

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// awaitsOtherClashes is true of a file whose last marker a turn has removed. What a person types there now is no part of the conflict.
func (t *Tracker) awaitsOtherClashes(claim *ledger.Claim) bool {
	if claim == nil || claim.Conflict != ledger.InConflict {
		return false
	}
	content, kept := t.Tree.Store.Content(claim.After)
	return kept && !hold.HasResolveMarker(content)
}

// findGapInSettled is findGap for a file that awaits other clashes. One that was put back or deleted is left to the conflict's own rules.
func (t *Tracker) findGapInSettled(ctx context.Context, l *ledger.Ledger, path string) (g gap, found bool, err error) {
	claim := l.Claims[path]
	now, err := t.Tree.ReadUnstashed(ctx, l, path, claim.After)
	if err != nil || now.Same(claim.After) || len(t.Tree.Book(l).Writers(path, now)) > 0 {
		return g, false, err
	}
	g = gap{path: path, was: claim.After, now: now}
	err = t.partFromTurn(ctx, claim, &g)
	return g, g.restart == nil, err
}

// ReopenClashes holds again those unsettled files of a merge whose markers went while another branch was checked out.
func (t *Tracker) ReopenClashes(ctx context.Context, unsettled []string) error {
	l, readErr := t.Tree.Store.Read(ctx)
	head, err := t.Tree.Repo.Head(ctx)
	if err = cmp.Or(readErr, err); err != nil {
		return err
	}
	lost := slices.DeleteFunc(slices.Clone(unsettled), func(path string) bool { return l.Claims[path] != nil && l.Claims[path].Conflict != "" })
	if len(lost) == 0 {
		return nil
	}
	inHead, err := t.Tree.Repo.EntriesAt(ctx, head.Commit, lost)
	if err != nil {
		return err
	}
	turn := session.StandInTurn(time.Now())
	turn.Listener = t.Session.Listener()
	_, err = t.Tree.Store.Update(ctx, func(l *ledger.Ledger) (err error) {
		l.Turns[turn.ID] = turn
		for _, path := range lost {
			claim := l.Claims[path]
			if claim == nil {
				if claim, err = t.claimAsItIs(ctx, l, head, path); err != nil {
					return err
				}
				claim.Join(turn.ID)
			}
			claim.Conflict, claim.Hold = ledger.MendedByPerson, nil
			if claim.Named {
				claim.Conflict = ledger.InConflict
			}
			if content, _ := t.contentOf(path, claim.After); !hold.HasResolveMarker(content) && !t.Tree.IsEntry(path, claim.After, inHead[path]) {
				claim.Mixed = cmp.Or(claim.Mixed, hold.WithoutMarkers)
			}
		}
		return nil
	})
	return err
}
