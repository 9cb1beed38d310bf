package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A killPoint is just before, or just after, the git process with that number. The zero one only counts.
type killPoint struct {
	when string
	step int
}

// doomed returns the world with a git that counts its calls, and sends its caller a kill -9 at one point.
// Calls can run side by side, so each takes its number by making a file.
func (w *world) doomed(at killPoint) *world {
	dir := filepath.Join(w.root, "doomed")
	git, err := exec.LookPath("git")
	must(w.t, err)
	if _, err := os.Stat(dir); err != nil {
		w.script(filepath.Join(dir, "git"), "git='"+git+"' dir='"+dir+`'
[ "$2" = core.fsmonitor= ] || exec "$git" "$@"
case "$*" in *--show-scope*) exec "$git" "$@" ;; esac # A worker may still read its settings after the hook has returned.
set -C; step=1; until true >"$dir/step-$step"; do step=$((step + 1)); done 2>/dev/null
case "$KILL" in
"before $step") echo "$*" >"$dir/last"; kill -9 $PPID; exit 1 ;;
"after $step") echo "$*" >"$dir/last"; "$git" "$@"; kill -9 $PPID; exit 1 ;;
esac
exec "$git" "$@"`)
	}
	return w.at(w.dir, "GIT_HOOK_COMMIT_PATH="+dir, fmt.Sprintf("KILL=%s %d", at.when, at.step), "GIT_HOOK_HOOK_BUDGET_S=300")
}

// takeKillReport returns how many git processes a doomed world has started, and the arguments of the one at which it killed, if any.
func (w *world) takeKillReport() (steps int, last string) {
	files, err := filepath.Glob(filepath.Join(w.root, "doomed/step-*"))
	must(w.t, err)
	lastFile := filepath.Join(w.root, "doomed/last")
	arguments, _ := os.ReadFile(lastFile)
	for _, file := range append(files, lastFile) {
		_ = os.Remove(file)
	}
	return len(files), strings.TrimPrefix(strings.TrimSpace(string(arguments)), "-c core.fsmonitor= ")
}
