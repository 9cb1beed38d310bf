package git

import (
	"strings"
	"testing"
)

func configOf(settings string) Config {
	return parseConfig(joinNUL(strings.Split(strings.ReplaceAll(settings, "=", "\n"), " ")))
}

func TestThePushRemoteIsGits(t *testing.T) {
	const origin = "remote.origin.url=https://example.com/o/r.git "
	for settings, want := range map[string]string{
		"user.name=x":                         "",
		"remote.hub.url=x":                    "hub",
		"remote.a.url=x remote.b.url=y":       "",
		origin + "remote.b.url=y":             "origin",
		origin + "branch.main.remote=.":       "origin",
		origin + "remote.pushdefault=.":       "",
		origin + "remote.pushdefault=no_push": "no_push",
		origin + "remote.pushdefault=x branch.main.pushremote=../fork.git":   "../fork.git",
		origin + "remote.origin.pushurl=git@example.com:o/r":                 "origin",
		origin + "remote.origin.pushurl=git@example.com:me/r":                "git@example.com:me/r",
		origin + "remote.origin.pushurl=a remote.origin.pushurl=b":           "origin",
		origin + "url.ssh://example.com/.pushinsteadof=https://example.com/": "origin",
		origin + "url./srv/.pushinsteadof=https://example.com/":              "/srv/o/r.git",
	} {
		if got, ok := configOf(settings).PushTarget("main"); got.Remote != want || ok != (want != "") {
			t.Errorf("%s: got %q, want %q", settings, got.Remote, want)
		}
	}
}

func TestDiversion(t *testing.T) {
	for refspecs, want := range map[string]bool{
		"refs/heads/*:refs/for/*":       true,
		"HEAD:refs/for/main%wip":        true,
		"+main:staging":                 true,
		"refs/heads/*n:refs/drafts/*":   true,
		"refs/heads/* ^refs/heads/main": true,
		"HEAD":                          false,
		":":                             false,
		"main:refs/heads/main":          false,
		"refs/heads/*:refs/heads/*":     false,
		"refs/tags/*:refs/kept/*":       false,
		"other:refs/for/other":          false,
		"main main:refs/backup/main":    false,
	} {
		config := configOf("remote.origin.url=x remote.origin.push=" + strings.ReplaceAll(refspecs, " ", " remote.origin.push="))
		if _, got := config.Diversion("main"); got != want {
			t.Errorf("%s: got %v", refspecs, got)
		}
	}
}

func TestAURLIsShownWithoutItsCredentials(t *testing.T) {
	remote := "https://" + "me:word" + "@example.com/a@b.git"
	if got := (Config{}).RemoteBranch(remote, "main").String(); got != "https://example.com/a@b.git/main" {
		t.Errorf("got %q", got)
	}
}
