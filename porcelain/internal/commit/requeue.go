package commit

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Requeue plans a soft reset, after which each file that the dropped commits changed is a held claim again.
func (c *Committer) Requeue(reset *ledger.ResetIntent) move.Plan {
	return move.Plan{
		Verb:       "soft reset",
		MoveIntent: ledger.MoveIntent{Branch: reset.Branch, From: reset.Tip, To: reset.Base, Replaced: reset.Dropped},
		Conclude:   func(ctx context.Context) (move.Record, error) { return nil, c.holdDropped(ctx, reset) },
	}
}

func (c *Committer) holdDropped(ctx context.Context, reset *ledger.ResetIntent) error {
	c.Reporter.Dropped(reset.Dropped)
	requeued, err := c.claimsOfDropped(ctx, reset)
	if err != nil {
		return err
	}
	authors, err := c.Tree.Repo.CommitChanges(ctx, reset.Dropped, git.NoRenames)
	if err != nil {
		return err
	}
	h := hold.New(hold.Reason(reset.Hold.Reason), reset.Hold.Detail)
	b := &batch{indexState: &indexState{head: git.Head{Branch: reset.Branch, Commit: reset.Base}}}
	b.ledger, err = c.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		orphan := session.StandInTurn(time.Now())
		l.Turns[orphan.ID] = orphan
		for _, change := range slices.Backward(authors) {
			if claim, record := requeued[change.Path], l.Commit(change.Commit, reset.Branch); claim != nil && record != nil {
				for _, turn := range record.Turns {
					claim.Join(turn)
				}
			}
		}
		for _, path := range requeued.Paths() {
			claim := requeued[path]
			if len(claim.Owners) == 0 {
				claim.Join(orphan.ID)
			}
			if h.Reason == hold.Refused {
				claim.Refused = h.Detail
			}
			if later := l.Claims[path]; later != nil {
				claim.After = later.After
				claim.Release(claims.OwnerIDs(later)...)
				claim.Owners = append(claim.Owners, later.Owners...)
			} else {
				// A running command must not find these changes as its own.
				claims.MarkAccountedFor(l, path, claim.After)
			}
			l.Claims[path] = claim
			b.items = append(b.items, &item{path: path, claim: claim, hold: h})
		}
		// A second pass would take these claims for a later turn's.
		l.Forget(reset.Branch, reset.Dropped...)
		l.Intent = nil
		return nil
	})
	if err != nil {
		return err
	}
	return c.recordHolds(ctx, b)
}

// claimsOfDropped works out each file's before-image: what it would be without the dropped changes.
func (c *Committer) claimsOfDropped(ctx context.Context, reset *ledger.ResetIntent) (ledger.ByPath[*ledger.Claim], error) {
	dropped, err := c.Tree.Between(ctx, reset.Base, reset.Tip)
	if err != nil {
		return nil, err
	}
	requeued := ledger.ByPath[*ledger.Claim]{}
	for path, change := range dropped {
		claim := &ledger.Claim{Head: git.Head{Branch: reset.Branch, Commit: reset.Base}, Staged: &change.New}
		requeued[path] = claim
		claim.After, err = c.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
		if err != nil {
			return nil, err
		}
	}
	// Read after the files, the ledger has a claim or a call for every agent's edit that is in them.
	l, err := c.Tree.Store.Read(ctx)
	if err != nil {
		return nil, err
	}
	book := c.Tree.Book(l)
	for path, change := range dropped {
		claim := requeued[path]
		if path == filters.AllowlistFile {
			claim.Allows, err = c.linesAllowedBy(ctx, change)
			if err != nil {
				return nil, err
			}
		}
		// found is the file with the dropped changes and a person's, but no later turn's.
		var found git.Entry
		if later := l.Claims[path]; later != nil {
			var clean bool
			if found, clean, err = c.Tree.BeforeImage(ctx, path, later, reset.Tip, change.New); clean {
				found = change.New
			}
			claim.Mixed, claim.Whole, claim.CopyOf, claim.Trail = later.Mixed, later.Whole, later.CopyOf, later.Trail
		} else {
			claim.After, found, err = c.beforeRunningCalls(ctx, book, change, claim.After)
		}
		if err == nil && found != change.New {
			err = c.subtract(ctx, claim, found, change)
		}
		if err != nil {
			return nil, err
		}
	}
	return requeued, nil
}

// beforeRunningCalls returns a file, and its entry, less what a running call has written there. That call will claim the rest.
func (c *Committer) beforeRunningCalls(ctx context.Context, book *claims.Book, dropped git.Change, now ledger.Image) (ledger.Image, git.Entry, error) {
	entry, err := c.asStored(ctx, dropped.Path, now, dropped.New)
	if err != nil || entry == dropped.New {
		return now, entry, err
	}
	switch found := book.AsFound(dropped.Path, now); {
	case found == nil:
		return ledger.Image{Mode: dropped.New.Mode, Digest: dropped.New.ID}, dropped.New, nil
	case found.Same(now):
		return now, entry, nil
	default:
		entry, err = c.Tree.Stored(ctx, dropped.Path, *found, dropped.New)
		return *found, entry, err
	}
}

// asStored returns a file as `git add` would store it. That takes no git if it is the entry known.
func (c *Committer) asStored(ctx context.Context, path string, file ledger.Image, known git.Entry) (git.Entry, error) {
	if raw := worktree.EntryOf(file); raw == known || !file.Mode.IsFile() {
		return raw, nil
	}
	stored, err := c.Tree.AsStored(ctx, []string{path})
	return stored[path], err
}

// subtract takes a dropped change out of the file as it was found, and makes the rest the claim's before-image.
func (c *Committer) subtract(ctx context.Context, claim *ledger.Claim, found git.Entry, change git.Change) error {
	merged, err := git.Entry{}, git.ErrConflict
	if found.ID != "" && change.Old.Mode.IsFile() {
		merged, err = c.Tree.Repo.MergeEntries(ctx, found, change.New, change.Old)
	}
	if errors.Is(err, git.ErrConflict) {
		claim.Mixed = hold.ChangedByPerson
		return nil
	} else if err != nil {
		return err
	}
	claim.Before, err = c.Tree.KeepEntry(ctx, merged)
	return err
}
