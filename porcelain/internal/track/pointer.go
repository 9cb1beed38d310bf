package track

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ClaimPointer makes a turn's work in a submodule part of the turn here. The
// pointer is then one of its files, so the rest waits until the submodule is pushed.
func (t *Tracker) ClaimPointer(ctx context.Context, turn ledger.Turn, path string) error {
	inside := t.ledgerInside(ctx, path)
	isTurns := func(commit *ledger.Commit) bool { return slices.Contains(commit.Turns, turn.ID) }
	if !hasClaim(inside, func(owner *ledger.Turn) bool { return owner.ID == turn.ID }) && !slices.ContainsFunc(inside.Commits, isTurns) {
		return nil
	}
	head, err := t.enter(ctx)
	if err != nil {
		return err
	}
	now, err := t.Tree.ReadFile(ctx, path, ledger.Image{}, 0)
	if err != nil {
		return err
	}
	head.Branch = t.Tree.WorkBranch(head)
	_, err = t.updateView(ctx, ledger.View{Paths: []string{path}}, func(b *claims.Book) error {
		if b.Claims[path] == nil {
			b.Claims[path] = &ledger.Claim{Head: head}
		}
		b.Claims[path].After = now
		b.Claims[path].Join(claims.MarkOpen(b.Ledger, turn).ID)
		return nil
	})
	return err
}

// ledgerInside reads a submodule's ledger. One that cannot be read has no work.
func (t *Tracker) ledgerInside(ctx context.Context, path string) *ledger.Ledger {
	if repo, ok := t.Tree.Repo.Nested(path); ok {
		if l, err := ledger.Peek(ctx, repo.Dir); err == nil {
			return l
		}
	}
	return &ledger.Ledger{}
}

func hasClaim(l *ledger.Ledger, isOwner func(*ledger.Turn) bool) bool {
	for _, claim := range l.Claims {
		if slices.ContainsFunc(claim.Owners, func(owner ledger.Owner) bool { return isOwner(l.Turns[owner.Turn]) }) {
			return true
		}
	}
	return false
}

// followPointer moves the claim on a submodule along with the turn's work in there, and reports whether it still holds.
func (t *Tracker) followPointer(ctx context.Context, l *ledger.Ledger, path string, now ledger.Image) bool {
	claim, inside := l.Claims[path], t.ledgerInside(ctx, path)
	isOwner := func(turn *ledger.Turn) bool {
		return slices.ContainsFunc(claim.Owners, func(owner ledger.Owner) bool { return l.Turns[owner.Turn].Session == turn.Session })
	}
	made := inside.Commit(now.Digest, "")
	switch isTurns := made != nil && made.Blocked == ""; {
	case hasClaim(inside, isOwner) && (!isTurns || !hasLeftBehind(inside, now.Digest)):
		claim.After = ledger.Image{Mode: git.Gitlink, Digest: ledger.AwaitedCommit}
	case isTurns || now.Same(claim.After):
		claim.After = now
	default:
		return false
	}
	return true
}

// hasLeftBehind reports whether a commit was made without the files that still wait, which thus stop nothing.
func hasLeftBehind(l *ledger.Ledger, commit git.ID) bool {
	for _, claim := range l.Claims {
		if claim.Hold == nil || claim.Head.Commit == commit || hold.Stored(claim.Hold).Reason.StopsAll() {
			return false
		}
	}
	return true
}
