package browse

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Last names this worktree's newest record.
const Last = "last"

// An id may be cut to this length, as long as it stays unique.
const shortestID = 4

// Find returns the turn that a person names: by its id, by one of its commits, or as Last. The caller's own open turn is never the last.
func (b *Browser) Find(ctx context.Context, name string, caller ledger.SessionKey) (*Entry, error) {
	if b.Store.Off() {
		return nil, phrase.Problemf("no turn is kept, since GIT_HOOK_KEEP_DAYS is 0").Hint("to keep them from now on, run: hermes-git config keep-days 30")
	}
	if strings.EqualFold(name, Last) {
		return b.last(ctx, caller)
	}
	switch places := b.startingWith(strings.ToLower(name)); len(places) {
	case 0:
		return b.ofCommit(ctx, name)
	case 1:
		return b.open(ctx, places[0])
	default:
		return nil, phrase.Problemf("%d turns start with %s", len(places), phrase.Quote(name)).Hint("give more of the id; hermes-git turns lists them")
	}
}

func (b *Browser) startingWith(id string) []timeline.Place {
	return slices.DeleteFunc(b.Store.Newest(), func(place timeline.Place) bool {
		return len(id) < shortestID || !strings.HasPrefix(string(place.ID), id) || b.Store.Expired(place.At)
	})
}

// ByID returns the turn with a whole id, or nil if there is none.
func (b *Browser) ByID(ctx context.Context, id timeline.ID) (*Entry, error) {
	if places := b.startingWith(string(id)); len(places) == 1 {
		return b.open(ctx, places[0])
	}
	return nil, nil
}

// ofCommit goes by the records, and then by the trailer, which stays with a commit that is rebased or picked.
func (b *Browser) ofCommit(ctx context.Context, name string) (*Entry, error) {
	commits, err := b.Tree.Repo.LogRevisions(ctx, name+"^!")
	if err != nil || len(commits) != 1 {
		return nil, phrase.Problemf("there is no turn or commit %s in this repository", phrase.Quote(name)).Hint("hermes-git turns lists them")
	}
	commit := commits[0]
	_, ids := message.Trailers(commit.Message)
	if records := b.WithCommit(commit.ID); len(records) > 0 {
		ids = []string{string(records[0].ID)}
	}
	switch len(ids) {
	case 0:
		return nil, phrase.Problemf("%s is no recorded turn's commit", commit.ID.Short()).Hint("git show " + commit.ID.Short())
	case 1:
	default:
		return nil, phrase.Problemf("%s has the work of several turns: %s", commit.ID.Short(), phrase.List(ids)).Hint("name one; given a file, hermes-git blame tells which wrote a line")
	}
	entry, err := b.ByID(ctx, timeline.ID(ids[0]))
	if entry == nil && err == nil {
		err = phrase.Problemf("%s is of turn %s, which was made in another clone or has expired", commit.ID.Short(), phrase.Quote(ids[0])).Hint("git show " + commit.ID.Short())
	}
	return entry, err
}

func (b *Browser) last(ctx context.Context, caller ledger.SessionKey) (found *Entry, err error) {
	err = b.each(ctx, time.Time{}, func(entry *Entry) bool {
		isItsCommand := func(call *ledger.Call) bool {
			return call.Turn == entry.Turn.ID && call.Kind == ledger.ShellCall && claims.Running(call, time.Now())
		}
		callers := entry.Ended == nil && (entry.Turn.Session == caller || slices.ContainsFunc(b.queueOf(ctx, entry.Origin).Calls, isItsCommand))
		if b.Store.IsHere(entry.Origin) && !callers {
			found = entry
		}
		return found == nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(b.Damaged) > 0:
		return nil, phrase.Problemf("the record of turn %s is damaged, and it may be the last", b.Damaged[0]).Hint("name a turn; hermes-git turns lists them")
	case found == nil:
		return nil, phrase.Problemf("no turn has changed a file in this worktree").Hint("hermes-git turns lists those of the whole repository")
	}
	return found, nil
}
