package track

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// moment says when the files of open turns are looked at.
type moment struct {
	// afterEdit is true at the first event since a file tool wrote them, soon enough for a host's formatter.
	afterEdit bool
	// ending is a turn that is over, so that its unanswered calls will claim nothing.
	ending ledger.TurnID
}

// gap is a change to an open turn's file that no call has claimed, and what is to be done about it.
type gap struct {
	path     string
	was, now ledger.Image
	// owner is the turn that the change goes to, if any, and mixed the cause for holding the file.
	owner ledger.TurnID
	mixed string
	// before is the claim's new before-image, with a person's change in it. With restart, the claim starts afresh at that HEAD.
	before  *blob.Content
	restart *git.Head
}

// TakeInFormatting gives a turn what a host's formatter has made of the files that it has just edited.
func (t *Tracker) TakeInFormatting(ctx context.Context, paths []string) error {
	l, err := t.Tree.Store.ReadView(ctx, ledger.View{Paths: paths})
	if err != nil {
		return err
	}
	return t.settle(ctx, l, paths, moment{afterEdit: true})
}

// settleFiles looks at all the files of a turn that is about to be published.
func (t *Tracker) settleFiles(ctx context.Context, l *ledger.Ledger, id ledger.TurnID) error {
	var paths []string
	for path, claim := range l.Claims {
		if claim.OwnedBy(id) {
			paths = append(paths, path)
		}
	}
	return t.settle(ctx, l, paths, moment{ending: id})
}

// settle decides whose the changes are that open turns' files have had since their last edits. It starts git only for a person's.
func (t *Tracker) settle(ctx context.Context, l *ledger.Ledger, paths []string, when moment) error {
	var gaps []gap
	var view ledger.View
	for _, path := range paths {
		g, found, err := t.findGap(ctx, l, path, when)
		if err != nil {
			return err
		}
		if found {
			gaps, view.Paths = append(gaps, g), append(view.Paths, path)
		}
	}
	if len(gaps) == 0 {
		return nil
	}
	_, err := t.updateView(ctx, view, func(b *claims.Book) error {
		var err error
		for _, g := range gaps {
			// A call may have claimed the file meanwhile.
			if claim := b.Claims[g.path]; claim != nil && claim.After.Same(g.was) {
				err = errors.Join(err, t.closeGap(b, claim, g))
			}
		}
		return err
	})
	return err
}

func (t *Tracker) findGap(ctx context.Context, l *ledger.Ledger, path string, when moment) (g gap, found bool, err error) {
	claim, editor := l.Claims[path], claims.LastOpenEditor(l, path)
	if editor == nil && t.awaitsOtherClashes(claim) {
		return t.findGapInSettled(ctx, l, path)
	} else if editor == nil {
		return g, false, nil
	}
	now, err := t.Tree.ReadUnstashed(ctx, l, path, claim.After)
	if err != nil || now.Same(claim.After) {
		return g, false, err
	}
	g = gap{path: path, was: claim.After, now: now}
	if now.Mode == git.Gitlink || claim.After.Mode == git.Gitlink {
		g.owner = editor.ID
		return g, true, nil
	}
	// That is a person's stash, which may be back before the turn ends, and no formatter's work.
	if when.afterEdit && t.isAsInIndex(ctx, path, now) {
		return g, false, nil
	}
	writers := slices.DeleteFunc(t.Tree.Book(l).Writers(path, now), func(call *ledger.Call) bool { return call.Turn == when.ending })
	since := editor.Started
	if claim.After.Exists() {
		since = time.Unix(0, claim.After.Stamp.Changed)
	}
	old, hasOld := t.Tree.Store.Content(claim.After)
	content, hasNew := t.contentOf(path, now)

	evidence := claims.EvidenceBetweenCalls(l, editor.ID, path)
	evidence.Saved = t.saves(since).Of(ctx, claims.Edit{Path: path, Before: &claim.After, After: now}, since)
	evidence.LikeFormatter = now.Mode == claim.After.Mode && (when.afterEdit || hasOld && hasNew && claims.OnlyFormatting(old, content))
	verdict := claims.Whose(evidence)
	othersWriting := slices.ContainsFunc(writers, func(call *ledger.Call) bool { return call.Turn != editor.ID })
	if leftToCall := othersWriting || len(writers) > 0 && verdict.Author != claims.Turn; leftToCall && evidence.Saved != claims.Saved {
		return g, false, nil
	}
	if verdict.Author == claims.Turn {
		g.owner, g.mixed = editor.ID, verdict.Mixed
		return g, true, nil
	}
	return g, true, t.partFromTurn(ctx, claim, &g)
}

