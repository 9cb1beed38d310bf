package worktree

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
)

// CommitlintStyle returns the style that the worktree's commitlint configuration wants, if it has one. It starts no git.
func (w *Worktree) CommitlintStyle() message.Style {
	names, _ := os.ReadDir(w.Repo.Top)
	for _, name := range names {
		if message.IsCommitlintFile(name.Name()) {
			return message.StyleOfCommitlint(string(filters.ReadSmall(w.File(name.Name()))))
		}
	}
	var manifest struct {
		Commitlint json.RawMessage `json:"commitlint"`
	}
	if json.Unmarshal(bytes.TrimPrefix(filters.ReadSmall(w.File("package.json")), []byte("\ufeff")), &manifest) == nil && manifest.Commitlint != nil {
		return message.StyleOfCommitlint(string(manifest.Commitlint))
	}
	return message.Style{}
}
