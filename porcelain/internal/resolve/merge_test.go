package resolve

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/test/gittest"
)

func TestCarry(t *testing.T) {
	const first, last = "echo mine | cat - a >new; mv new a", "echo theirs >>a"
	for _, tt := range []struct{ name, ours, theirs, marked, unmarkable, path, has string }{
		{"lines apart", first, last, "[]", "[]", "a", "mine\n1\n"},
		{"a change follows a rename", first, "git mv a b", "[]", "[]", "b", "mine\n1\n"},
		{"a clash gets labelled markers", "echo mine >>a", last, "[a]", "[]", "a", "<<<<<<< " + hold.OurSide + "\nmine\n"},
		{"a deletion takes none", first, "rm a", "[]", "[a]", "a", "mine\n"},
		{"nor does a binary", `printf '\0mine' >a`, `printf '\0theirs' >a`, "[]", "[a]", "a", "mine"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t, "seq 20 >a")
			repo.Sh("git switch -qc theirs; " + tt.theirs + "; git add -A; git commit -qm theirs; git switch -q main; " + tt.ours)
			locked, unlock, err := worktree.New(repo.Repo, hold.Rules{}).Lock(t.Context(), time.Second)
			if err != nil {
				t.Fatal(err)
			}
			defer unlock()
			m := merger{tree: locked, head: repo.ID("main"), onto: repo.ID("theirs"), paths: map[string]bool{"a": true, "b": true}}
			got, err := m.carry(t.Context(), m.head, version{"a": {Mode: git.Regular, ID: git.ID(repo.Sh("git hash-object -w a"))}})
			if err != nil || fmt.Sprint(got.marked) != tt.marked || fmt.Sprint(got.unmarkable) != tt.unmarkable {
				t.Fatalf("got %+v, %v", got, err)
			}
			if content := repo.Sh("git cat-file blob " + string(got.version[tt.path].ID)); !strings.Contains(content, tt.has) {
				t.Errorf("%s has %q", tt.path, content)
			}
		})
	}
}
