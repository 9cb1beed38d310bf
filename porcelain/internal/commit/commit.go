package commit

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

// commitTurn commits what it can of one finished turn's work, and holds the rest.
func (c *Committer) commitTurn(ctx context.Context, id ledger.TurnID) (git.Commit, error) {
	hookMayRetry := true
	for attempt := 1; ; attempt++ {
		b, err := c.gather(ctx, id)
		if err != nil || len(b.items) == 0 {
			return git.Commit{}, err
		}
		result, err := c.attempt(ctx, b)
		if result.Failure != nil && err == nil {
			var rewritten bool
			if rewritten, err = c.adoptRewrites(ctx, b); rewritten && hookMayRetry {
				result, hookMayRetry = Result{Stale: true}, false
			}
		}
		if c.dropRefusedSubject(b, result) {
			result = Result{Stale: true}
		}
		switch {
		case err != nil:
			b.holdPending(hold.New(hold.CommitFailed, phrase.ErrorText(err)))
		case result.Stale && attempt < maxCommitAttempts:
			continue
		case result.Stale:
			b.holdPending(hold.New(hold.Busy, errChangedMeanwhile.Error()))
		case result.Failure != nil:
			b.holdPending(result.Failure)
		}
		if result.Made.ID != "" {
			b.head.Commit = result.Made.ID
		}
		c.Reporter.LeftOut(result.Made.ID, b.heldPaths())
		return result.Made, errors.Join(err, c.recordHolds(ctx, b))
	}
}

func (c *Committer) attempt(ctx context.Context, b *batch) (Result, error) {
	if err := c.prepare(ctx, b); errors.Is(err, errChangedMeanwhile) {
		return Result{Stale: true}, nil
	} else if err != nil {
		return Result{}, err
	}
	if err := c.unstageLeftovers(ctx, b); err != nil || len(b.pending()) == 0 {
		return Result{}, err
	}
	intent := &ledger.CommitIntent{Head: b.head, Turns: []ledger.TurnID{b.turn.ID}, Files: ledger.ByPath[ledger.PlannedFile]{}}
	for _, it := range b.pending() {
		intent.Turns = lists.AppendNew(intent.Turns, claims.TurnIDs(b.ledger.OwnersIn(it.claim, ledger.Finished))...)
		intent.Files[it.path] = ledger.PlannedFile{
			Old: it.head, New: it.entry, IndexFrom: it.index, IndexTo: it.indexTo, Separated: it.separated, Whole: it.whole, Content: it.claim.After,
		}
	}
	if c.Tree.Store.Rehearsing() {
		for _, path := range intent.Files.Paths() {
			c.Reporter.Note(report.Noticef("would commit %s", phrase.Show(path)))
		}
		return Result{}, nil
	}
	policy, err := c.policyAt(ctx, b.head.Commit)
	if err != nil {
		return Result{}, err
	}
	if intent.Message, err = c.commitMessage(ctx, b, intent, policy); err != nil {
		return Result{}, err
	}
	if secret, err := screen.SecretInMessage(policy, intent.Message); err != nil || secret != "" {
		return Result{Failure: hold.New(hold.SecretContent, secret)}, err
	}
	if c.Divert != nil {
		result, err := c.Divert.take(ctx, intent.Message)
		if switched := result.Stale; switched {
			c.Divert, c.state = nil, nil
		}
		return result, err
	}
	result, err := c.Planned(ctx, b.index, intent)
	if result.fellThrough() || err != nil {
		return result, err
	}
	for _, it := range b.pending() {
		if intent.Files[it.path].New != it.head {
			continue
		}
		// A formatter may have put the file back as it was.
		now, err := c.Tree.ReadFile(ctx, it.path, it.claim.After, ledger.LargestImage)
		if it.skipped = err == nil && !now.Same(it.claim.After); !it.skipped {
			it.hold = hold.New(hold.CommitFailed, "a git hook took it out of the commit")
		}
	}
	if len(b.remarks) > 0 {
		c.Reporter.Tell(claims.Listeners(b.ledger, intent.Turns), report.Noticef("committed what may be personal data: %s", strings.Join(b.remarks[:min(len(b.remarks), phrase.MaxListed)], "; ")).
			Hint("to take the commit back, run: "+c.Reporter.Hints.For("undo")))
	}
	return result, nil
}

