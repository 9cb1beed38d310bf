package forge

import (
	"cmp"
	"testing"
)

func at(url string) Remote { return Remote{url, url} }

func TestLocate(t *testing.T) {
	const compare = "/team/shop/compare/main...fix/a"
	sshHosts := map[string]string{"work": "ssh.github.com", "github.work": "github.com", "inhouse": "git.example.com", "gitea.example.com": "192.0.2.1", "gitea.example.org": "ssh.gitea.example.org"}
	const newRequest = "/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix%2Fa"
	for name, test := range map[string]struct {
		clues      Clues
		kind       Kind
		fork, link string
	}{
		"scp form":           {Clues{Base: at("git@github.com:team/shop.git")}, GitHub, "", "https://github.com/team/shop/compare/main...fix/a"},
		"ssh alias":          {Clues{Base: at("git@github.com-work:team/shop")}, GitHub, "", "https://github.com/team/shop/compare/main...fix/a"},
		"ssh on port 443":    {Clues{Base: at("ssh://git@altssh.gitlab.com:443/a/b/shop.git")}, GitLab, "", "https://gitlab.com/a/b/shop" + newRequest},
		"credentials":        {Clues{Base: at("https://name:" + "word@gitlab.example.com/team/shop/")}, GitLab, "", "https://gitlab.example.com/team/shop" + newRequest},
		"folder and port":    {Clues{Kind: Gitea, Base: at("http://git.example.com:3000/code/team/shop.git")}, Gitea, "", "http://git.example.com:3000/code/team/shop/compare/main...fix/a"},
		"fork":               {Clues{Base: at("https://codeberg.org/team/shop"), Push: at("git@codeberg.org:me/shop.git")}, Gitea, "me/shop", "https://codeberg.org/team/shop/compare/main...me:fix/a"},
		"fork as the origin": {Clues{WebURL: "https://gitlab.com/team/shop", Base: at("git@gitlab.com:me/shop"), Push: at("git@gitlab.com:me/shop")}, GitLab, "me/shop", "https://gitlab.com/me/shop" + newRequest},
		"mirror":             {Clues{Base: at("https://github.com/team/shop"), Push: at("git@example.com:me/shop")}, GitHub, "", "https://github.com/team/shop/compare/main...fix/a"},
		"configured":         {Clues{WebURL: "https://github.example.com/team/shop", Base: at("/srv/shop.git"), Push: at("/srv/shop.git")}, GitHub, "", "https://github.example.com/team/shop/compare/main...fix/a"},
		"turned off":         {Clues{Kind: None, Base: at("git@github.com:team/shop")}, None, "", "https://github.com/team/shop/compare/main...fix/a"},
		"link only":          {Clues{Base: at("git@bitbucket.org:team/shop")}, None, "", "https://bitbucket.org/team/shop/pull-requests/new?source=fix%2Fa"},
		"bare alias":         {Clues{Base: at("github:team/shop")}, None, "", ""},
		"alias in ssh":       {Clues{Base: at("git@work:team/shop"), Push: at("git@github.work:me/shop")}, GitHub, "me/shop", "https://github.com/team/shop/compare/main...me:fix/a"},
		"alias of our own":   {Clues{Kind: Gitea, Base: at("inhouse:team/shop")}, Gitea, "", "https://git.example.com" + compare},
		"name of an address": {Clues{Base: at("gitea.example.com:team/shop")}, Gitea, "", "https://gitea.example.com" + compare},
		"name of a gateway":  {Clues{Base: at("gitea.example.org:team/shop")}, Gitea, "", "https://gitea.example.org" + compare},
		"shorthand":          {Clues{Kind: Gitea, Base: Remote{"tea:team/shop", "https://git.example.com/team/shop"}}, Gitea, "", "https://git.example.com" + compare},
		"moved":              {Clues{Base: Remote{"https://gitlab.com/team/shop", "git@github.com:team/shop"}}, GitHub, "", "https://github.com" + compare},
		"through a cache":    {Clues{Base: Remote{"https://github.com/team/shop", "https://cache.example.com/team/shop"}}, GitHub, "", "https://github.com" + compare},
		"local":              {Clues{Kind: GitHub, Base: at("/srv/git/shop.git")}, None, "", ""},
	} {
		test.clues.SSHHostName = func(name string) string { return cmp.Or(sshHosts[name], name) }
		site := Locate(test.clues)
		if link := site.Link("main", "fix/a"); site.Kind != test.kind || site.Fork != test.fork || link != test.link {
			t.Errorf("%s: got %s, fork %q, link %s", name, site.Kind, site.Fork, link)
		}
	}
}
