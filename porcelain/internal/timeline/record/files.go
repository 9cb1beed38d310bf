package record

import (
	"context"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// BeforeFiles keeps those files of a tool call of which the ledger has no before-image, such as links and secrets.
func (r *Recorder) BeforeFiles(turn ledger.Turn, files ledger.ByPath[ledger.Image]) {
	for path, image := range files {
		switch {
		case r.off() || !isCopyable(image) || r.ledgerKeeps(path, image) || timeline.IsAgentState(r.Tree, path):
		case filters.SecretName(path):
			if content, err := blob.Read(r.Tree.File(path), image.Mode); err == nil {
				r.keepPrivately(turn, content)
			}
		default:
			r.standBy(path, image, nil)
		}
	}
}

func (r *Recorder) ledgerKeeps(path string, image ledger.Image) bool {
	return image.Mode.IsFile() && r.Tree.Rules.ByName(path, nil) == nil
}

func isCopyable(image ledger.Image) bool {
	return image.Exists() && image.Mode != git.Gitlink && image.Size <= timeline.LargestCopy
}

// Edited records a file tool's edit. The ledger is as it was before the edit was claimed. It starts no git.
func (r *Recorder) Edited(l *ledger.Ledger, id ledger.TurnID, e claims.Edit) {
	if r.off() || e.After.Mode == git.Gitlink || filters.Litter(e.Path, true) {
		return
	}
	c := r.copier(*l.Turns[id], l)
	ch := change{path: e.Path, before: e.Before, committed: timeline.Source{Commit: e.Head.Commit}, noCopy: timeline.Unreadable}
	if e.Before == nil && e.Mixed != "" {
		ch.before = unknownFile()
	}
	var before []byte
	if e.Before != nil && isCopyable(*e.Before) {
		before, _ = c.earlier(e.Path, *e.Before)
	}
	edit := c.begin(ch)
	var after []byte
	edit.After, after = c.keepPresent(e.Path, e.After)
	for line, count := range timeline.Gained(after, before) {
		for range count {
			edit.Replaced = append(edit.Replaced, line)
		}
	}
	c.write(e.Head.Branch, timeline.Step{Kind: timeline.ByTool, Edits: []timeline.Edit{edit}})
}

// Named records a turn that takes files whole, as they differ from HEAD. The ledger has their claims.
func (r *Recorder) Named(l *ledger.Ledger, turn ledger.Turn, paths []string) {
	if r.off() || len(paths) == 0 {
		return
	}
	c, step, room := r.copier(turn, l), timeline.Step{Kind: timeline.ByTool}, newAllowance()
	head := l.Claims[paths[0]].Head
	for _, path := range paths {
		now := l.Claims[path].After
		if now.Mode == git.Gitlink || filters.Litter(path, true) {
			continue
		}
		edit := timeline.Edit{Path: ledger.Path(path), Before: timeline.Source{Commit: head.Commit}}
		edit.After, _ = c.keepVersion(path, room.limit(c.describe(path, now), now.Size))
		step.Edits = append(step.Edits, edit)
	}
	c.write(head.Branch, step)
	r.close(turn.ID, timeline.Ending{At: time.Now(), Finished: true}, seen)
}

// HasDraft reports whether an open turn has changed anything here.
func (r *Recorder) HasDraft(turn ledger.TurnID) bool { return !r.draft(turn).Written().IsZero() }

// Reached records that a turn has changed something in a submodule.
func (r *Recorder) Reached(ctx context.Context, turn ledger.Turn, path string) {
	if r.off() {
		return
	}
	head, _ := r.Tree.Repo.Head(ctx)
	c := r.copier(turn, nil)
	c.write(head.Branch, timeline.Step{Kind: timeline.ByTool})
	r.Failed(r.Store.Add(c.draft.ID, timeline.Fact{Submodules: []ledger.Path{ledger.Path(path)}}))
}

// Ended closes the draft of a turn that has just said that it is over. It must come before the ledger drops the turn's calls.
func (r *Recorder) Ended(ctx context.Context, turn ledger.Turn, finished bool) {
	if r.closeCalls(ctx, turn.ID) {
		r.close(turn.ID, timeline.Ending{At: time.Now(), Finished: finished}, seen)
	}
}

// Abandoned is Ended for a turn that ended unseen, at some time after its last step.
func (r *Recorder) Abandoned(ctx context.Context, id ledger.TurnID) {
	if r.closeCalls(ctx, id) {
		r.close(id, timeline.Ending{At: r.draft(id).Written()}, unseen)
	}
}

// closeCalls records what is lost of the turn's commands whose changes have not been read. It reports whether there is a draft.
func (r *Recorder) closeCalls(ctx context.Context, id ledger.TurnID) bool {
	if r.off() {
		return false
	}
	l, err := r.Tree.Store.Read(ctx)
	if err != nil {
		return false
	}
	for _, call := range l.Calls {
		if call.Turn == id && call.Snapshot != "" && !call.Over && call.Finishing.IsZero() {
			r.unanswered(ctx, l, call)
		}
	}
	r.Store.ReleaseVault(id)
	return r.HasDraft(id)
}

// Whether a turn's end is seen as it happens. One that is not keeps its place in the timeline.
const seen, unseen = true, false

func (r *Recorder) close(id ledger.TurnID, ending timeline.Ending, isSeen bool) {
	draft, rank, fact := r.draft(id), r.Store.NextRank(), timeline.Fact{Ended: &ending}
	if isSeen {
		fact.Rank = rank
	}
	r.Failed(r.Store.Add(draft.ID, fact))
	r.Failed(draft.Close(rank))
	r.Closed = true
}