func (t *Tracker) isAsInIndex(ctx context.Context, path string, image ledger.Image) bool {
	entries, err := t.Tree.Repo.LookUp(ctx, map[string]bool{path: true})
	return err == nil && t.Tree.IsEntry(path, image, entries[path].Entry)
}

// contentOf reports false if the file is no longer as the image shows it.
func (t *Tracker) contentOf(path string, image ledger.Image) ([]byte, bool) {
	if !image.Exists() || image.Digest == "" {
		return nil, !image.Exists()
	}
	content, err := blob.Read(t.Tree.File(path), image.Mode)
	return content, err == nil && blob.Digest(content) == image.Digest
}

// partFromTurn puts a person's change into the claim's before-image, so that it counts as uncommitted before the turn.
func (t *Tracker) partFromTurn(ctx context.Context, claim *ledger.Claim, g *gap) error {
	head, err := t.Tree.Repo.Head(ctx)
	if err != nil {
		return err
	}
	inHead, err := t.Tree.Digests(ctx, g.path, t.entryAt(ctx, head.Commit, g.path))
	if err != nil {
		return err
	}
	content, readable := t.contentOf(g.path, g.now)
	now := blob.Content{Mode: g.now.Mode, Data: content}
	nothingOfTheTurns := slices.Contains(inHead, g.was.Digest) || slices.Contains(inHead, g.now.Digest) || !g.now.Exists()
	switch {
	case !readable || t.Tree.Rules.ByName(g.path, nil) != nil:
		g.mixed = hold.ChangedDuringTurn
	case nothingOfTheTurns:
		g.before, g.restart = &now, &head
	default:
		before, beforeErr := t.Tree.Earlier(ctx, g.path, claim.Before, claim.Head.Commit)
		was, wasErr := t.Tree.Earlier(ctx, g.path, &g.was, "")
		if err = errors.Join(beforeErr, wasErr); err == nil {
			before, err = timeline.Merge(ctx, t.Tree.Repo, before, was, now)
			g.before = &before
		}
		// Whatever the failure, holding the file is safe.
		if err != nil {
			g.before, g.mixed = nil, hold.ChangedDuringTurn
		}
	}
	return nil
}

// entryAt takes a file that cannot be looked up for missing, which only leads to a merge.
func (t *Tracker) entryAt(ctx context.Context, commit git.ID, path string) git.Entry {
	entries, _ := t.Tree.Repo.EntriesAt(ctx, commit, []string{path})
	return entries[path]
}

func (t *Tracker) closeGap(b *claims.Book, claim *ledger.Claim, g gap) error {
	if g.owner != "" && b.Turns[g.owner] != nil {
		t.Recorder.Edited(b.Ledger, g.owner, claims.Edit{Path: g.path, Head: claim.Head, Before: &g.was, After: g.now})
		claims.MarkAccountedFor(b.Ledger, g.path, g.now)
		defer claim.Join(g.owner)
	}
	if g.before != nil {
		var before ledger.Image
		if g.before.Mode != 0 {
			var err error
			if before, err = t.Tree.Store.Keep(g.before.Data, g.before.Mode); err != nil {
				return err
			}
		}
		claim.Before, claim.Whole = &before, false
	}
	if g.restart != nil {
		claim.Head.Commit, claim.Mixed = g.restart.Commit, ""
	}
	claim.After, claim.Mixed = g.now, cmp.Or(claim.Mixed, g.mixed)
	return t.keepAsLeft(g.path, g.now)
}

// keepAsLeft keeps a file as a call has left it, to tell a later change from the turn's. Without the copy, such a change holds the file.
func (t *Tracker) keepAsLeft(path string, image ledger.Image) error {
	const largest = 4 << 20
	if image.Size > largest {
		return nil
	}
	return t.Tree.Keep(path, image)
}
