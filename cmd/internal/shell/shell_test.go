package shell

import (
	"slices"
	"strings"
	"testing"
)

func getenv(name string) string {
	return map[string]string{"HOME": "/home/user", "WORD": "expanded"}[name]
}

func TestReadOnly(t *testing.T) {
	for _, line := range []string{
		"cat a | grep -c b", "cd docs && ls -la", "git -C x --no-pager log -3 2>&1 | head", "rg x 2>/dev/null",
		"sed -n 1,20p a.go", "find . -name '*.go' | sort | uniq -c", "echo $(cat a)", "wc -l <a", "git branch -a",
		"cat {a,b}.go", "rg x src/{a,b} src/*.go", "[ -f a ] && cat a", "for f in *; do cat $f; done", `rg x "$HOME/a"`, "git grep -n x",
	} {
		if !Analyze(line, getenv).ReadOnly {
			t.Errorf("%q only reads", line)
		}
	}
	for _, line := range []string{
		"cat a >b", "cat a >&b", "cat a &>>b", "cat <>b", "echo $(rm a)", "cat <(make)", "ls; make", "sed -i s/a/b/ a", "sed -n 'w out' a",
		"find . -delete", "find . $FLAGS", "sort -o a a", "uniq a b", "git log --output=a", "git -c alias.log=x log", "git branch new",
		"rg --pre ./x y", "PATH=. cat a", "cat() { rm a; }; cat", "./cat a", "$CMD a", "cat 'unclosed", "cat <<E\n$(rm a)\nE",
		"git grep -Orm x", "git grep -lOrm x", "git grep --open=rm x", "git log {--output=a,-1}", "find . -{print,delete}", "find . {,-delete}",
		"sed -n 1p {-i,a}", `find . \-delete`, `find . -de\lete`, `find . $'\x2ddelete'`, "find . *", "find . -de?ete", "find . $WORD",
		"find . {1..99999999} -name a", "[ -v 'a[$(rm a)]' ]", "[[ 'a[$(rm a)]' -eq 0 ]]", "echo $((x))", "echo ${x@P}", "echo ${!x}",
		"ls *(e:'rm a':)", "for PATH in .; do cat a; done",
	} {
		if Analyze(line, getenv).ReadOnly {
			t.Errorf("%q may write", line)
		}
	}
}

func TestPlaces(t *testing.T) {
	for line, want := range map[string]string{
		"cd ~/x && make":                           "/home/user/x",
		`cd "$HOME/my x" && make`:                  "/home/user/my x",
		`cd /srv/my\ x; make`:                      "/srv/my x",
		"cd a; cd ../../b; make":                   "../b",
		"(cd /a; make); git -C b commit":           "b",
		"echo x >/srv/a/out":                       "/srv/a/out",
		"make --directory=/srv/a":                  "/srv/a",
		"D=/srv; touch $D/a":                       "/srv/a",
		"sudo bash -lc 'cd ../a && make'":          "../a",
		`python -c "open('/srv/a/f', 'w')"`:        "/srv/a/f",
		"python <<'E'\nopen('/srv/a/f', 'w')\nE\n": "/srv/a/f",
		"touch /srv/{a,b}/f":                       "/srv/b/f",
		"touch other/new.txt":                      "other/new.txt",
		"if broken /srv/a/f":                       "/srv/a/f",
	} {
		if got := Analyze(line, getenv).Places; !slices.Contains(got, want) {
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
		"mysql -pword":                               "mysql",
		"git stash pop && echo 'all of this is cut'": "git stash pop",
	} {
		if got := Analyze(line, getenv); got.Summary != want || got.AppliesStash != strings.Contains(line, "stash") {
			t.Errorf("%q: got %+v", line, got)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add("cd ~/a && (x=1; cat ${x:-y} <<E\n$(ls)\nE\n) | bash -c 'cd ..' >/dev/null")
	f.Fuzz(func(t *testing.T, line string) {
		if places := Analyze(line, getenv).Places; len(places) > 2*maxPlaces {
			t.Errorf("%d places", len(places))
		}
	})
}

func TestWhatACommandRuns(t *testing.T) {
	for line, want := range map[string]string{
		"make":                                   "",
		"cd x && /usr/bin/git stash pop":         "git",
		"sh -c 'git apply p'":                    "git",
		"/opt/hermes-git -C x commit-turn -m ok": "commit-turn",
		"echo commit-turn >notes":                "",
		"npm run dev >log 2>&1 &":                "background",
		"make a & make b & wait":                 "",
	} {
		command, got := Analyze(line, func(string) string { return "" }), ""
		for name, is := range map[string]bool{"git": command.RunsGit, "commit-turn": command.CommitsTurn, "background": command.Background} {
			if is {
				got += name
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
