package test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// A host may delete a worktree as soon as the turn's end has returned, while the worker still tidies up.
func TestAWorkerDoesNotBringBackWhatWasDeletedAfterItsHook(t *testing.T) {
	t.Parallel()
	w := newShop(t)
	// A new branch's push changes git's configuration, so the worker reads the settings again. It is held up just after that.
	w.wrapGit(`case "$*" in *--show-scope*)
	"$git" "$@"
	grep -q '^\[branch "agent/' .git/config || exit 0
	touch "$TMPDIR/held"
	until [ -e "$TMPDIR/go" ]; do sleep 0.02; done
	exit ;;
esac`)
	w.expect(0, "config", "flow", "pr")
	a := newAgent(w.at(w.dir, "GIT_HOOK_HOOK_BUDGET_S=300"), "claude/a")
	a.begin()
	a.write("a.txt", "a\n")
	a.finish()
	eventually(t, "the worker reads the settings", func() bool {
		_, err := os.Stat(filepath.Join(w.root, "held"))
		return err == nil
	})

	home := filepath.Join(w.root, "home")
	must(t, os.RemoveAll(home))
	w.write(filepath.Join(w.root, "go"), "")
	w.running.Wait()
	if _, err := os.Stat(home); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the worker made:\n%s", w.at(w.root).run("", "find", "home", "-type", "f").stdout)
	}
}
