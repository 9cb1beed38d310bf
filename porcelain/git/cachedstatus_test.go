package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/internal/index"
)

var statusSeeds = flag.Int("status-seeds", 4, "how many random histories to compare CachedStatus with git on")

// sandbox is a repository in a private home.
type sandbox struct {
	*Repo
	t *testing.T
}

func newSandbox(t *testing.T, initFlags string) sandbox {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	runner := Runner{Env: []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}}
	s := sandbox{&Repo{Top: home, runner: runner}, t}
	s.must(`git config --global user.name Test; git config --global user.email test@example.com; git config --global maintenance.auto false
		mkdir -p .config/git; git init -q -b main ` + initFlags + ` shop; cd shop
		mkdir -p a/b c; for f in f g a/f a/g a/b/f a/b/g c/f; do echo 0 >$f; touch -t 202001010000 $f; done
		git add -A; git commit -qm first`)
	s.Repo, _ = runner.Open(filepath.Join(home, "shop"))
	return s
}

func (s sandbox) try(script string) error {
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = s.Top, s.runner.Env
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", script, err, out)
	}
	return nil
}

func (s sandbox) must(script string) {
	if err := s.try(script); err != nil {
		s.t.Fatal(err)
	}
}

func inOrder(status Status) Status {
	slices.SortFunc(status.Dirty, func(a, b DirtyFile) int { return strings.Compare(a.Path, b.Path) })
	return Status{append([]DirtyFile{}, status.Dirty...), append([]string{}, status.Ignored...)}
}

func (s sandbox) cache() string { return filepath.Join(s.Dir, "cache") }

// warmCache asks until the last change is old enough for an answer to be cached.
func (s sandbox) warmCache() {
	for range 1000 {
		s.compareWithGit("nothing")
		head, _ := s.Head(s.t.Context())
		if cache, err := s.openStatusCache(s.t.Context(), s.cache(), head); err == nil && cache.Fresh && cache.NothingStaged() {
			return
		}
	}
	s.t.Fatal("nothing was ever cached")
}

func (s sandbox) compareWithGit(after string) {
	want, wantErr := s.Status(s.t.Context())
	got, err := s.cachedStatus(s.t.Context(), s.cache())
	if wantErr == nil && (err != nil || !reflect.DeepEqual(inOrder(got), inOrder(want))) {
		s.t.Fatalf("after\n%s\ngot  %+v, %v\nwant %+v", after, got, err, want)
	}
}

// In these, $F is a file, $D a folder and $N a digit. Most of them fail in some states, which does no harm.
var (
	edits = []string{
		"echo $N >$F", "echo $N >>$F", "echo $N >$F; touch -t 202001010000 $F", "echo $N >$F.tmp; mv $F.tmp $F", ": >$F", "touch $F",
		`printf '0\r\n' >$F`, "chmod +x $F", "chmod -x $F", "git checkout -- $F", "git add $F", "git commit -qam next", "git status",
	}
	upheavals = []string{
		"rm -r $F", "rm -r $D", "mkdir -p $D; echo $N >$D/f", "mv $D moved$N", "mv $D moved$N; ln -s $PWD/moved$N $D", "rm $F; ln -s $N $F", "rm $F; mkdir $F",
		"echo g >$D/.gitignore", "echo b/ >.gitignore", "echo f >.gitignore", "echo c >.git/info/exclude", ": >.git/info/exclude", "echo 'moved*' >~/.config/git/ignore",
		"echo g >~/$N.ignore; git config --global core.excludesFile '~/'$N.ignore", "git config include.path ~/more", `printf '[core]\nfileMode = false\n' >~/more`,
		"git config core.autocrlf input", "echo '* text' >$D/.gitattributes", "echo '* text' >.git/info/attributes",
		"git add -A", "git add -Af; git commit -qm all", "git rm -q --cached $F", "git reset -q", "git reset -q --soft HEAD^", "git add -N $F",
		"git update-index --assume-unchanged $F", "git update-index --no-assume-unchanged $F", "git update-index --skip-worktree $F",
		"git update-index --chmod=+x $F", "git update-index --index-version 4", "git update-index --split-index", "git update-index --no-split-index",
		"git config index.skipHash true; git update-index --force-write-index",
		"git init -q $D; git -C $D commit -q --allow-empty -m $N", "git init -q sub; git -C sub commit -q --allow-empty -m $N", "rm -r $D/.git/objects",
		`echo >"$(printf 'odd \377')"`, "git stash -q", "git stash pop -q",
	}
)

