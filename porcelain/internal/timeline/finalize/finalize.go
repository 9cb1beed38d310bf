// Package finalize closes the records of turns that have ended. It works out each file's
// net change, moves the contents to the archive, and warns of what a turn has destroyed.
package finalize

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Sealing holds up a commit, so it gives way to a stuck lock or filter. The next turn end tries again.
const (
	lockPatience = 5 * time.Second
	patience     = time.Minute
)

// Finalizer seals the turns of one worktree, and of those that are gone.
type Finalizer struct {
	Tree     *worktree.Worktree
	Store    *timeline.Store
	Reporter *report.Reporter
	Sessions *ledger.State
}

// All seals every turn that is over.
func (s *Finalizer) All(ctx context.Context) error {
	if s.Store.Off() || s.Tree.Store.IsDryRun() || !slices.ContainsFunc(s.Store.Drafts(), s.isDue) {
		return nil
	}
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	unlock, err := s.Store.Lock(waiting)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	ctx, cancel = context.WithTimeout(ctx, patience)
	defer cancel()
	for _, draft := range s.Store.Drafts() {
		if s.isDue(draft) {
			err = errors.Join(err, s.finalize(ctx, draft))
		}
	}
	return err
}

// isDue is true for a turn that has ended, or that never will.
func (s *Finalizer) isDue(draft timeline.Draft) bool {
	record, err := s.Store.Read(draft.ID)
	if err != nil {
		return draft.Closed || draft.Idle() > session.SilenceLimit
	}
	if _, alive := s.Store.GitDirOf(record.Origin); !alive {
		return true
	}
	return s.Store.IsHere(record.Origin) && (draft.Closed || draft.Idle() > session.SilenceLimit && !s.isOpen(record.Turn))
}

func (s *Finalizer) isOpen(turn ledger.Turn) bool {
	owner, err := s.Sessions.Session(turn.Session)
	return err != nil || slices.ContainsFunc(owner.Turns, func(known *ledger.SessionTurn) bool {
		return known.ID == turn.ID && known.Open && (known.Watching || time.Since(owner.Seen) < session.SilenceLimit)
	})
}

func (s *Finalizer) finalize(ctx context.Context, draft timeline.Draft) error {
	record, err := s.Store.Read(draft.ID)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return draft.Discard()
	case errors.Is(err, timeline.ErrDamaged):
		s.Store.Remove(draft.ID)
		return errors.Join(err, draft.Discard())
	case err != nil:
		return err
	}
	ended := record.Ended
	if ended == nil {
		// A closed draft of an open turn has been followed by another.
		if ended = (&timeline.Ending{At: time.Now().Add(-draft.Idle())}); !draft.Closed {
			err = s.Store.Add(record.ID, timeline.Fact{Ended: ended})
		}
	}
	if err != nil {
		return err
	}
	net, err := Compute(ctx, s.Tree, s.Store, record, []timeline.Draft{draft})
	if err != nil {
		return err
	}
	defer net.Close()
	// What cannot be worked out is no reason to lose the record.
	losses, unknown := s.lossesOf(ctx, record, net)
	if len(net.Files)+len(record.Commits)+len(record.Submodules) == 0 && record.Ended != nil {
		s.Store.Remove(record.ID)
	} else if err := s.archive(record, net, losses, ended.At); err != nil {
		return err
	}
	if s.Store.IsHere(record.Origin) {
		s.warn(ctx, record, net, losses)
	}
	// A late event may have begun another draft, which has its copies in the same vault.
	if len(s.Store.DraftsOf(record.ID)) == 1 {
		net.vault.Prune(&timeline.Changes{Files: net.Files})
	}
	if !net.Whole {
		unknown = errors.Join(unknown, fmt.Errorf("part of the record of turn %s is %w", record.ID, timeline.ErrDamaged))
	}
	return errors.Join(unknown, draft.Discard())
}

func (s *Finalizer) archive(record *timeline.Record, net *NetChanges, losses timeline.Losses, ended time.Time) error {
	var total int64
	for _, file := range net.Files {
		keep := s.Store.Archive.Keep
		if file.Private {
			keep = net.vault.Keep
		}
		for _, name := range file.Copies() {
			content, ok := net.Content(string(file.Path), timeline.Version{Mode: git.Regular, Digest: name})
			if !ok {
				continue
			}
			added, err := keep(name, content.Data)
			if err != nil {
				return err
			}
			total += added
		}
	}
	return s.Store.Seal(record.ID, timeline.Changes{Files: net.Files, Destroyed: slices.Concat(record.Destroyed(), losses)}, ended, total)
}
