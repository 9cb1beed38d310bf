package worktree

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/hermes-git/hermes-git/porcelain/internal/message"
)

// CommitlintStyle returns the style that the worktree's commitlint configuration wants, if it has one. It starts no git.
func (w *Worktree) CommitlintStyle() message.Style {
	names, _ := os.ReadDir(w.Repo.Top)
	for _, name := range names {
		if message.IsCommitlintFile(name.Name()) {
			return message.StyleOfCommitlint(string(w.readSmall(name.Name())))
		}
	}
	var manifest struct {
		Commitlint json.RawMessage `json:"commitlint"`
	}
	if json.Unmarshal(bytes.TrimPrefix(w.readSmall("package.json"), []byte("\ufeff")), &manifest) == nil && manifest.Commitlint != nil {
		return message.StyleOfCommitlint(string(manifest.Commitlint))
	}
	return message.Style{}
}

// readSmall returns nothing for what is missing, large, or no regular file.
func (w *Worktree) readSmall(name string) []byte {
	file := filepath.Join(w.Repo.Top, name)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return nil
	}
	content, _ := os.ReadFile(file)
	return content
}
