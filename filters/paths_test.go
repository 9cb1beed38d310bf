package filters

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRealPath(t *testing.T) {
	root := RealPath(t.TempDir())
	if err := os.MkdirAll(filepath.Join(root, "deep/real"), 0o700); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"alias": "deep/real", "deep/real/dangling": "../missing", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	shared := Resolver{}
	for path, want := range map[string]string{
		"alias":               "deep/real",
		"alias/new/*.go":      "deep/real/new/*.go",
		"alias/dangling":      "deep/missing",
		"alias/dangling/file": "deep/missing/file",
		"loop/file":           "loop/file",
		"alias/../real/":      "deep/real",
	} {
		for _, resolve := range []func(string) string{RealPath, StoredPath, shared.StoredPath} {
			if got := resolve(root + "/" + path); got != filepath.Join(root, want) {
				t.Errorf("%s is %s, want %s", path, got, want)
			}
		}
	}
}
