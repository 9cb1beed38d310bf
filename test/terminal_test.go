package test

import (
	"io"
	"os/exec"
	"strings"
	"testing"

	"github.com/creack/pty"
)

// onTerminal runs a command on a terminal of its own, types the keys, and returns all that the terminal got.
func (w *world) onTerminal(keys, name string, args ...string) string {
	command := w.at(w.dir, "TERM=xterm").command(name, args...)
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 24, Cols: 120})
	must(w.t, err)
	defer terminal.Close()
	_, err = io.WriteString(terminal, keys)
	must(w.t, err)
	shown, _ := io.ReadAll(terminal) // Linux ends with an error, not with EOF.
	_ = command.Wait()
	return string(shown)
}

// TestCompletion presses Tab in each shell that is installed.
func TestCompletion(t *testing.T) {
	t.Parallel()
	cases := []struct{ typed, want string }{
		{"inst", "install"},
		{"install cl", "claude"},
		{"-C folder unins", "uninstall"},
		{"-C f", "folder"},
		{"scan --w", "--worktree"},
		{"flush --js", "--json"},
		{"scan --format sa", "sarif"},
		{"scan --format=sa", "--format=sarif"},
		{"scan --fail-on secret,em", "secret,email"},
		{"flush --hook g", "gemini"},
		{"commit-turn -m text fi", "file.txt"},
		{"commit-turn -m fi", "fi"},
		{"enable f", "folder"},
		{"run hermes-g", "hermes-git"},
		{"completion z", "zsh"},
		{"show la", "last"},
	}
	shells := map[string]func(w *world, typed string) string{
		"bash": func(w *world, typed string) string { return w.pressTab(typed, "bash", "--norc") },
		"zsh":  func(w *world, typed string) string { return w.pressTab(typed, "zsh", "-f") },
		"fish": func(w *world, typed string) string {
			offered := w.run("", "fish", "-c", "hermes-git completion fish | source; complete -C $argv[1]", "hermes-git "+typed).stdout
			word, _, _ := strings.Cut(offered, "\t")
			if word == "" {
				return typed[strings.LastIndex(typed, " ")+1:]
			}
			return word
		},
	}
	for shell, complete := range shells {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			w := newTestWorld(t)
			w.write("file.txt", "")
			w.write("folder/file.txt", "")
			for _, tt := range cases {
				if got := strings.TrimRight(complete(w, tt.typed), "/,\n"); got != tt.want {
					t.Errorf("%q completes to %q, want %q", tt.typed, got, tt.want)
				}
			}
		})
	}
}

// pressTab returns the last word of the line that an interactive shell makes of what was typed.
func (w *world) pressTab(typed, shell string, flags ...string) string {
	w.onTerminal(`eval "$(hermes-git completion `+shell+`)"; hermes-git() { printf %s "${@: -1}" >completed; exit; }`+"\n"+
		"hermes-git "+typed+"\t\nexit\n", shell, flags...)
	return w.read("completed")
}
