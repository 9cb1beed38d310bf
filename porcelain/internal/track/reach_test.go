package track

import (
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestWhatATargetCoversInAWorktree(t *testing.T) {
	const file = "src/[id]/Café.js"
	for target, want := range map[string]bool{
		"/srv/shop/src/[id]/Café.js": true, "/srv/shop/src": true, "/srv/shop": true, "/srv": true, "/": true, "/srv/shop/SRC/[id]/cafe\u0301.js": true,
		"/srv/*/src": true, "/srv/**/*.js": true, "/srv/shop/s*": true, "/srv/shop/src/*/*.{js,ts}": true,
		"/srv/shop/sr": false, "/srv/shop2/src": false, "/srv/shop/*.js": false, "/tmp/src": false,
	} {
		rest, reaches := below("/srv/shop", target)
		if got := reaches && (ledger.Reach{Writes: []ledger.Path{ledger.Path(rest)}}).Covers(file); got != want {
			t.Errorf("%s: got %v, as %q", target, got, rest)
		}
	}
}
