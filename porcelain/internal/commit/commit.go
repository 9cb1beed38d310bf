package commit

import (
	"context"
	"errors"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit/planned"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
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
		if (result.Failure != nil || result.Restaged) && err == nil {
			var rewritten bool
			if rewritten, err = c.adoptRewrites(ctx, b); rewritten && hookMayRetry {
				result, hookMayRetry = planned.Result{Stale: true}, false
			}
		}
		if result.MessageRefused && b.suggestion != "" {
			c.Composer.Drop(b.suggestion, result.Failure.Detail, claims.Listeners(b.ledger, []ledger.TurnID{b.turn.ID}))
			result = planned.Result{Stale: true}
		}
		switch {
		case c.wantsBranchFor != "":
			return git.Commit{}, nil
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

func (c *Committer) attempt(ctx context.Context, b *batch) (planned.Result, error) {
	if err := c.prepare(ctx, b); errors.Is(err, errChangedMeanwhile) {
		return planned.Result{Stale: true}, nil
	} else if err != nil {
		return planned.Result{}, err
	}
	if err := c.unstageLeftovers(ctx, b); err != nil || len(b.pending()) == 0 {
		return planned.Result{}, err
	}
	intent := b.plan()
	if c.Tree.Store.IsDryRun() {
		for _, path := range intent.Files.Paths() {
			c.Reporter.Note(report.Noticef("would commit %s", phrase.Quote(path)))
		}
		return planned.Result{}, nil
	}
	policy, err := c.policyAt(ctx, b.head.Commit)
	if err != nil {
		return planned.Result{}, err
	}
	composed, err := c.Composer.Compose(ctx, b.workOf(intent), policy)
	if err != nil {
		return planned.Result{}, err
	}
	intent.Message, b.suggestion = composed.Text, composed.Suggestion
	if secret, err := screen.SecretInMessage(policy, intent.Message); err != nil || secret != "" {
		return planned.Result{Failure: hold.For(hold.SecretContent, hold.InMessage, secret)}, err
	}
	// This comes once a commit is certain, so that a turn whose files are all held gets no branch.
	if c.NeedsBranch {
		if c.noBranch == nil {
			c.wantsBranchFor, _, _ = strings.Cut(intent.Message, "\n")
		}
		return planned.Result{Failure: c.noBranch}, nil
	}
	replaceable := c.state.replaceable(intent.Files)
	c.state = nil
	result, err := c.Runner.Commit(ctx, b.index, intent, replaceable)
	if result.FellThrough() || err != nil {
		return result, err
	}
	for _, it := range b.pending() {
		if intent.Files[it.path].New != it.head {
			continue
		}
		// A formatter may have put the file back as it was.
		now, err := c.Tree.ReadFile(ctx, it.path, it.claim.After, ledger.LargestImage)
		it.skipped = err == nil && !now.Same(it.claim.After)
		if !it.skipped {
			it.hold = hold.New(hold.CommitFailed, "a git hook took it out of the commit")
		}
	}
	if len(b.remarks) > 0 {
		c.Reporter.Tell(claims.Listeners(b.ledger, intent.Turns), report.Noticef("committed what may be personal data: %s", strings.Join(b.remarks[:min(len(b.remarks), phrase.MaxListed)], "; ")).
			Hint("to take the commit back, run: "+c.Reporter.Hints.Command("undo")))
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
	if len(entries) == 0 || b.obstacle != nil || c.Tree.Store.IsDryRun() {
		return nil
	}
	c.state = nil
	return git.RetryOnLock(func() error { return c.Tree.Repo.SetEntries(ctx, entries) })
}

// adoptRewrites gives the turn what the hooks of a commit that fell through have done to its files, as a formatter does.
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
