package filters

import "testing"

func TestRespell(t *testing.T) {
	listed := map[string][]string{"/": {"Code"}, "/Code": {"shop", "both", "BOTH"}, "/Code/shop": {"README.md", "cafe\u0301", "\ud55c"}}
	spell := func(dir, name string) string {
		names := Names{}
		for _, name := range listed[dir] {
			names.Add(name)
		}
		return names.Spelling(name)
	}
	for path, want := range map[string]string{
		"/code/SHOP/readme.md": "/Code/shop/README.md", "/CODE/shop/New/File": "/Code/shop/New/File", "/": "/", "/code/BOTH": "/Code/BOTH",
		"/code/shop/CAF\u00c9": "/Code/shop/cafe\u0301", "/code/shop/\u1112\u1161\u11ab": "/Code/shop/\ud55c", "/code/shop/cafe": "/Code/shop/cafe",
	} {
		if got := Respell(path, spell); got != want {
			t.Errorf("%+q is %+q, want %+q", path, got, want)
		}
	}
}
