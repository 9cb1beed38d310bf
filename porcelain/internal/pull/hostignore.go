package pull

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

const (
	ignoreFile = ".gitignore"
	// Hermes appends this line to the main worktree's file when it makes a worktree, and never commits it.
	hermesIgnoreLine = ".worktrees/"
)

// onlyHermesChangedIgnores reports whether Hermes' line is all that is uncommitted in the top .gitignore.
func (p *Puller) onlyHermesChangedIgnores(ctx context.Context, status git.Status) bool {
	i := slices.IndexFunc(status.Dirty, func(file git.DirtyFile) bool { return file.Path == ignoreFile })
	if i < 0 || !status.Dirty[i].Head.Mode.IsFile() {
		return false
	}
	committed, gitErr := p.Tree.Repo.Blob(ctx, status.Dirty[i].Head.ID)
	now, readErr := os.ReadFile(p.Tree.File(ignoreFile))
	return gitErr == nil && readErr == nil && slices.Equal(ownIgnoreLines(committed), ownIgnoreLines(now))
}

// ownIgnoreLines returns the lines that are neither blank nor Hermes', however they end.
func ownIgnoreLines(text []byte) []string {
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	return slices.DeleteFunc(lines, func(line string) bool { return line == hermesIgnoreLine })
}
