package commit

import (
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit/compose"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// batch is one turn's work on its way into a commit.
type batch struct {
	*indexState
	ledger *ledger.Ledger
	turn   *ledger.Turn
	items  []*item
	// beingWritten are the files that a running call seems to be changing.
	beingWritten map[string]bool
	// index is private, and differs from HEAD by changes. It is nil if nothing got that far.
	index   *git.Repo
	changes []git.Change
	// sources are what its commands may have taken from git.
	sources origin.Sources
	// remarks are findings that hold nothing back.
	remarks []string
	// suggestion is the agent's or the prompt's subject, if the message has that.
	suggestion string
	// together is the work that the batch must land whole.
	together    whole.Group
	destructive map[ledger.TurnID]*hold.Hold
}

// item is one file of a batch. It is skipped, held or pending.
type item struct {
	path        string
	claim       *ledger.Claim
	head, index git.Entry
	// entry goes into the commit, and indexTo into the real index after it.
	entry, indexTo git.Entry
	// whole is the file with everyone's lines, and separated says that entry has only the turn's.
	whole      git.Entry
	separated  bool
	secretCopy bool
	// headDigests are read only for a file with unfinished work.
	headDigests []git.ID
	// untracked files stay on disk, ignored, while the commit deletes them.
	untracked bool
	skipped   bool
	hold      *hold.Hold
}

func (b *batch) pending() []*item {
	return slices.DeleteFunc(slices.Clone(b.items), func(it *item) bool { return !it.isPending() })
}

func (it *item) isPending() bool { return !it.skipped && it.hold == nil }

func (b *batch) heldPaths() (paths []string) {
	for _, it := range b.items {
		if !it.skipped && it.hold != nil {
			paths = append(paths, it.path)
		}
	}
	return paths
}

func (b *batch) holdPending(h *hold.Hold) {
	for _, it := range b.pending() {
		it.hold = h
	}
}

// plan describes the commit of the pending files, but for its message.
func (b *batch) plan() *ledger.CommitIntent {
	intent := &ledger.CommitIntent{Head: b.head, Turns: []ledger.TurnID{b.turn.ID}, Files: ledger.ByPath[ledger.PlannedFile]{}}
	for _, it := range b.pending() {
		intent.Turns = lists.AppendNew(intent.Turns, claims.TurnIDs(b.ledger.OwnersIn(it.claim, ledger.Finished))...)
		intent.Files[it.path] = ledger.PlannedFile{
			Old: it.head, New: it.entry, IndexFrom: it.index, IndexTo: it.indexTo, Separated: it.separated, Whole: it.whole, Content: it.claim.After,
		}
	}
	return intent
}

// workOf is what the message of a planned commit is to describe.
func (b *batch) workOf(intent *ledger.CommitIntent) compose.Work {
	work := compose.Work{
		Given: b.turn.Message, Paths: intent.Files.Paths(), Index: b.index, Head: b.head.Commit, Listeners: claims.Listeners(b.ledger, intent.Turns),
		Shares: map[ledger.TurnID]int{},
	}
	for _, it := range b.pending() {
		for _, owner := range it.claim.Owners {
			work.Shares[owner.Turn]++
		}
	}
	for _, id := range intent.Turns {
		work.Turns = append(work.Turns, b.ledger.Turns[id])
	}
	return work
}

// errChangedMeanwhile means that a batch is out of date, and must be prepared again.
var errChangedMeanwhile = errors.New("files kept changing while they were being committed")

// gather starts the batch of a turn's work.
func (c *Committer) gather(ctx context.Context, id ledger.TurnID) (*batch, error) {
	l, beingWritten, err := c.Tracker.DropStaleClaims(ctx)
	if err != nil {
		return nil, err
	}
	b := &batch{ledger: l, beingWritten: beingWritten, turn: l.Turns[id], indexState: &indexState{}}
	for _, path := range l.Claims.Paths() {
		if claim := l.Claims[path]; b.turn != nil && claims.CommittingTurn(l, claim) == b.turn {
			b.items = append(b.items, &item{path: path, claim: claim})
		}
	}
	return b, c.widen(ctx, b)
}

// prepare decides each file's fate, and builds the private index of those that are to be committed.
func (c *Committer) prepare(ctx context.Context, b *batch) error {
	err := parallel.Do(
		func() error { return c.triage(ctx, b) },
		func() error { _, err := c.Tree.Config(ctx); return err },
	)
	if err != nil {
		return err
	}
	if len(b.pending()) > 0 {
		for _, step := range []func(context.Context, *batch) error{
			c.findCopies, c.holdSecretCopies, c.stageAndLoadRules, c.separateAll, c.holdImports, c.syncIndex, c.screenBatch,
		} {
			if err := step(ctx, b); err != nil {
				return err
			}
		}
	}
	if err := c.pairRenames(ctx, b); err != nil {
		return err
	}
	if err := c.holdIncomplete(b); err != nil {
		return err
	}
	if err := c.syncIndex(ctx, b); err != nil {
		return err
	}
	return c.checkUnchanged(ctx, b)
}

// stageAndLoadRules stages the files. Meanwhile it lists sources, and has the scanner read its rules, which it does on first use.
func (c *Committer) stageAndLoadRules(ctx context.Context, b *batch) error {
	policy, err := c.policyAt(ctx, b.head.Commit)
	if err != nil {
		return err
	}
	return parallel.Do(
		func() error { return c.stage(ctx, b) },
		func() (err error) { b.sources, err = c.importSources(ctx, b); return err },
		func() error { _, err := screen.SecretInMessage(policy, "update"); return err },
	)
}

// checkUnchanged makes sure that what was staged is what the turn left.
func (c *Committer) checkUnchanged(ctx context.Context, b *batch) error {
	for _, it := range b.pending() {
		now, err := c.Tree.ReadFile(ctx, it.path, it.claim.After, ledger.LargestImage)
		if err != nil {
			return err
		}
		if !now.Same(it.claim.After) {
			return errChangedMeanwhile
		}
	}
	return nil
}
