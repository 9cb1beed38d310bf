package editor

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var since = time.Now().Add(-time.Minute)

// tracesOf makes a home with one file in it, whose own name needs escaping in a glob.
func tracesOf(t *testing.T, name string, written time.Time) *Traces {
	t.Helper()
	home := filepath.Join(t.TempDir(), "[home]")
	file := filepath.Join(home, name)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte("saved"), 0o600), os.Chtimes(file, written, written)); err != nil {
		t.Fatal(err)
	}
	return NewTraces(Folders{home, home + "/.config", home + "/.local/share", home + "/.local/state"}, since)
}

func TestCopies(t *testing.T) {
	const file = "/srv/my shop/é(1).txt"
	if got := encodePath(file); got != "/srv/my%20shop/%C3%A9%281%29.txt" {
		t.Errorf("the URI has %s", got)
	}
	for name, want := range map[string]int{
		".config/Code/User/History/d88576c/aB3x.txt":                       1,
		"Library/Application Support/Cursor/User/History/d88576c/aB3x.txt": 1,
		".cursor-server/data/User/History/1f/aB3x.txt":                     1,
		".local/share/code-server/User/History/1f/aB3x.txt":                1,
		".config/Code/User/History/1f/aB3x.txt":                            0,
		".config/Code/User/History/d88576c/entries.json":                   0,
		".vscode-server/data/User/History/1f/aB3x.go":                      0,
	} {
		if got := tracesOf(t, name, time.Now()).Copies(file, since); len(got) != want {
			t.Errorf("%s: got %v", name, got)
		}
		if got := tracesOf(t, name, since.Add(-time.Second)).Copies(file, since); len(got) != 0 {
			t.Errorf("%s is too old, but got %v", name, got)
		}
	}
}

func TestSwapped(t *testing.T) {
	for name, want := range map[string]bool{
		".local/state/nvim/swap/%srv%shop%a.txt.swp": true, ".vim/swapfiles/%srv%shop%a.txt.swo": true, ".vim/swap/%srv%other%a.txt.swp": false,
	} {
		if got := tracesOf(t, name, time.Now()).Swapped("/srv/shop/a.txt", since); got != want {
			t.Errorf("%s: got %v", name, got)
		}
		if tracesOf(t, name, since.Add(-time.Second)).Swapped("/srv/shop/a.txt", since) {
			t.Errorf("%s is too old", name)
		}
	}
}
