package git

import (
	"fmt"
	"strings"
	"testing"
)

func TestRefsFromFilesAgreeWithGit(t *testing.T) {
	s := newSandbox(t, "")
	for _, step := range []string{
		"git branch a/b; git branch a-b; git tag -am v1 v1; git update-ref refs/stashed HEAD", "echo 1 >f; git stash -q", "git pack-refs --all",
		"git commit -q --allow-empty -m next; touch .git/refs/heads/main.lock", "git branch -D a/b",
	} {
		s.must(step)
		want, err := s.output(t.Context(), "for-each-ref", "--format={%(refname) %(objectname)}", "refs/heads/", StashRef)
		got, read := s.refsFromFiles([]string{"refs/heads/", StashRef})
		if err != nil || !read || fmt.Sprint(got) != fmt.Sprint(strings.Split(strings.TrimSpace(string(want)), "\n")) {
			t.Fatalf("after %s: got %v, want %s, %v", step, got, want, err)
		}
	}
	s.must("git symbolic-ref refs/heads/alias refs/heads/main")
	if refs, err := s.Refs(t.Context(), "refs/heads/"); err != nil || len(refs) != 3 || refs[1].ID != refs[2].ID {
		t.Errorf("with a symbolic ref: got %v, %v", refs, err)
	}
}

func TestRefsLeaveOutWhatGitCallsBroken(t *testing.T) {
	for _, damage := range []string{
		"cp .git/refs/heads/main '.git/refs/heads/main 2'", "cp .git/refs/heads/main .git/refs/heads/a..b",
		"printf '%040d\\n' 0 >.git/refs/heads/null", `echo "$(git rev-parse HEAD) refs/heads/a~1" >.git/packed-refs`,
	} {
		s := newSandbox(t, "")
		s.must(damage)
		if refs, err := s.Refs(t.Context(), "refs/heads/"); err != nil || len(refs) != 1 {
			t.Errorf("after %s: got %v, %v", damage, refs, err)
		}
	}
}

func TestHeadAgreesWithGit(t *testing.T) {
	for _, step := range []string{
		"true", "git pack-refs --all", "git checkout -q --detach", "git checkout -q --orphan new", "git checkout -qb a/b; git pack-refs --all",
		"git symbolic-ref refs/heads/alias refs/heads/main; git symbolic-ref HEAD refs/heads/alias",
		"ln -sf refs/heads/main .git/HEAD", `printf 'ref:refs/heads/main \r\n' >.git/HEAD`,
		`printf '%s \r\n' $(git rev-parse HEAD) >id; mv id .git/refs/heads/main`,
	} {
		s := newSandbox(t, "")
		s.must(step)
		branch, _ := s.line(t.Context(), "branch", "--show-current")
		commit, _ := s.line(t.Context(), "rev-parse", "-q", "--verify", "HEAD")
		if got, err := s.Head(t.Context()); err != nil || got != (Head{branch, ID(commit)}) {
			t.Errorf("after %s: got %v, %v; want %s at %s", step, got, err, branch, commit)
		}
	}
}

func TestAnEmptyRefIsNeitherUnbornNorItsPackedValue(t *testing.T) {
	s := newSandbox(t, "")
	s.must("git pack-refs --all; git commit -q --allow-empty -m next; : >.git/refs/heads/main")
	if head, err := s.Head(t.Context()); err == nil {
		t.Errorf("HEAD is %v", head)
	}
	if id, err := s.Resolve(t.Context(), "refs/heads/main"); err == nil {
		t.Errorf("main is %q", id)
	}
}
