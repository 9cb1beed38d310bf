package origin

import (
	"bytes"
	"context"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/editor"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// Saves tells whether a change came from a person's editor.
type Saves struct {
	Tree   *worktree.Worktree
	Traces *editor.Traces
}

// Of says what editors have saved of an edit since a time.
func (s Saves) Of(ctx context.Context, e claims.Edit, since time.Time) claims.Save {
	file := s.Tree.File(e.Path)
	if !e.After.Mode.IsFile() {
		return claims.NotSaved
	}
	if s.Traces.Swapped(file, since) || s.Traces.SavedAndQuit(file) {
		return claims.Saved
	}
	copies := s.Traces.Copies(file, since)
	if len(copies) == 0 {
		return claims.NotSaved
	}
	now, _ := os.ReadFile(file)
	if slices.ContainsFunc(copies, func(saved editor.Copy) bool { return bytes.Equal(saved.Content, now) }) {
		return claims.Saved
	}
	if copies = slices.DeleteFunc(copies, func(saved editor.Copy) bool { return !saved.Certain }); len(copies) == 0 {
		return claims.NotSaved
	}
	// Without the earlier content every line counts as the person's, which errs towards holding.
	before, _ := s.Tree.Earlier(ctx, e.Path, e.Before, e.Head.Commit)
	old := bareLines(before.Data)
	for _, saved := range copies {
		if typed := bareLines(saved.Content).without(old); len(typed.without(bareLines(now))) < len(typed) {
			return claims.SavedUnder
		}
	}
	return claims.NotSaved
}

// bareLines leaves out what a formatter changes within a line.
func bareLines(content []byte) Lines { return LinesOf(claims.BareLines(content)) }
