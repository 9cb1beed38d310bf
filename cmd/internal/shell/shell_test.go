package shell

import (
	"slices"
	"strings"
	"testing"
)

func getenv(name string) string {
	return map[string]string{"HOME": "/home/user", "WORD": "expanded"}[name]
}

func TestPlaces(t *testing.T) {
	for line, want := range map[string]string{
		"cd ~/x && make":                           "/home/user/x",
		`cd "$HOME/my x" && make`:                  "/home/user/my x",
		`cd /srv/my\ x; make`:                      "/srv/my x",
		"cd a; cd ../../b; make":                   "/work/b",
		"(cd /a; make); git -C b commit":           "/work/shop/b",
		"echo x >/srv/a/out":                       "/srv/a/out",
		"make --directory=/srv/a":                  "/srv/a",
		"D=/srv; touch $D/a":                       "/srv/a",
		"sudo bash -lc 'cd ../a && make'":          "/work/a",
		`python -c "open('/srv/a/f', 'w')"`:        "/srv/a/f",
		"python <<'E'\nopen('/srv/a/f', 'w')\nE\n": "/srv/a/f",
		"touch /srv/{a,b}/f":                       "/srv/b/f",
		"touch other/new.txt":                      "/work/shop/other/new.txt",
		"if broken /srv/a/f":                       "/srv/a/f",
	} {
		if got := Analyze(line, "/work/shop", getenv).Places; !slices.Contains(got, want) {
			t.Errorf("%q names %q, but got %q", line, want, got)
		}
	}
}

func TestSummaryHoldsNoValue(t *testing.T) {
	for line, want := range map[string]string{
		"cd x && /usr/bin/go test ./... -run X":      "go test ./...",
		"KEY=value login --as name word":             "login",
		"login $WORD":                                "login",
		"login " + strings.Repeat("abc123", 5):       "login",
		"echo pear-ladder-cello":                     "echo",
		"mysql -pword":                               "mysql",
		"git stash pop && echo 'all of this is cut'": "git stash pop",
	} {
		if got := Analyze(line, "/work/shop", getenv); got.Summary != want {
			t.Errorf("%q: got %+v", line, got)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add("cd ~/a && (x=1; cat ${x:-y} <<E\n$(ls)\nE\n) | bash -c 'cd ..' >/dev/null")
	f.Fuzz(func(t *testing.T, line string) {
		if places := Analyze(line, "/work/shop", getenv).Places; len(places) > 2*mostPlaces {
			t.Errorf("%d places", len(places))
		}
	})
}

func TestBackground(t *testing.T) {
	for line, want := range map[string]bool{"make": false, "npm run dev >log 2>&1 &": true, "make a & make b & wait": false} {
		if got := Analyze(line, "/work/shop", getenv).Background; got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}
