package porcelain

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// batch is one turn's work on its way into a commit.
type batch struct {
	*survey
	ledger *ledger.Ledger
	turn   *ledger.Turn
	items  []*item
	// inFlux are the files that a running call seems to be changing.
	inFlux map[string]bool
	// index is private, and differs from HEAD by changes. It is nil if nothing got that far.
	index   *git.Repo
	changes []git.Change
	// remarks are findings that hold nothing back.
	remarks []string
}

// item is one file of a batch. It is skipped, held or pending.
type item struct {
	path        string
	claim       *ledger.Claim
	head, index git.Entry
	// entry goes into the commit, and indexTo into the real index after it.
	entry, indexTo git.Entry
	separated      bool
	// untracked files stay on disk, ignored, while the commit deletes them.
	untracked bool
	skipped   bool
	hold      *hold
}

type hold struct {
	reason Reason
	detail string
}

func (b *batch) pending() []*item {
	return slices.DeleteFunc(slices.Clone(b.items), func(it *item) bool { return it.skipped || it.hold != nil })
}

func (b *batch) holdPending(h hold) {
	for _, it := range b.pending() {
		it.hold = &h
	}
}

// errChangedMeanwhile means that a batch is out of date, and must be prepared again.
var errChangedMeanwhile = errors.New("files kept changing while they were being committed")

// gather starts the batch of a turn's work.
func (w *worktree) gather(ctx context.Context, id ledger.TurnID) (*batch, error) {
	l, inFlux, err := w.settle(ctx)
	if err != nil {
		return nil, err
	}
	b := &batch{ledger: l, inFlux: inFlux, turn: l.Turns[id], survey: &survey{}}
	for _, path := range l.Claims.Paths() {
		if claim := l.Claims[path]; b.turn != nil && committingTurn(l, claim) == b.turn {
			b.items = append(b.items, &item{path: path, claim: claim})
		}
	}
	return b, nil
}

// prepare decides each file's fate, and builds the private index of those that are to be committed.
func (w *worktree) prepare(ctx context.Context, b *batch) error {
	s, err := w.surveyFor(ctx, b.ledger.Claims.Paths())
	if err != nil {
		return err
	}
	b.survey = s
	for _, it := range b.items {
		it.head, it.index = s.entries(it.path)
	}
	if err := w.triage(ctx, b); err != nil {
		return err
	}
	if len(b.pending()) > 0 {
		for _, stage := range []func(context.Context, *batch) error{w.findFileToolCopies, w.stage, w.separateAll, w.screenBatch} {
			if err := stage(ctx, b); err != nil {
				return err
			}
		}
	}
	if err := w.pairRenames(ctx, b); err != nil {
		return err
	}
	if err := w.syncIndex(ctx, b); err != nil {
		return err
	}
	return w.checkUnchanged(ctx, b)
}

// stage puts the pending files, whole, into a private index that is otherwise HEAD.
func (w *worktree) stage(ctx context.Context, b *batch) (err error) {
	if b.index, err = w.repo.CopyIndex(filepath.Join(w.scratch, "index")); err != nil {
		return err
	}
	entries := map[string]git.Entry{}
	var present []string
	for path, change := range b.staged {
		entries[path] = change.Old
	}
	for _, it := range b.pending() {
		// Setting HEAD's entry again drops its stat data, so git reads the file whatever its timestamps say.
		if entries[it.path] = (git.Entry{}); it.claim.After.Exists() && !it.untracked {
			entries[it.path], present = it.head, append(present, it.path)
		}
	}
	if err := b.index.SetEntries(ctx, entries); err != nil {
		return err
	}
	if b.index.Stage(ctx, present) != nil {
		// One unreadable file, or one that a filter refuses, must not stop the others.
		for _, it := range b.pending() {
			if !it.claim.After.Exists() || it.untracked {
				continue
			}
			if err := b.index.Stage(ctx, []string{it.path}); err != nil {
				it.hold = &hold{HeldCommitFailed, describe(err)}
			}
		}
	}
	if b.changes, err = b.index.Staged(ctx, b.head.Commit, git.FindRenames); err != nil {
		return err
	}
	staged := byPath(b.changes)
	for _, it := range b.pending() {
		change, differs := staged[it.path]
		it.entry, it.skipped = change.New, !differs
	}
	return nil
}

// syncIndex makes the private index differ from HEAD by the pending entries, and by nothing else.
func (w *worktree) syncIndex(ctx context.Context, b *batch) (err error) {
	if b.index == nil {
		return nil
	}
	staged := byPath(b.changes)
	b.holdCollisions(staged)
	entries := map[string]git.Entry{}
	for _, it := range b.pending() {
		if staged[it.path].New != it.entry {
			entries[it.path] = it.entry
		}
		delete(staged, it.path)
	}
	for path, change := range staged {
		entries[path] = change.Old
	}
	if len(entries) == 0 {
		return nil
	}
	if err := b.index.SetEntries(ctx, entries); err != nil {
		return err
	}
	b.changes, err = b.index.Staged(ctx, b.head.Commit, git.FindRenames)
	return err
}

// holdCollisions holds a new file that takes the name, or the folder, of one whose deletion is not being committed.
func (b *batch) holdCollisions(staged ledger.ByPath[git.Change]) {
	pending := map[string]*item{}
	for _, it := range b.pending() {
		pending[it.path] = it
	}
	for path, change := range staged {
		if change.New.Exists() || pending[path] != nil {
			continue
		}
		for _, it := range pending {
			if strings.HasPrefix(it.path, path+"/") || strings.HasPrefix(path, it.path+"/") {
				it.hold = &hold{HeldMixed, "it takes the place of " + show(path) + ", whose deletion is not being committed"}
			}
		}
	}
}

// checkUnchanged makes sure that what was staged is what the turn left.
func (w *worktree) checkUnchanged(ctx context.Context, b *batch) error {
	for _, it := range b.pending() {
		now, err := w.capture(ctx, it.path, it.claim.After, ledger.LargestImage)
		if err != nil {
			return err
		}
		if !now.Same(it.claim.After) {
			return errChangedMeanwhile
		}
	}
	return nil
}
