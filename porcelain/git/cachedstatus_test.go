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
	return Status{Dirty: append([]DirtyFile{}, status.Dirty...), Ignored: append([]string{}, status.Ignored...)}
}

func without[T comparable](list, other []T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return slices.Contains(other, item) })
}

func (s sandbox) cache() string { return filepath.Join(s.Dir, "cache") }

// warmCache asks until the last change is old enough for an answer to be cached.
func (s sandbox) warmCache() {
	for range 1000 {
		s.compareWithGit("nothing")
		head, _ := s.Head(s.t.Context())
		if cache, err := s.openStatusCache(s.t.Context(), s.cache(), head); err == nil && s.nothingStagedRecord(s.cache(), head.Commit).isStored() && s.needsNoStatus(cache) {
			return
		}
	}
	s.t.Fatal("nothing was ever cached")
}

func (s sandbox) needsNoStatus(cache *index.Cache) bool {
	_, err := cache.Others(s.t.Context(), func([]string) ([]byte, error) { return nil, errors.ErrUnsupported })
	return err == nil
}

// compareNames lets the cache list more than git's walk, but no fewer.
func (s sandbox) compareNames(after string) {
	parts := []string{"new", "f", "g"}
	walked, _ := s.FilesNamed(s.t.Context(), "", parts...)
	walked = slices.DeleteFunc(walked, func(path string) bool { return strings.HasSuffix(path, "/") })
	if cached, known := s.cachedNames(s.t.Context(), s.cache(), parts); known && len(without(walked, cached)) > 0 {
		s.t.Fatalf("after\n%s\nthe cache lacks %q", after, without(walked, cached))
	}
}

func (s sandbox) compareWithGit(after string) {
	s.compareNames(after)
	want, wantErr := s.Status(s.t.Context())
	got, err := s.cachedStatus(s.t.Context(), s.cache())
	if wantErr == nil && (err != nil || !reflect.DeepEqual(inOrder(got), inOrder(want))) {
		s.t.Fatalf("after\n%s\nerror: %v\nextra:   %+v %q\nmissing: %+v %q", after, err,
			without(got.Dirty, want.Dirty), without(got.Ignored, want.Ignored), without(want.Dirty, got.Dirty), without(want.Ignored, got.Ignored))
	}
}

// In these, $F is a file, $D a folder and $N a digit. Most of them fail in some states, which does no harm.
var (
	edits = []string{
		"echo $N >$F", "echo $N >>$F", "echo $N >$F; touch -t 202001010000 $F", "echo $N >$F.tmp; mv $F.tmp $F", ": >$F", "touch $F",
		`printf '0\r\n' >$F`, "chmod +x $F", "chmod -x $F", "git checkout -- $F", "git add $F", "git commit -qam next", "git status",
	}
	arrivals = []string{
		"mkdir -p $D; echo $N >$D/new$N", "echo $N >new$N", "mkdir -p $D/b/e$N; echo $N >$D/b/e$N/g", "mkdir -p $D/g$N", "mkdir -p $D/f$N; touch $D/f$N/x",
		"rm -r $D/new$N", "rm -r $D/new$N; mkdir $D/new$N; touch $D/new$N/f", "rm -r $D/b; touch $D/b", "rm $F; mkfifo $D/pipe$N", "ln -s $D link$N",
		"for n in $(seq 22); do touch $D/many$n; done", "touch $D/F $D/G", "mkdir -p A; touch A/f", "touch $D/é$N ':('$N '[f]'", "mkdir -p $D/é; touch $D/é/f$N",
		"git add $D; git commit -qm new", "git add -A; git commit -qm new", "git add -f $D/b", "git rm -rq --cached $D", "git rm -rqf $D",
		"echo 'f?/' >.gitignore", "echo 'new*' >$D/.gitignore", "printf '*\\n!f\\n' >$D/.gitignore", "rm $D/.gitignore", "echo a >.gitignore",
		"rm $F; mkdir $F; touch $F/x", "rm -rf $D/.git", "mkdir $D/.git", "git init -q $D/b", "mv a swap; mv c a; mv swap c",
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
			// The last two are what git sets on macOS.
			s.must([]string{":", "git config core.ignoreCase true", "git config core.precomposeUnicode true"}[seed%3])
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
			var history []string
			for range 100 {
				step := fmt.Sprintf("F=%s D=%s N=%d; %s", pick("f", "g", "a/f", "a/g", "a/b/f", "c/f", "c/g"), pick("a", "a/b", "c", "d"), random.IntN(3),
					pick(pick(edits...), pick(arrivals...), pick(arrivals...), pick(upheavals...)))
				_ = s.try(step)
				history = append(history, step)
				// Changes pile up between calls, and the first call often finds one too recent to cache.
				for range random.IntN(3) {
					s.compareWithGit(strings.Join(history, "\n"))
				}
			}
		})
	}
}

