package track

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// steeredBy lists the unfinished turns whose work joins a turn that is finishing. In doubt there are none, and they wait for keep.
func (t *Tracker) steeredBy(ctx context.Context, turn ledger.Turn) []ledger.TurnID {
	l, err := t.Tree.Store.Read(ctx)
	if err != nil || turn.Solo {
		return nil
	}
	earlier := claims.TurnIDs(claims.CutShort(l, turn.Session))
	if len(earlier) == 0 || !claims.HasWork(l, turn.ID) {
		return nil
	}
	if !session.IsAgents(&turn) {
		return earlier
	}
	footprints := map[ledger.TurnID]claims.Footprint{}
	for _, id := range append(earlier, turn.ID) {
		if footprints[id], err = t.footprint(ctx, l, id, id != turn.ID); err != nil {
			t.Reporter.Log("cannot tell whether unfinished work joins this turn: " + err.Error())
			return nil
		}
	}
	own := footprints[turn.ID]
	delete(footprints, turn.ID)
	return claims.Steered(own, footprints)
}

// footprint starts git only for a turn that has made commits, or whose deletions are asked for.
func (t *Tracker) footprint(ctx context.Context, l *ledger.Ledger, id ledger.TurnID, withDeletions bool) (claims.Footprint, error) {
	var commits []git.ID
	for _, commit := range l.Unpushed() {
		if slices.Contains(commit.Turns, id) {
			commits = append(commits, commit.ID)
		}
	}
	committed, err := t.Tree.Repo.CommitChanges(ctx, commits, git.FindRenames)
	f := claims.Footprint{Paths: map[string]bool{}}
	for _, change := range committed {
		f.Paths[change.Path], f.Deletes = true, f.Deletes || !change.New.Exists()
	}
	gone := map[string]bool{}
	for path, claim := range l.Claims {
		for _, owner := range claim.Owners {
			if owner.Turn != id || owner.Presumed != "" {
				continue
			}
			f.Paths[path] = true
			if owner.Left == "" && !claim.After.Exists() {
				gone[path] = true
			}
		}
	}
	if err == nil && withDeletions && !f.Deletes && len(gone) > 0 {
		f.Deletes, err = t.deletes(ctx, l, id, gone)
	}
	return f, err
}

// deletes reports whether HEAD has one of the files that are gone, and the turn has no new file with its content.
func (t *Tracker) deletes(ctx context.Context, l *ledger.Ledger, id ledger.TurnID, gone map[string]bool) (bool, error) {
	status, err := t.Tree.Repo.Status(ctx)
	if err != nil {
		return false, err
	}
	deleted, added := map[string]bool{}, map[string]git.Mode{}
	for _, file := range status.Dirty {
		if gone[file.Path] && file.Head.Exists() {
			deleted[file.Path] = true
		} else if claim := l.Claims[file.Path]; claim != nil && claim.OwnedBy(id) && claim.After.Exists() && !file.Head.Exists() {
			added[file.Path] = claim.After.Mode
		}
	}
	if len(deleted) == 0 || len(added) < len(deleted) {
		return len(deleted) > 0, nil
	}
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return false, err
	}
	scratch, err := os.MkdirTemp("", "hermes-git-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(scratch)
	renames, err := t.Tree.RenamesOnDisk(ctx, filepath.Join(scratch, "index"), head.Commit, added)
	for _, rename := range renames {
		delete(deleted, rename.RenamedFrom)
	}
	return len(deleted) > 0, err
}

// Keep lets turns that wait for a person's word be published. The unfinished ones join an open turn, if one is given.
func (t *Tracker) Keep(ctx context.Context, turns []ledger.TurnID, open *ledger.Turn) error {
	return t.Tree.Update(ctx, func(l *ledger.Ledger) {
		for _, id := range turns {
			turn := l.Turns[id]
			if turn == nil {
				continue
			}
			switch claims.Keep(turn); {
			case turn.State != ledger.Unfinished:
			case open != nil:
				claims.HandOver(l, []ledger.TurnID{id}, claims.MarkOpen(l, *open))
			default:
				claims.FinishLate(l, turn)
			}
		}
	})
}
