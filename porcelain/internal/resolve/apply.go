package resolve

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Apply carries out a resolution. If it cannot, it changes nothing, says why, and returns false.
func (r *Resolver) Apply(ctx context.Context, planned *Resolution) (done bool, err error) {
	if planned.uncommits || planned.divergence.removed {
		if err := r.Mover.Keep(ctx, planned.Intent.Move.From); err != nil {
			return false, err
		}
	}
	// This comes first, so that no kill leaves a stand-in without its merge. It lapses if the branch never gets there.
	if step := planned.Intent.Move; len(planned.clashes) > 0 {
		from := git.Head{Branch: planned.divergence.theirs.Branch, Commit: planned.divergence.theirs.Commit}
		open := ledger.OpenMerge{Merging: step.To, MergingFrom: from, Clashes: lists.As[ledger.Path](planned.clashes)}
		if err := r.Tasks.Change(ctx, step.Branch, func(task *ledger.Task) { task.OpenMerge = open }); err != nil {
			return false, err
		}
	}
	err = r.Mover.Run(ctx, ledger.Intent{Resolve: planned.Intent}, r.Move(planned.Intent))
	if failure, refused := errors.AsType[*move.Failure](err); refused {
		return false, r.explain(r.notNow(failure.Error()))
	} else if err != nil {
		return false, err
	}
	r.tell(planned)
	return true, nil
}

// Move turns a stored intent into its plan.
func (r *Resolver) Move(intent *ledger.ResolveIntent) move.Plan {
	files := move.Transitions(intent.Files)
	needs := files.Objects()
	for _, moved := range intent.Claims {
		if moved.Before != nil && moved.Before.Mode.IsFile() {
			needs = append(needs, moved.Before.ID)
		}
	}
	return move.Plan{
		Verb: "resolve", MoveIntent: intent.Move, Files: r.Mover.Entries(files), Index: move.Transitions(intent.Index), Needs: needs,
		Conclude: func(ctx context.Context) (move.Record, error) { return r.conclude(ctx, intent) },
	}
}

// conclude gives the work its owners again, once the branch has moved.
func (r *Resolver) conclude(ctx context.Context, intent *ledger.ResolveIntent) (_ move.Record, err error) {
	images := ledger.ByPath[ledger.Image]{}
	for _, path := range slices.Concat(intent.Files.Paths(), intent.Index.Paths(), intent.Claims.Paths()) {
		if images[path], err = r.Tree.ReadFile(ctx, path, images[path], ledger.LargestImage); err != nil {
			return nil, err
		}
	}
	moved, err := r.completeClaims(ctx, intent, images)
	return func(l *ledger.Ledger) error {
		for _, path := range intent.Released {
			delete(l.Claims, string(path))
		}
		orphan := session.StandInTurn(time.Now())
		l.Turns[orphan.ID], l.PushProblem = orphan, nil
		for path, claim := range moved {
			if len(claim.Owners) == 0 {
				claim.Join(orphan.ID)
			}
			l.Claims[path] = claim
		}
		for path, image := range images {
			claims.MarkAccountedFor(l, path, image)
		}
		return nil
	}, err
}

// completeClaims gives the planned claims their images.
func (r *Resolver) completeClaims(ctx context.Context, intent *ledger.ResolveIntent, images ledger.ByPath[ledger.Image]) (ledger.ByPath[*ledger.Claim], error) {
	found, err := r.Mover.OnDisk(ctx, intent.Claims.Paths())
	if err != nil {
		return nil, err
	}
	complete := ledger.ByPath[*ledger.Claim]{}
	for path, moved := range intent.Claims {
		claim := *moved.Claim
		claim.Before = nil
		if moved.Before != nil {
			claim.Before, err = r.Tree.KeepEntry(ctx, *moved.Before)
			if err != nil {
				return nil, err
			}
		}
		// After a kill, anyone may have had time to edit the file.
		claim.After = images[path]
		if claim.After.Mode.IsFile() && found[path].Exists() && found[path] != moved.After {
			claim.Mixed = cmp.Or(claim.Mixed, hold.ChangedByPerson)
		}
		complete[path] = &claim
	}
	return complete, nil
}