func TestCachedStatusSeesAnEditAndANewFileWithoutGit(t *testing.T) {
	s := newSandbox(t, "")
	s.must("echo mine >draft; echo '*.log' >.git/info/exclude")
	s.warmCache()
	s.must("echo 1 >a/new; mv a/new a/f; touch made")
	s.runner.Env = append(s.runner.Env, "PATH=")
	status, err := s.cachedStatus(t.Context(), s.cache())
	if dirty := inOrder(status).Dirty; err != nil || len(dirty) != 3 || dirty[0].Path != "a/f" || dirty[1].Path != "draft" || dirty[2].Path != "made" {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestStatusIsRunOnlyOnNewFoldersAndChangedRules(t *testing.T) {
	for change, want := range map[string][]string{
		"touch new a/b/new":              nil,
		"mkdir -p c/d/e; touch c/d/e/f":  {"c/d"},
		"cd a/b; mkdir $(seq 21)":        {"a/b"},
		"echo f >a/.gitignore":           {"a"},
		"git rm -q --cached a/f":         nil,
		"mkdir new a/new":                {"a/new", "new"},
		"rm a/draft; rm -r a/b":          nil,
		"touch a/new; mv a/new a/draft":  nil,
		"git add a; git commit -qm mine": nil,
		"git rm -q a/f; git commit -qmx": nil,
	} {
		s := newSandbox(t, "")
		s.must("touch draft a/draft")
		s.warmCache()
		s.must(change)
		head, _ := s.Head(t.Context())
		cache, err := s.openStatusCache(t.Context(), s.cache(), head)
		if err != nil {
			t.Fatal(err)
		}
		var asked []string
		_, _ = cache.Others(t.Context(), func(paths []string) ([]byte, error) { asked = paths; return nil, errors.ErrUnsupported })
		if cache.KnowsNothing() || !slices.Equal(asked, want) {
			t.Errorf("after %s: asked about %q, want %q", change, asked, want)
		}
		s.compareWithGit(change)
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

func TestCachedStatusListsTheEditsThatGitOverlooks(t *testing.T) {
	const marks = "git update-index --assume-unchanged f g; git update-index --skip-worktree a/f a/g; echo 1 >f; rm a/f; "
	for _, tt := range []struct {
		script string
		want   []string
	}{
		{marks + "git status", []string{"a/f", "f"}},
		{marks + "git update-index --split-index", []string{"a/f", "a/g", "f", "g"}},
		{"for n in $(seq 201); do touch c/$n; done; git add c; git commit -qm many; git sparse-checkout set a; git update-index --assume-unchanged f; echo 1 >f", []string{"f"}},
	} {
		s := newSandbox(t, "")
		s.must(tt.script)
		for range 3 {
			status, err := s.cachedStatus(t.Context(), s.cache())
			if slices.Sort(status.HiddenEdits); err != nil || !slices.Equal(status.HiddenEdits, tt.want) {
				t.Errorf("after %s: got %q, %v; want %q", tt.script, status.HiddenEdits, err, tt.want)
			}
		}
	}
}
