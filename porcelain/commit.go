package porcelain

import (
	"context"
	"errors"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const maxCommitAttempts = 5

// verdict is how an attempt at a commit ended. With neither field set, it is over.
type verdict struct {
	// again asks for a new batch, because this one was out of date.
	again bool
	// failure is why the commit was not made, or not kept.
	failure *hold.Hold
}

// commitTurn commits what it can of one finished turn's work, and holds the rest.
func (w *site) commitTurn(ctx context.Context, id ledger.TurnID) error {
	hookMayRetry := true
	for attempt := 1; ; attempt++ {
		b, err := w.gather(ctx, id)
		if err != nil || len(b.items) == 0 {
			return err
		}
		v, err := w.attempt(ctx, b)
		if v.failure != nil && err == nil {
			var rewritten bool
			if rewritten, err = w.adoptRewrites(ctx, b); rewritten && hookMayRetry {
				v, hookMayRetry = verdict{again: true}, false
			}
		}
		switch {
		case err != nil:
			b.holdPending(hold.New(hold.CommitFailed, phrase.ErrorText(err)))
		case v.again && attempt < maxCommitAttempts:
			continue
		case v.again:
			b.holdPending(hold.New(hold.Busy, errChangedMeanwhile.Error()))
		case v.failure != nil:
			b.holdPending(v.failure)
		}
		return errors.Join(err, w.recordHolds(ctx, b))
	}
}

func (w *site) attempt(ctx context.Context, b *batch) (verdict, error) {
	if err := w.prepare(ctx, b); errors.Is(err, errChangedMeanwhile) {
		return verdict{again: true}, nil
	} else if err != nil {
		return verdict{}, err
	}
	if err := w.unstageLeftovers(ctx, b); err != nil || len(b.pending()) == 0 {
		return verdict{}, err
	}
	intent := &ledger.CommitIntent{Head: b.head, Turns: []ledger.TurnID{b.turn.ID}, Files: ledger.ByPath[ledger.PlannedFile]{}}
	for _, it := range b.pending() {
		intent.Turns = lists.AppendNew(intent.Turns, claims.TurnIDs(b.ledger.OwnersIn(it.claim, ledger.Finished))...)
		intent.Files[it.path] = ledger.PlannedFile{
			Old: it.head, New: it.entry, IndexFrom: it.index, IndexTo: it.indexTo, Separated: it.separated, Content: it.claim.After,
		}
	}
	if w.tree.Store.Rehearsing() {
		for _, path := range intent.Files.Paths() {
			w.reporter.Note(report.Noticef("would commit %s", phrase.Show(path)))
		}
		return verdict{}, nil
	}
	policy, err := w.policyAt(ctx, b.head.Commit)
	if err != nil {
		return verdict{}, err
	}
	intent.Message = w.commitMessage(ctx, b, intent, policy)
	if secret, err := screen.SecretInMessage(policy, intent.Message); err != nil || secret != "" {
		return verdict{failure: hold.New(hold.SecretContent, secret)}, err
	}
	v, err := w.commit(ctx, b.index, intent)
	if v != (verdict{}) || err != nil {
		return v, err
	}
	for _, it := range b.pending() {
		if intent.Files[it.path].New != it.head {
			continue
		}
		// A formatter may have put the file back as it was.
		now, err := w.tree.ReadFile(ctx, it.path, it.claim.After, ledger.LargestImage)
		if it.skipped = err == nil && !now.Same(it.claim.After); !it.skipped {
			it.hold = hold.New(hold.CommitFailed, "a git hook took it out of the commit")
		}
	}
	if len(b.remarks) > 0 {
		w.reporter.Tell(claims.Listeners(b.ledger, intent.Turns), report.Noticef("committed what may be personal data: %s", strings.Join(b.remarks[:min(len(b.remarks), phrase.MaxListed)], "; ")).
			Hint("to take the commit back, run: "+w.reporter.Hints.For("undo")))
	}
	return verdict{}, nil
}

// unstageLeftovers takes out of the real index what a turn, or the guard, staged of a change
// that was then undone. It would stop every pull, and go into the person's next commit.
func (w *site) unstageLeftovers(ctx context.Context, b *batch) error {
	entries := map[string]git.Entry{}
	for _, it := range b.items {
		claim := it.claim
		undone := it.skipped && it.head == worktree.EntryOf(claim.After) && b.ledger.AllFinished(claims.OwnerIDs(claim))
		// A `git rm --cached` that was never held is meant to stay.
		leftover := it.index != it.head && claim.Staged != nil && *claim.Staged == it.index && (it.index.Exists() || claim.Hold != nil)
		if undone && leftover {
			entries[it.path] = it.head
		}
	}
	if len(entries) == 0 || b.obstacle != nil || w.tree.Store.Rehearsing() {
		return nil
	}
	w.survey = nil
	return worktree.RetryOnLock(func() error { return w.tree.Repo.SetEntries(ctx, entries) })
}

// commit runs `git commit` on a private index, and concludes as recovery would after a crash.
func (w *site) commit(ctx context.Context, index *git.Repo, intent *ledger.CommitIntent) (verdict, error) {
	replaceable := w.survey.replaceable(intent.Files)
	w.survey = nil
	config, err := w.tree.Config(ctx)
	if err != nil {
		return verdict{}, err
	}
	intent.Action = "hermes-git " + session.NewName()
	if w.tree.Repo.MayRunPreCommit(config) {
		intent.Snapshot = session.NewName()
		if err := w.locked.Intend(ctx, ledger.Intent{}); err != nil { // Keeps the snapshot from being swept.
			return verdict{}, err
		}
		if err := w.tree.SaveSnapshot(ctx, intent.Snapshot, func(*ledger.Snapshot) error { return nil }); err != nil {
			return verdict{}, errors.Join(err, w.locked.ClearIntent(ctx))
		}
	}
	if err := w.locked.Intend(ctx, ledger.Intent{Commit: intent}); err != nil {
		return verdict{}, err
	}
	limited, end := w.reporter.Step(ctx, w.opts.CommitTimeout, "committing")
	defer end()
	failure := index.Commit(limited, intent.Message, intent.Action)

	ctx = context.WithoutCancel(ctx)
	v, err := w.conclude(ctx, intent, witnessed{failure == nil, replaceable})
	if !errors.Is(err, errNotMade) {
		return v, err
	}
	if head, err := w.tree.Repo.Head(ctx); err != nil || head != intent.Head || git.IsLocked(failure) || failure == nil {
		return verdict{again: true}, err
	}
	return verdict{failure: hold.New(hold.CommitFailed, phrase.ErrorText(failure))}, nil
}

// adoptRewrites gives the turn what a failing hook has done to its files, as a formatter does.
func (w *site) adoptRewrites(ctx context.Context, b *batch) (rewritten bool, err error) {
	_, err = w.tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		for _, it := range b.pending() {
			claim := l.Claims[it.path]
			if claim == nil || !claim.After.Same(it.claim.After) {
				continue
			}
			now, err := w.tree.ReadFile(ctx, it.path, claim.After, ledger.LargestImage)
			if err != nil {
				return err
			}
			if !now.Same(claim.After) && len(w.tree.Book(l).Writers(it.path, now)) == 0 {
				claim.After, it.claim.After, rewritten = now, now, true
			}
		}
		return nil
	})
	return rewritten, err
}
