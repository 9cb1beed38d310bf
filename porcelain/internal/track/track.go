// Package track finds out whose each change is. It looks at the worktree around tool calls and turns, and records claims.
package track

import (
	"context"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/editor"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/record"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Tracker records what the calls and turns of one session do in one worktree.
type Tracker struct {
	Tree     *worktree.Worktree
	Session  *session.Current
	Reporter *report.Reporter
	// Recorder sees each call before its changes are claimed, and each turn before it ends.
	Recorder *record.Recorder
	Editors  editor.Folders
	traces   *editor.Traces
}

// enter makes this one of the worktrees that the session's turns end in, and returns what is checked out.
func (t *Tracker) enter(ctx context.Context) (git.Head, error) {
	if err := t.Session.WorkIn(ctx, t.Tree.Repo.Top); err != nil {
		return git.Head{}, err
	}
	return t.Tree.Repo.Head(ctx)
}

// update changes the ledger by the rules of a Book, and then reports any work that a person has taken over.
func (t *Tracker) update(ctx context.Context, change func(*claims.Book) error) (*ledger.Ledger, error) {
	return t.updateView(ctx, t.Tree.Store.DefaultView(), change)
}

// updateView is update for a tool call, whose cost must not grow with the files that it does not touch.
func (t *Tracker) updateView(ctx context.Context, view ledger.View, change func(*claims.Book) error) (*ledger.Ledger, error) {
	var book *claims.Book
	l, err := t.Tree.Store.UpdateView(ctx, view, func(l *ledger.Ledger) error {
		book = t.Tree.Book(l)
		return change(book)
	})
	if err == nil {
		t.reportReleased(book)
	}
	return l, err
}

func (t *Tracker) reportReleased(book *claims.Book) {
	for _, release := range book.Released {
		remedy := ""
		if present := slices.DeleteFunc(slices.Clone(release.Paths), func(path string) bool { _, err := os.Lstat(t.Tree.File(path)); return err != nil }); len(present) > 0 {
			remedy = "to commit it whole, a person can run: " + t.Reporter.Hints.Command("commit-turn "+phrase.PathArguments(present))
		}
		what := "someone has changed or reverted " + phrase.List(release.Paths) + " since the turn, so that work is theirs now, and is no longer queued"
		t.Reporter.Tell(release.Listeners, report.Noticef("%s", what).Hint(remedy))
	}
}

// Forget drops a call that was denied.
func (t *Tracker) Forget(ctx context.Context, id string) error {
	if !t.Tree.Store.Exists() {
		return nil
	}
	_, err := t.update(ctx, func(b *claims.Book) error {
		claims.TakeCall(b.Ledger, id)
		b.DropPresumptions()
		return nil
	})
	return err
}

// Pulled keeps pulled changes from becoming the claim of a call in progress.
func (t *Tracker) Pulled(ctx context.Context, incoming ledger.ByPath[git.Change]) error {
	if !t.Tree.Store.Exists() {
		return nil
	}
	return t.Tree.Update(ctx, func(l *ledger.Ledger) {
		if !slices.ContainsFunc(l.Calls, func(call *ledger.Call) bool { return call.Kind == ledger.ShellCall }) {
			return
		}
		for path, change := range incoming {
			claims.MarkAccountedFor(l, path, ledger.Image{Mode: change.New.Mode, Digest: change.New.ID})
		}
	})
}
