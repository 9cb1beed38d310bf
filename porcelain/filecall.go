package porcelain

import (
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// beginFileCall keeps the before-images of the files that a tool names. It starts no git.
func (w *site) beginFileCall(ctx context.Context, id string, paths []string) error {
	if err := w.session.WorkIn(ctx, w.tree.Repo.Top); err != nil {
		return err
	}
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	_, err = w.tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		call := &ledger.Call{ID: id, Kind: ledger.FileCall, Head: head, Before: ledger.ByPath[ledger.Image]{}}
		for _, path := range paths {
			image, err := w.tree.ReadUnstashed(ctx, l, path, ledger.Image{})
			if err != nil {
				return err
			}
			if err := w.tree.Keep(path, image); err != nil {
				return err
			}
			call.Before[path] = image
		}
		w.openCall(l, call)
		return nil
	})
	return err
}

// endFileCalls claims the files that a tool named, and any that its result names.
func (j *job) endFileCalls(ctx context.Context, ev Event) {
	id := j.session.CallID(ev.Tool)
	reported := map[*site]ledger.ByPath[*string]{}
	report := func(file ChangedFile) {
		for w, paths := range j.locate([]string{file.Path}) {
			if reported[w] == nil {
				reported[w] = ledger.ByPath[*string]{}
			}
			for _, path := range paths {
				reported[w][path] = file.Original
			}
		}
	}
	for _, file := range ev.Tool.Changed {
		report(file)
	}
	if len(ev.Tool.Changed) == 0 && !ev.Tool.Failed {
		for _, path := range ev.Tool.Paths {
			report(ChangedFile{Path: path})
		}
	}
	j.visited()
	for _, w := range slices.Clone(j.sites) {
		if reported[w] != nil || w.tree.Store.Exists() {
			w.reporter.Failed("record an edit, so that will not be committed", w.endFileCall(ctx, id, reported[w], ev.Late))
		}
	}
}

// endFileCall takes the reported paths with their earlier content, where the result has it.
func (w *site) endFileCall(ctx context.Context, id string, reported ledger.ByPath[*string], late bool) error {
	if err := w.session.WorkIn(ctx, w.tree.Repo.Top); err != nil {
		return err
	}
	head, err := w.tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	_, err = w.tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		call := claims.TakeCall(l, id)
		if call == nil {
			call = &ledger.Call{Head: head}
		}
		call.Turn = w.openTurn(l).ID
		for _, path := range lists.AppendNew(call.Before.Paths(), reported.Paths()...) {
			if err := w.claimFile(ctx, l, call, path, reported[path], late); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

func (w *site) claimFile(ctx context.Context, l *ledger.Ledger, call *ledger.Call, path string, original *string, late bool) error {
	before, known := call.Before[path]
	after, err := w.tree.ReadUnstashed(ctx, l, path, before)
	if err != nil || known && before.Same(after) {
		return err
	}
	e := claims.Edit{Path: path, Head: call.Head, Before: &before, After: after}
	earlier := l.Claims[path]
	switch {
	case known:
	case earlier != nil && (late || len(l.OwnersIn(earlier, ledger.Open)) > 0):
		before = earlier.After
	case original != nil && after.Mode.IsFile() && w.tree.Rules.ByName(path, nil) == nil:
		if before, err = w.tree.Store.Keep([]byte(*original), after.Mode); err != nil {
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
	claim := w.claim(l, call, e)
	claim.Whole = claim.Whole || late && claim != earlier
	if claim != earlier && e.Before != nil && e.Before.Size == 0 {
		claim.Created = after.Digest
	}
	return nil
}
