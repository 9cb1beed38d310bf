package track

import (
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// BeyondOwn picks the files of which a whole commit would take more than a session's own lines, or lift a hold that is a person's to lift.
func (t *Tracker) BeyondOwn(ctx context.Context, listener ledger.SessionKey, paths []string) (beyond []string, err error) {
	l, err := t.Tree.Store.Read(ctx)
	if err != nil {
		return nil, err
	}
	if call := claims.CommittingCall(l, "commit-turn", time.Now()); call != nil {
		if err := t.readSoFar(ctx, l, call); err != nil {
			return nil, err
		}
		if l, err = t.Tree.Store.Read(ctx); err != nil {
			return nil, err
		}
	}
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	status, err := t.Tree.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	paths = slices.Sorted(slices.Values(paths))
	for _, file := range status.Dirty {
		if _, named := slices.BinarySearch(paths, file.Path); !named {
			continue
		}
		if own, err := t.isOwn(ctx, l, listener, head, file.Path, file.Head); err != nil {
			return nil, err
		} else if !own {
			beyond = append(beyond, file.Path)
		}
	}
	return beyond, nil
}

func (t *Tracker) isOwn(ctx context.Context, l *ledger.Ledger, listener ledger.SessionKey, head git.Head, path string, inHead git.Entry) (bool, error) {
	now, err := t.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
	claim := l.Claims[path]
	if err != nil || claim == nil {
		return claims.IsOwnArtifact(l.Withheld[path], listener, now), err
	}
	if !claims.IsOwn(l, claim, listener, now) {
		return false, nil
	}
	_, clean, err := t.Tree.BeforeImage(ctx, path, claim, head.Commit, inHead)
	return clean, err
}

// FinishOwn moves the session's work in some files to a finished turn of their own. Naming them vouches for artifacts and conflict markers.
func (t *Tracker) FinishOwn(ctx context.Context, paths []string, message string) (ledger.TurnID, error) {
	return t.turnByHand(ctx, message, func(l *ledger.Ledger, turn *ledger.Turn, head git.Head) error {
		for _, path := range paths {
			if l.Claims[path] == nil && l.Withheld[path] != nil {
				claim, err := t.claimAsItIs(ctx, l, head, path)
				if err != nil {
					return err
				}
				// Nothing is known of where its content came from, so that is looked into again.
				claim.Created, claim.Trail = claim.After.Digest, &ledger.Trail{}
			}
			if claim := l.Claims[path]; claim != nil {
				claim.Named, claim.ByCommand, claim.Refused, claim.Conflict = true, false, "", claims.ConflictAfterEdit(claim)
				claims.TakeOver(l, claim, turn)
			}
		}
		t.Recorder.Named(l, *turn, paths)
		return nil
	})
}
