package forge

import "testing"

func TestCompareLink(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:team/shop.git":                        "https://github.com/team/shop/compare/main...fix/a",
		"https://name:" + "word@gitlab.example.com/team/shop": "https://gitlab.example.com/team/shop/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2Fa",
		"/srv/git/shop.git":                                   "",
	} {
		if got := CompareLink(remote, "main", "fix/a"); got != want {
			t.Errorf("%s: got %s", remote, got)
		}
	}
}
