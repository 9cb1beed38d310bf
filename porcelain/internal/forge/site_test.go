package forge

import "testing"

func TestLocate(t *testing.T) {
	const newRequest = "/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2Fa"
	for name, test := range map[string]struct {
		clues      Clues
		kind       Kind
		fork, link string
	}{
		"scp form":           {Clues{BaseURL: "git@github.com:team/shop.git"}, GitHub, "", "https://github.com/team/shop/compare/main...fix/a"},
		"ssh alias":          {Clues{BaseURL: "git@github.com-work:team/shop"}, GitHub, "", "https://github.com/team/shop/compare/main...fix/a"},
		"ssh on port 443":    {Clues{BaseURL: "ssh://git@altssh.gitlab.com:443/a/b/shop.git"}, GitLab, "", "https://gitlab.com/a/b/shop" + newRequest},
		"credentials":        {Clues{BaseURL: "https://name:" + "word@gitlab.example.com/team/shop/"}, GitLab, "", "https://gitlab.example.com/team/shop" + newRequest},
		"folder and port":    {Clues{Kind: Gitea, BaseURL: "http://git.example.com:3000/code/team/shop.git"}, Gitea, "", "http://git.example.com:3000/code/team/shop/compare/main...fix/a"},
		"fork":               {Clues{BaseURL: "https://codeberg.org/team/shop", PushURL: "git@codeberg.org:me/shop.git"}, Gitea, "me/shop", "https://codeberg.org/team/shop/compare/main...me:fix/a"},
		"fork as the origin": {Clues{WebURL: "https://gitlab.com/team/shop", BaseURL: "git@gitlab.com:me/shop", PushURL: "git@gitlab.com:me/shop"}, GitLab, "me/shop", "https://gitlab.com/me/shop" + newRequest},
		"mirror":             {Clues{BaseURL: "https://github.com/team/shop", PushURL: "git@example.com:me/shop"}, GitHub, "", "https://github.com/team/shop/compare/main...fix/a"},
		"configured":         {Clues{WebURL: "https://github.example.com/team/shop", BaseURL: "/srv/shop.git", PushURL: "/srv/shop.git"}, GitHub, "", "https://github.example.com/team/shop/compare/main...fix/a"},
		"turned off":         {Clues{Kind: None, BaseURL: "git@github.com:team/shop"}, None, "", "https://github.com/team/shop/compare/main...fix/a"},
		"link only":          {Clues{BaseURL: "git@bitbucket.org:team/shop"}, None, "", "https://bitbucket.org/team/shop/pull-requests/new?source=fix%2Fa"},
		"bare alias":         {Clues{BaseURL: "github:team/shop"}, None, "", ""},
		"local":              {Clues{Kind: GitHub, BaseURL: "/srv/git/shop.git"}, None, "", ""},
	} {
		site := Locate(test.clues)
		if link := site.Link("main", "fix/a"); site.Kind != test.kind || site.Fork != test.fork || link != test.link {
			t.Errorf("%s: got %s, fork %q, link %s", name, site.Kind, site.Fork, link)
		}
	}
}
