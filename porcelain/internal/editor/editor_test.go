package editor

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/hermes-git/hermes-git/filters"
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
		".config/Code/User/History/1f/aB3x.txt":                            1,
		".config/Code/User/History/1f/aB3x.go":                             0,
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

func TestAnIndexSaysWhoseCopiesTheyAre(t *testing.T) {
	top := filters.StoredPath(t.TempDir())
	if err := os.Symlink("shop", filepath.Join(top, "link")); err != nil {
		t.Fatal(err)
	}
	for uri, isItsOwn := range map[string]bool{
		"file://" + top + "/link/%C3%A9%20%23.txt":                              true,
		"vscode-remote://ssh-remote%2Bbox" + top + "/link/%C3%A9%20%23.txt":     true,
		"vscode-remote://ssh-remote%2Bbox/old" + top + "/shop/%C3%A9%20%23.txt": false,
		"file://" + top + "/link/other.txt":                                     false,
	} {
		const folder = "Code/User/History/1f"
		config := t.TempDir()
		err := os.CopyFS(config, fstest.MapFS{folder + "/aB3x.txt": {}, folder + "/entries.json": {Data: fmt.Appendf(nil, `{"resource": %q}`, uri)}})
		if err != nil {
			t.Fatal(err)
		}
		got := NewTraces(Folders{Config: config}, since).Copies(top+"/shop/é #.txt", since)
		if found := len(got) > 0; found != isItsOwn || found && !got[0].Certain {
			t.Errorf("%s: got %v", uri, got)
		}
	}
}

func TestACopyThatLagsIsAwaitedOnlyForAFileInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config, saved := t.TempDir(), time.Now()
		file, other := filepath.Join(config, "a.txt"), filepath.Join(config, "b.txt")
		folder := filepath.Join(config, "Code/User/History", hashOf("file://"+encodePath(file)))
		if err := cmp.Or(os.MkdirAll(folder, 0o700), os.WriteFile(file, nil, 0o600), os.Chtimes(file, saved, saved), os.Link(file, other)); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(200*time.Millisecond, func() { _ = os.WriteFile(filepath.Join(folder, "aB3x.txt"), nil, 0o600) })
		traces := NewTraces(Folders{Config: config}, saved)
		if traces.Copies(other, saved); time.Since(saved) > 0 {
			t.Error("it waited for a file that nobody has saved")
		}
		if got := traces.Copies(file, saved); len(got) != 1 {
			t.Errorf("got %v", got)
		}
	})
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

func TestSavedAndQuit(t *testing.T) {
	saved := time.Now().Add(-30 * time.Second)
	records := map[string]func(file string, quit int64) []byte{
		".viminfo": func(file string, quit int64) []byte {
			return fmt.Appendf(nil, "# File marks:\n|4,48,2,1,%d,\"~/%s\"\n", quit, filepath.Base(file))
		},
		".local/state/nvim/shada/main.shada": func(file string, quit int64) []byte {
			entry := fmt.Appendf(nil, "\x82\xa1f\xc5%s%s\xa1n0", binary.BigEndian.AppendUint16(nil, uint16(len(file))), file)
			head := binary.BigEndian.AppendUint64([]byte("\x01\x00\x01\x80\x07\xcf"), uint64(quit))
			return append(binary.BigEndian.AppendUint16(append(head, 0xcd), uint16(len(entry))), entry...)
		},
	}
	for name, record := range records {
		for later, want := range map[int64]bool{-1: false, 0: true, 3: true, 20: false} {
			// The editor knows the home directory by a symlink.
			dir, home := filters.StoredPath(t.TempDir()), filepath.Join(t.TempDir(), "home")
			file, other, marks := filepath.Join(dir, "a.txt"), filepath.Join(dir, "a.tx"), filepath.Join(dir, name)
			err := cmp.Or(os.Symlink(dir, home), os.MkdirAll(filepath.Dir(marks), 0o700), os.WriteFile(marks, record(home+"/a.txt", saved.Unix()+later), 0o600),
				os.WriteFile(file, nil, 0o600), os.Chtimes(file, saved, saved), os.Link(file, other))
			if err != nil {
				t.Fatal(err)
			}
			traces := NewTraces(Folders{Home: home, State: home + "/.local/state"}, since)
			if got := traces.SavedAndQuit(file); got != want || traces.SavedAndQuit(other) {
				t.Errorf("%s, %d s after the save: got %v", name, later, got)
			}
		}
	}
}
