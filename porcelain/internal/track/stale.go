package track

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// DropStaleClaims brings the ledger up to date with what has happened outside any turn.
// It also returns the claimed files that a running call seems to be changing.
func (t *Tracker) DropStaleClaims(ctx context.Context) (l *ledger.Ledger, beingWritten map[string]bool, err error) {
	var typedIn []string
	l, beingWritten, err = t.dropStale(ctx, func(path string, claim *ledger.Claim) bool {
		awaits := t.awaitsOtherClashes(claim)
		if awaits {
			typedIn = append(typedIn, path)
		}
		return awaits
	})
	if err != nil || len(typedIn) == 0 {
		return l, beingWritten, err
	}
	// To part a person's lines takes git, which must not run under the ledger's lock.
	if err := t.settle(ctx, l, typedIn, moment{}); err != nil {
		return nil, nil, err
	}
	return t.dropStale(ctx, func(string, *ledger.Claim) bool { return false })
}

// dropStale leaves as they are the changed files that putOff picks.
func (t *Tracker) dropStale(ctx context.Context, putOff func(string, *ledger.Claim) bool) (l *ledger.Ledger, beingWritten map[string]bool, err error) {
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, nil, err
	}
	beingWritten = map[string]bool{}
	l, err = t.update(ctx, func(b *claims.Book) error {
		t.settleTurns(b, head)
		var theirs []string
		for _, path := range b.Claims.Paths() {
			claim := b.Claims[path]
			if b.HasOpenOwner(claim) {
				continue
			}
			switch now, err := t.Tree.ReadUnstashed(ctx, b.Ledger, path, claim.After); {
			case err != nil:
				return err
			case now.Mode == git.Gitlink && t.followPointer(ctx, b.Ledger, path, now):
			case now.Same(claim.After):
				claim.After = now
			case len(b.Writers(path, now)) > 0:
				beingWritten[path] = true
			case !putOff(path, claim) && !claims.KeepInConflict(claim, now):
				theirs = append(theirs, path)
			}
		}
		if len(theirs) > 0 {
			b.ReleaseToPerson(theirs)
		}
		return nil
	})
	return l, beingWritten, err
}

// A turn's end reaches its session first, and the ledgers within this long, unless the hook is killed.
const endingTakes = time.Minute

// settleTurns squares the ledger's turns with what their sessions say, so that no turn stays open for ever.
func (t *Tracker) settleTurns(b *claims.Book, head git.Head) {
	b.DropPresumptions()
	var orphans []ledger.TurnID
	for id, turn := range b.Turns {
		if turn.State == ledger.Finished || claims.FindCall(b.Ledger, claims.WatchID(id)) != nil {
			continue
		}
		status, known := session.StatusOf(t.Session.State, turn, b.Now)
		if !known {
			continue
		}
		if turn.State == ledger.Open && status.State != ledger.Open {
			if status.State == ledger.Finished && b.Now.Sub(status.Seen) < endingTakes {
				b.ReleaseUndone(id, head)
			}
			if background := claims.FindCall(b.Ledger, claims.BackgroundID(id)); background != nil && status.State == ledger.Finished {
				background.Returned = status.Seen
			}
			b.End(id, status.State)
		}
		if turn.State == ledger.Unfinished && status.Over {
			orphans = append(orphans, id)
		}
	}
	claims.TakeOverOrphans(b.Ledger, orphans)
}
