package track

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/google/renameio/v2"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ClaimAllowed adds a person's lines to the allowlist, and queues them with the held files, in a finished turn of their own.
func (t *Tracker) ClaimAllowed(ctx context.Context, lines, held []string) (ledger.TurnID, error) {
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	turn := t.Session.ForLedger(session.NewTurn())
	turn.State, turn.Ended = ledger.Finished, time.Now()
	_, err = t.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		l.Turns[turn.ID] = &turn
		for _, path := range held {
			// Nothing is kept of a file that is held for its name, so its lines cannot be separated.
			if l.Claims[path] == nil {
				if err := t.claimAsItIs(ctx, l, head, path); err != nil {
					return err
				}
				l.Claims[path].Whole = true
			}
			l.Claims[path].Join(turn.ID)
		}
		if earlier := l.Claims[filters.AllowlistFile]; earlier != nil {
			lines = lists.AppendNew(earlier.Allows, lines...)
		}
		if len(lines) == 0 {
			return nil
		}
		if err := t.addToAllowlist(lines); err != nil {
			return err
		}
		if err := t.claimAsItIs(ctx, l, head, filters.AllowlistFile); err != nil {
			return err
		}
		l.Claims[filters.AllowlistFile].Allows = lines
		l.Claims[filters.AllowlistFile].Join(turn.ID)
		return nil
	})
	return turn.ID, err
}

// claimAsItIs starts a claim that has no owner yet, in place of any other.
func (t *Tracker) claimAsItIs(ctx context.Context, l *ledger.Ledger, head git.Head, path string) error {
	now, err := t.Tree.ReadUnstashed(ctx, l, path, ledger.Image{})
	l.Claims[path] = &ledger.Claim{Head: head, After: now}
	claims.MarkAccountedFor(l, path, now)
	return err
}

func (t *Tracker) addToAllowlist(lines []string) error {
	file := t.Tree.File(filters.AllowlistFile)
	if info, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) && (err != nil || !info.Mode().IsRegular()) {
		return phrase.Problemf("%s is not a plain file, so automatic commits cannot read it", filters.AllowlistFile).Hint("put a file in its place")
	}
	content, err := worktree.ReadIfExists(file)
	if err != nil {
		return err
	}
	return renameio.WriteFile(file, scan.WithLines(content, lines), 0o666)
}
