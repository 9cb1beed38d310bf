package filters

import (
	"strings"
	"testing"
)

func TestRespell(t *testing.T) {
	listed := map[string][]string{"/": {"Code"}, "/Code": {"shop"}, "/Code/shop": {"README.md", "7"}}
	list := func(dir string) []string { return listed[dir] }
	for path, want := range map[string]string{
		"/code/SHOP/readme.md": "/Code/shop/README.md", "/CODE/shop/New/File": "/Code/shop/New/File", "/code/shop/7": "/Code/shop/7", "/": "/",
	} {
		if got := respell(path, strings.EqualFold, list); got != want {
			t.Errorf("where case is ignored, %s is %s, want %s", path, got, want)
		}
		if got := respell(path, func(a, b string) bool { return a == b }, list); got != path {
			t.Errorf("where case counts, %s became %s", path, got)
		}
	}
}