func TestCachedStatusAgreesWithGit(t *testing.T) {
	seeds := *statusSeeds
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, []string{"", "", "", "--object-format=sha256"}[seed%4])
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
			var history []string
			for range 80 {
				step := fmt.Sprintf("F=%s D=%s N=%d; %s", pick("f", "g", "a/f", "a/g", "a/b/f", "c/f", "c/g"), pick("a", "a/b", "c", "d"), random.IntN(3),
					pick(pick(edits...), pick(upheavals...)))
				_ = s.try(step)
				history = append(history, step)
				// The first call often finds the change too recent to cache.
				for range 2 {
					s.compareWithGit(strings.Join(history, "\n"))
				}
			}
		})
	}
}

func TestCachedStatusSeesAnEditWithoutGit(t *testing.T) {
	s := newSandbox(t, "")
	s.must("echo mine >draft")
	s.warmCache()
	s.must("echo 1 >a/new; mv a/new a/f")
	s.runner.Env = append(s.runner.Env, "PATH=")
	status, err := s.cachedStatus(t.Context(), s.cache())
	if dirty := inOrder(status).Dirty; err != nil || len(dirty) != 2 || dirty[0].Path != "a/f" || dirty[1].Path != "draft" {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestCachedStatusSeesChangesThatLeaveEveryNameAlone(t *testing.T) {
	for _, tt := range []struct{ before, change string }{
		{"echo other >a/.gitignore; touch a/draft", "echo draft >a/.gitignore"},
		{"git init -q nested; touch nested/draft", "rm -r nested/.git/objects"},
		{"git init -q nested; touch nested/draft", "rm -r nested/.git/refs"},
		{"git init -q nested; touch nested/draft", ": >nested/.git/HEAD"},
	} {
		s := newSandbox(t, "")
		s.must(tt.before)
		s.warmCache()
		s.must(tt.change)
		s.compareWithGit(tt.change)
	}
}

// Since git 2.52 this prefix means "if it exists". Before that it is part of the name.
func TestAnOptionalExcludesFileIsLeftToGit(t *testing.T) {
	s := newSandbox(t, "")
	s.must("touch draft ~/ignore")
	s.warmCache()
	s.must(`git config core.excludesFile ":(optional)$HOME/ignore"`)
	head, _ := s.Head(t.Context())
	if _, err := s.openStatusCache(t.Context(), s.cache(), head); !errors.Is(err, index.ErrUnusual) {
		t.Errorf("got %v", err)
	}
	s.compareWithGit("setting it")
	s.must("echo draft >~/ignore")
	s.compareWithGit("changing the file")
}

// A file that is written again within one tick of the clock keeps its stat data. Here the entry changes instead.
func TestCachedStatusReadsAFileAsNewAsTheIndex(t *testing.T) {
	s := newSandbox(t, "")
	s.must("echo 1 >f; git commit -qam second")
	s.warmCache()
	id := func(revision string) []byte {
		line, _ := s.line(t.Context(), "rev-parse", revision)
		raw, _ := hex.DecodeString(line)
		return raw
	}
	data, err := os.ReadFile(s.indexFile())
	if err := errors.Join(err, os.WriteFile(s.indexFile(), bytes.Replace(data, id("HEAD:f"), id("HEAD^:f"), 1), 0o600)); err != nil {
		t.Fatal(err)
	}
	s.must("touch -r f .git/index")
	if status, err := s.cachedStatus(t.Context(), s.cache()); err != nil || len(status.Dirty) != 1 || status.Dirty[0].Path != "f" {
		t.Errorf("got %+v, %v", status, err)
	}
}
