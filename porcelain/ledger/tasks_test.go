package ledger

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/hermes-git/hermes-git/test/gittest"
)

// A worktree of format 2 kept its own tasks. All worktrees must find them, also once that one is gone.
func TestTasksOfFormat2CarryOver(t *testing.T) {
	r := gittest.New(t, "git commit -q --allow-empty -m first && git worktree add -q --detach side")
	side := filepath.Join(r.Dir, "worktrees", "side")
	if err := os.CopyFS(filepath.Join(side, "hermes-git"), os.DirFS("testdata/format-2/hermes-git")); err != nil {
		t.Fatal(err)
	}
	want := Task{
		Base: Base{"a", "a"}, Start: "a", Created: "a", Pushed: "a", Merged: "a", Gone: true, Stuck: "a",
		Request: Request{Wanted: true, Offered: true, Number: 1, Link: "a", Note: "a"},
	}
	tasks := NewTasks(r.Repo, NewStore(r.Dir))
	expect := func(when string, branches ...string) {
		t.Helper()
		got, isTask, getErr := tasks.Get("a")
		all, err := tasks.All()
		if getErr != nil || err != nil || !isTask || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(all.Paths(), branches) {
			t.Fatalf("%s: got %+v among %q (%v, %v)", when, got, all.Paths(), getErr, err)
		}
	}
	expect("before any write", "a")
	if err := tasks.Put(t.Context(), "A", Task{}); err != nil {
		t.Fatal(err)
	}
	r.Sh("git worktree remove side")
	expect("without the worktree", "A", "a")
}
