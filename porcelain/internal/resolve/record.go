package resolve

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// record brings the ledger up to date once the branch has moved, and ends the intent.
func (r *Resolver) record(ctx context.Context, intent *ledger.ResolveIntent) error {
	move := intent.Move
	incoming, err := r.Tree.Between(ctx, move.From, move.To)
	if err != nil {
		return err
	}
	if err := r.Puller.UpdateSubmodules(ctx, incoming); err != nil {
		return err
	}
	r.Tree.Forget()
	images := ledger.ByPath[ledger.Image]{}
	for _, path := range slices.Concat(intent.Files.Paths(), intent.Index.Paths(), intent.Claims.Paths()) {
		if images[path], err = r.Tree.ReadFile(ctx, path, images[path], ledger.LargestImage); err != nil {
			return err
		}
	}
	moved, err := r.completeClaims(ctx, intent, images)
	if err != nil {
		return err
	}
	return r.Tree.Update(ctx, func(l *ledger.Ledger) {
		l.Forget(move.Branch, move.Replaced...)
		for _, commit := range move.Commits {
			l.Record(commit)
		}
		for _, path := range intent.Released {
			delete(l.Claims, string(path))
		}
		maps.Copy(l.Claims, moved)
		for path, image := range images {
			claims.MarkAccountedFor(l, path, image)
		}
		l.Intent, l.PushProblem = nil, nil
	})
}

// completeClaims gives the planned claims their images.
func (r *Resolver) completeClaims(ctx context.Context, intent *ledger.ResolveIntent, images ledger.ByPath[ledger.Image]) (ledger.ByPath[*ledger.Claim], error) {
	found, err := r.onDisk(ctx, intent.Claims.Paths())
	if err != nil {
		return nil, err
	}
	complete := ledger.ByPath[*ledger.Claim]{}
	for path, moved := range intent.Claims {
		claim := *moved.Claim
		if claim.Before, err = r.beforeImage(ctx, moved.Before); err != nil {
			return nil, err
		}
		// After a kill, anyone may have had time to edit the file.
		if claim.After = images[path]; claim.After.Mode.IsFile() && found[path].Exists() && found[path] != moved.After {
			claim.Mixed = cmp.Or(claim.Mixed, hold.ChangedByPerson)
		}
		complete[path] = &claim
	}
	return complete, nil
}

func (r *Resolver) beforeImage(ctx context.Context, before *git.Entry) (*ledger.Image, error) {
	if before == nil {
		return nil, nil
	}
	if !before.Mode.IsFile() {
		return &ledger.Image{Mode: before.Mode, Digest: before.ID}, nil
	}
	content, err := r.Tree.Repo.Blob(ctx, before.ID)
	if err != nil {
		return nil, err
	}
	image, err := r.Tree.Store.Keep(content, before.Mode)
	return &image, err
}
