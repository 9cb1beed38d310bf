package filters

import "testing"

func TestALinkedWorktreeFollowsItsMainOne(t *testing.T) {
	scope := Scope{Roots: []string{"/work/shop", "/work/notes-two", "!/work/private"}, HermesHome: "/hermes"}
	for _, tt := range []struct {
		top, main string
		want      ScopeVerdict
	}{
		{"/elsewhere/shop-two", "/work/shop", Enabled},
		{"/work/private/shop-two", "/work/shop", OutsideRoots},
		{"/tmp/shop-two", "/work/shop", InSystemDirectory},
		{"/hermes/plugins/shop-two", "/work/shop", InPlugins},
		{"/elsewhere/notes-three", "/work/notes", OutsideRoots},
		{"/work/notes-two", "/work/notes", Enabled},
	} {
		if got := scope.VerdictOnWorktree(tt.top, tt.main); got != tt.want {
			t.Errorf("%+v: got %d", tt, got)
		}
	}
}
