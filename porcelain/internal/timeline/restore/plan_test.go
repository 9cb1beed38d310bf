package restore

import (
	"io/fs"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
)

func TestPermAfter(t *testing.T) {
	cases := []struct {
		name               string
		before, after, now fs.FileMode
		mode               git.Mode
		want               fs.FileMode
	}{
		{"a deleted private file", 0o600, 0, 0, git.Regular, 0o600},
		{"the turn's chmod", 0o600, 0o644, 0o644, git.Regular, 0o600},
		{"a later chmod stays", 0o644, 0o644, 0o600, git.Regular, 0o600},
		{"a file from git keeps what it has", 0, 0o640, 0o640, git.Regular, 0o640},
		{"and can be run by those who can read it", 0, 0o640, 0o640, git.Executable, 0o750},
		{"or by nobody", 0, 0o755, 0o755, git.Regular, 0o644},
		{"a deleted file from git is like any new one", 0, 0, 0, git.Executable, 0},
		{"a link has none", 0, 0o600, 0o600, git.Symlink, 0},
	}
	for _, c := range cases {
		change := timeline.File{Before: timeline.Version{Perm: c.before}, After: timeline.Version{Perm: c.after}}
		if got := permAfter(change, timeline.Content{Mode: git.Regular, Perm: c.now}, c.mode); got != c.want {
			t.Errorf("%s: got %o, want %o", c.name, got, c.want)
		}
	}
}
