package track

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// BeginFiles keeps the before-images of the files that a tool names. It starts no git.
func (t *Tracker) BeginFiles(ctx context.Context, turn ledger.Turn, id string, paths []string) error {
	head, err := t.enter(ctx)
	if err != nil {
		return err
	}
	l, err := t.Tree.Store.UpdateView(ctx, ledger.View{Paths: paths}, func(l *ledger.Ledger) error {
		call := &ledger.Call{ID: id, Kind: ledger.FileCall, Head: head, Before: ledger.ByPath[ledger.Image]{}}
		for _, path := range paths {
			image, err := t.Tree.ReadUnstashed(ctx, l, path, ledger.Image{})
			if err != nil {
				return err
			}
			if err := t.Tree.Keep(path, image); err != nil {
				return err
			}
			call.Before[path] = image
		}
		t.Recorder.BeforeFiles(turn, call.Before)
		t.Tree.Book(l).OpenCall(turn, call)
		return nil
	})
	if err != nil {
		return err
	}
	return t.settle(ctx, l, paths, moment{})
}

// EndFiles claims the files that a tool named, and those that its result reports. A reported path comes with its earlier content, where the result has that.
func (t *Tracker) EndFiles(ctx context.Context, turn ledger.Turn, id string, reported ledger.ByPath[*string], late bool) error {
	head, err := t.enter(ctx)
	if err != nil {
		return err
	}
	_, err = t.updateView(ctx, ledger.View{Paths: reported.Paths()}, func(b *claims.Book) error {
		call := claims.TakeCall(b.Ledger, id)
		if call == nil {
			call = &ledger.Call{Head: head}
		}
		call.Turn = claims.MarkOpen(b.Ledger, turn).ID
		call.Head.Branch = t.Tree.WorkBranch(call.Head)
		b.Confirm(call)
		for _, path := range lists.AppendNew(call.Before.Paths(), reported.Paths()...) {
			if _, isReported := reported[path]; !isReported && t.savedDuring(ctx, call, path) {
				continue
			}
			if err := t.claimFile(ctx, b, call, path, reported[path], late); err != nil {
				return err
			}
		}
		t.Tree.Store.Supersede(b.Ledger, call.Before)
		return nil
	})
	return err
}

// savedDuring reports whether an editor has saved a file since its tool was called. A tool fails for that very reason, after a permission prompt.
func (t *Tracker) savedDuring(ctx context.Context, call *ledger.Call, path string) bool {
	before := call.Before[path]
	now, err := t.Tree.ReadFile(ctx, path, before, ledger.LargestImage)
	return err == nil && !now.Same(before) && t.saves(call.Started).Of(ctx, claims.Edit{Path: path, Before: &before, After: now}, call.Started) == claims.Saved
}

func (t *Tracker) claimFile(ctx context.Context, b *claims.Book, call *ledger.Call, path string, original *string, late bool) error {
	before, known := call.Before[path]
	after, err := t.Tree.ReadUnstashed(ctx, b.Ledger, path, before)
	if err != nil || known && before.Same(after) {
		return err
	}
	e := claims.Edit{Path: path, Head: call.Head, Before: &before, After: after}
	earlier := b.Claims[path]
	baseline, inBaseline := claims.InBaseline(b.Ledger, call.Turn, path)
	switch {
	case known:
	// A baseline that has the edit in it was taken too late.
	case inBaseline && !baseline.Same(after) && (earlier == nil || !earlier.OwnedBy(call.Turn)):
		before = baseline
	case earlier != nil && (late || b.HasOpenOwner(earlier)):
		before = earlier.After
	case original != nil && after.Mode.IsFile() && t.Tree.Rules.ByName(path, nil) == nil:
		if before, err = t.Tree.Store.Keep([]byte(*original), after.Mode); err != nil {
			return err
		}
	case late:
		e.Before = nil
	default:
		e.Before, e.Mixed = nil, hold.UnknownBefore
		if earlier != nil {
			e.Before = &earlier.After
		}
	}
	t.Recorder.Edited(b.Ledger, call.Turn, e)
	b.Vouch(call, path)
	claim := b.Claim(call, e)
	if claim != earlier && e.Before != nil && e.Before.Size == 0 {
		claim.Created = after.Digest
	}
	return t.keepAsLeft(path, after)
}
