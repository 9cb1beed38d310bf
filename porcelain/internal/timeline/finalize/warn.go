package finalize

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Destroyed returns what a turn of this worktree has destroyed, whether or not it is sealed yet.
func (s *Finalizer) Destroyed(ctx context.Context, turn ledger.TurnID) (timeline.Losses, error) {
	if s.Store.Off() {
		return nil, nil
	}
	id := s.Store.IDOf(turn)
	drafts := s.Store.DraftsOf(id)
	record, err := s.Store.Read(id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case len(drafts) == 0:
		return record.Destroyed(), nil
	}
	net, err := Compute(ctx, s.Tree, s.Store, record, drafts)
	if err != nil {
		return nil, err
	}
	defer net.Close()
	losses, err := s.lossesOf(ctx, record, net)
	// Another process may have sealed the turn meanwhile, and taken its draft away.
	if sealed, missing := s.Store.Read(id); missing == nil {
		record = sealed
	}
	return slices.Concat(record.Destroyed(), losses), err
}

// lossesOf finds none in a worktree that is gone.
func (s *Finalizer) lossesOf(ctx context.Context, record *timeline.Record, net *NetChanges) (losses timeline.Losses, err error) {
	if !s.Store.IsHere(record.Origin) {
		return nil, nil
	}
	lost, err := net.losses(ctx, func(e *fileEdits) bool { return e.by[timeline.ByCommand] || e.by[timeline.Unanswered] })
	for _, path := range lost.Paths() {
		edits := net.files[path]
		loss := timeline.Loss{Path: ledger.Path(path), Ignored: edits.ignored, Named: !edits.unnamed}
		if lost[path].noCopy {
			loss.NoCopy = cmp.Or(edits.theirs.With.NoCopy, timeline.Unreadable)
		}
		losses = append(losses, loss)
	}
	return losses, err
}

// warn tells the person and the model what the turn has destroyed, and how to get it back.
func (s *Finalizer) warn(ctx context.Context, record *timeline.Record, net *NetChanges, losses timeline.Losses) {
	byCause := map[timeline.NoCopy][]string{}
	for _, loss := range losses {
		byCause[loss.NoCopy] = append(byCause[loss.NoCopy], string(loss.Path))
	}
	tell := func(topic string, m report.Message) {
		s.Reporter.Tell([]ledger.SessionKey{record.Turn.Listener}, m.Redacted().Once(topic+" "+string(record.ID)+m.What))
	}
	for _, why := range slices.Sorted(maps.Keys(byCause)) {
		switch paths := phrase.List(byCause[why]); why {
		case "":
			tell("destroyed", report.Noticef("the turn destroyed uncommitted work that was not its own, in %s", paths).
				Hint("to take the turn back and get that work, run: "+s.Reporter.Hints.Command("restore "+string(record.ID))).
				While(ledger.NoteTopic{Kind: ledger.DestroyedWork, Turn: record.Turn.ID}))
		case timeline.Unnamed:
			// It may well be a build's product, under a name that is not known.
			tell("lost", report.Noticef("the turn deleted %s, of which there is no copy: %s", paths, why.Explain()))
		default:
			tell("lost", report.Noticef("the turn destroyed uncommitted work in %s, of which there is no copy: %s", paths, why.Explain()))
		}
	}
	if dropped := net.droppedCommits(ctx); len(dropped) > 0 {
		var named []string
		for _, commit := range dropped[:min(len(dropped), phrase.MaxListed)] {
			named = append(named, commit.ID.Short()+" "+phrase.Excerpt(commit.Subject()))
		}
		id := dropped[0].ID.Short()
		tell("dropped", report.Noticef("the turn dropped commits that no branch or stash has now: %s", strings.Join(named, ", ")).
			Hint("before git prunes them, run: "+s.Reporter.Hints.Shell("git branch rescued-"+id+" "+id)))
	}
}
