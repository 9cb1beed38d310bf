package browse

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Describe returns what a person sees of a turn.
func (b *Browser) Describe(ctx context.Context, entry *Entry) Turn {
	turn := Turn{
		ID: string(entry.ID), Session: entry.Turn.Name, Ended: entry.Place.At.UTC(), Branch: entry.Branch, rank: entry.Place.Rank, Worktree: entry.Top,
		Commits: []git.ID{}, Files: []File{},
	}
	if entry.Turn.Solo {
		turn.Session = ByHand
	}
	var paths []string
	for _, file := range entry.Files {
		file.Path = ledger.Path(b.Tree.Mask(b.Prefix + string(file.Path)))
		turn.Files = append(turn.Files, fileOf(file))
		paths = append(paths, string(turn.Files[len(turn.Files)-1].Path))
	}
	for _, path := range entry.Submodules {
		turn.Files, paths = append(turn.Files, File{Path: ledger.Path(b.Prefix) + path}), append(paths, string(path))
	}
	turn.Subject = "update " + phrase.Files(paths)
	if entry.Changes != nil && entry.Changes.Subject != "" {
		turn.Subject = entry.Changes.Subject
	}
	if waiting := b.queueOf(ctx, entry.Origin).Turns[entry.Turn.ID]; waiting != nil {
		turn.Subject = cmp.Or(b.Tree.Redact(cmp.Or(waiting.Subjects.Reply, waiting.Subjects.Prompt)), turn.Subject)
	}
	commits := b.Commits(entry.Record)
	for _, commit := range commits {
		turn.Branch = cmp.Or(commit.Branch, turn.Branch)
		turn.Commits = append(turn.Commits, commit.ID)
		if commit.Subject != "" {
			turn.Subject = b.Tree.Mask(commit.Subject)
		}
	}
	turn.State = b.stateOf(ctx, entry, commits)
	return turn
}

func (b *Browser) stateOf(ctx context.Context, entry *Entry, commits []timeline.Commit) State {
	last, q := b.lastHeir(entry.Record), b.queueOf(ctx, entry.Origin)
	turn, queued := q.Turns[last.Turn.ID]
	isWithheld := func(file timeline.File) bool { _, withheld := q.Withheld[string(file.Path)]; return withheld }
	isUnpushed := func(commit timeline.Commit) bool { return !commit.Pushed && !b.isOnRemote(ctx, q, commit.ID) }
	switch {
	case entry.Undone || last.Undone && last.Reverted:
		return Undone
	case last.Ended == nil:
		return Open
	case queued && turn.State == ledger.Unfinished || !queued && !last.Ended.Finished && len(commits) == 0:
		return Unfinished
	case q.claiming[entry.Turn.ID] || q.claiming[last.Turn.ID] || len(b.Stranded(ctx, last)) > 0 || slices.ContainsFunc(entry.Files, isWithheld):
		return Held
	case slices.ContainsFunc(commits, isUnpushed):
		return Unpushed
	case len(commits) > 0:
		return Published
	}
	return Local
}

// isOnRemote notices a person's own push. One git lists the commits that no remote has.
func (b *Browser) isOnRemote(ctx context.Context, q *queue, id git.ID) bool {
	if !slices.Contains(q.unpushed, id) {
		local, err := b.Tree.Repo.Log(ctx, git.Range{From: []git.ID{id}, NotOnRemotes: "*", Limit: 1})
		return err == nil && len(local) == 0
	}
	if q.local == nil {
		local, err := b.Tree.Repo.Log(ctx, git.Range{From: q.unpushed, NotOnRemotes: "*", Limit: 2 * len(q.unpushed)})
		q.local = git.IDs(local)
		if err != nil || len(local) == 2*len(q.unpushed) {
			q.local = q.unpushed
		}
	}
	return !slices.Contains(q.local, id)
}

// queue is a worktree's ledger, with the turns that have claims there.
type queue struct {
	*ledger.Ledger
	claiming map[ledger.TurnID]bool
	// local are those of the unpushed commits that no remote has. It is read on first use.
	unpushed, local []git.ID
}

// queueOf is empty for a worktree that is gone.
func (b *Browser) queueOf(ctx context.Context, origin timeline.Origin) *queue {
	if known := b.ledgers[origin.GitDir]; known != nil {
		return known
	}
	dir, alive := b.Store.GitDirOf(origin)
	l, err := ledger.Peek(ctx, dir)
	if err != nil || !alive {
		l = &ledger.Ledger{}
	}
	q := &queue{Ledger: l, claiming: map[ledger.TurnID]bool{}}
	for _, claim := range l.Claims {
		for _, owner := range claim.Owners {
			q.claiming[owner.Turn] = true
		}
	}
	for _, commit := range l.Unpushed() {
		q.unpushed = append(q.unpushed, commit.ID)
	}
	if b.ledgers == nil {
		b.ledgers = map[ledger.Path]*queue{}
	}
	b.ledgers[origin.GitDir] = q
	return q
}
