package index

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
)

// A writtenByGit is an index that git wrote, and what git says is in it.
type writtenByGit struct {
	name, listing string
	data          []byte
	idSize        int
}

func indexesByGit(t testing.TB) (all []writtenByGit) {
	for format, idSize := range map[string]int{"sha1": 20, "sha256": 32} {
		for name, step := range map[string]string{
			"version 2": "true", "version 3": "git update-index --skip-worktree top",
			"version 4": "git update-index --index-version 4", "with an extension": "git write-tree >/dev/null",
		} {
			dir := t.TempDir()
			git := exec.Command("sh", "-ec", `git init -q --object-format=`+format+`
				long=a/$(printf %0200d 0); mkdir -p $long; echo 1 >$long/f; echo 2 >a/g; echo 3 >top; chmod +x a/g; ln -s top link
				git add -A; `+step+`; git ls-files -v --stage | sed -n 's/^H //p'`)
			git.Dir, git.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
			listing, err := git.Output()
			if err != nil {
				t.Fatal(err)
			}
			data, err := os.ReadFile(filepath.Join(dir, ".git/index"))
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, writtenByGit{format + ", " + name, string(listing), data, idSize})
		}
	}
	return all
}

func TestEntriesAreThoseThatGitLists(t *testing.T) {
	for _, s := range indexesByGit(t) {
		var x Index
		err := x.parse(s.data, s.idSize)
		var got strings.Builder
		for e := range x.Entries.All() {
			fmt.Fprintf(&got, "%o %s 0\t%s\n", e.Mode(), e.ID(), e.Path)
		}
		if err != nil || got.String() != s.listing || x.Entries.Len() < 3 {
			t.Errorf("%s: got %v and\n%swant\n%s", s.name, err, &got, s.listing)
		}
	}
}

// FuzzParse wants any bytes refused, or read as entries that can be used and take memory in proportion.
func FuzzParse(f *testing.F) {
	for _, s := range indexesByGit(f) {
		f.Add(s.data, s.idSize == 32)
		f.Add(s.data[:len(s.data)/2], s.idSize == 32)
	}
	f.Fuzz(func(t *testing.T, data []byte, sha256 bool) {
		idSize := 20
		if sha256 {
			idSize = 32
		}
		var x Index
		if x.parse(data, idSize) != nil {
			return
		}
		x.digestFolders(naming{})
		for e := range x.Entries.All() {
			usablePath := len(e.Path) > 0 && len(e.Path) <= longestPath && bytes.IndexByte(e.Path, 0) < 0
			if !usablePath || len(e.ID()) != 2*idSize {
				t.Fatalf("got the entry %q %s", e.Path, e.ID())
			}
		}
	})
}

// A hook recovers from a panic, but a fault would end it by a signal.
func TestAnIndexThatIsCutShortInUseOnlyPanics(t *testing.T) {
	s, file := indexesByGit(t)[0], filepath.Join(t.TempDir(), "index")
	if err := os.WriteFile(file, s.data, 0o600); err != nil {
		t.Fatal(err)
	}
	x, err := Read(file, s.idSize)
	if err = errors.Join(err, os.Truncate(file, 0)); err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	defer func() {
		if recover() == nil {
			t.Error("the entries were still read")
		}
	}()
	_ = parallel.Do(func() error { x.digestFolders(naming{}); return nil })
}