// unstageLeftovers takes out of the real index what a turn, or the guard, staged of a change
// that was then undone. It would stop every pull, and go into the person's next commit.
func (c *Committer) unstageLeftovers(ctx context.Context, b *batch) error {
	entries := map[string]git.Entry{}
	for _, it := range b.items {
		claim := it.claim
		undone := it.skipped && b.ledger.AllFinished(claims.OwnerIDs(claim))
		// A `git rm --cached` that was never held is meant to stay.
		leftover := it.index != it.head && claim.Staged != nil && *claim.Staged == it.index && (it.index.Exists() || claim.Hold != nil)
		if undone && leftover && c.isAsInHead(it) {
			entries[it.path] = it.head
		}
	}
	if len(entries) == 0 || b.obstacle != nil || c.Tree.Store.Rehearsing() {
		return nil
	}
	c.state = nil
	return worktree.RetryOnLock(func() error { return c.Tree.Repo.SetEntries(ctx, entries) })
}

// Planned runs `git commit` on a private index, and concludes as recovery would after a crash.
func (c *Committer) Planned(ctx context.Context, index *git.Repo, intent *ledger.CommitIntent) (Result, error) {
	replaceable := c.state.replaceable(intent.Files)
	c.state = nil
	config, err := c.Tree.Config(ctx)
	if err != nil {
		return Result{}, err
	}
	intent.Action = "hermes-git " + session.NewName()
	if c.Tree.Repo.MayRunPreCommit(config) {
		intent.Snapshot = session.NewName()
		if err := c.Tree.Intend(ctx, ledger.Intent{}); err != nil { // Keeps the snapshot from being swept.
			return Result{}, err
		}
		if err := c.Tree.SaveSnapshot(ctx, intent.Snapshot, func(*ledger.Snapshot) error { return nil }); err != nil {
			return Result{}, errors.Join(err, c.Tree.ClearIntent(ctx))
		}
	}
	if err := c.Tree.Intend(ctx, ledger.Intent{Commit: intent}); err != nil {
		return Result{}, err
	}
	limited, end := c.Reporter.Step(ctx, c.Timeout, "committing")
	defer end()
	failure := index.Configured(config).SigningOff(c.Signoff).Commit(limited, intent.Message, intent.Action)

	ctx = context.WithoutCancel(ctx)
	result, err := c.conclude(ctx, intent, commitRun{failure == nil, replaceable})
	if !errors.Is(err, errNotMade) {
		return result, err
	}
	if head, err := c.Tree.Repo.Head(ctx); err != nil || head != intent.Head || git.IsLocked(failure) || failure == nil {
		return Result{Stale: true}, err
	}
	c.Reporter.LogOutput(failure)
	return Result{Failure: hold.New(hold.CommitFailed, phrase.ErrorText(failure)), messageRefused: git.RefusedMessage(failure)}, nil
}

// adoptRewrites gives the turn what a failing hook has done to its files, as a formatter does.
func (c *Committer) adoptRewrites(ctx context.Context, b *batch) (rewritten bool, err error) {
	_, err = c.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		for _, it := range b.pending() {
			claim := l.Claims[it.path]
			if claim == nil || !claim.After.Same(it.claim.After) {
				continue
			}
			now, err := c.Tree.ReadFile(ctx, it.path, claim.After, ledger.LargestImage)
			if err != nil {
				return err
			}
			if !now.Same(claim.After) && len(c.Tree.Book(l).Writers(it.path, now)) == 0 {
				claim.After, it.claim.After, rewritten = now, now, true
			}
		}
		return nil
	})
	return rewritten, err
}
