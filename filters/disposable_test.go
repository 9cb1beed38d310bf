package filters

import "testing"

func TestDisposable(t *testing.T) {
	for file, want := range map[string]bool{
		"dist/": true, "web/dist/app.js": true, "node_modules/": true, "src/__pycache__/a.pyc": true, ".mypy_cache/x/y.json": true,
		"Target/debug/app": true, "cmake-build-release/": true, "debug.log": true, "main.o": true, ".coverage": true, "pkg.egg-info/PKG-INFO": true,
		"js/app.min.js": true, "api/shop_pb2.py": true, "site/": false,
		".env": false, "uploads/": false, "data/rows.csv": false, "tmp/notes.md": false, "dev.db": false, "build.sh": false, "distances/a.txt": false,
	} {
		if got := Disposable(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}
