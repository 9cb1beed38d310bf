package track

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/google/renameio/v2"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ClaimAllowed adds a person's lines to the allowlist, and queues them with the held files, in a finished turn of their own.
func (t *Tracker) ClaimAllowed(ctx context.Context, lines, held []string) (ledger.TurnID, error) {
	return t.turnByHand(ctx, "", func(l *ledger.Ledger, turn *ledger.Turn, head git.Head) error {
		for _, path := range held {
			// Nothing is kept of a file that is held for its name, so its lines cannot be separated.
			if l.Claims[path] == nil {
				claim, err := t.claimAsItIs(ctx, l, head, path)
				if err != nil {
					return err
				}
				claim.Whole = true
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
		claim, err := t.claimAsItIs(ctx, l, head, filters.AllowlistFile)
		if err != nil {
			return err
		}
		claim.Allows = lines
		claim.Join(turn.ID)
		return nil
	})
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
