package scan_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/hermes-git/hermes-git/filters/scan"
)

func TestAllowlistEntries(t *testing.T) {
	token := githubToken(1)
	const address, url, mail, home = "10¦.12.4.77", "https://wiki.co¦rp.acme.io/docs/a", "jdoe¦@mail.acme.io", "/ho¦me/jdoe/work/a"
	for _, c := range []struct {
		entry, text string
		allowed     bool
	}{
		{token, token, true},
		{"ghp_", token, false},
		{token[:39], token, false},
		{"# " + token, token, false},
		{"- " + token, token, false},
		{"- the old `a` and `" + token + "`", token, true},
		{"path:docs/a.md", token, false},
		{"rule:github-pat docs/*.md", token, true},
		{"RULE: GitHub-PAT \t a.md", token, true},
		{"rule:github-pat src/**", token, false},
		{"rule:gitlab-pat **", token, false},
		{address, address, true},
		{"10¦.12.4.7", address, false},
		{"4.77", address, false},
		{"acme.io", url, true},
		{"*.ACME.io", url, true},
		{"me.io", url, false},
		{"https://wiki.co¦rp.acme.io/docs", url, true},
		{"https://wiki.co¦rp.acme.io/do", url, false},
		{"- `" + url + "`", url, true},
		{"- `acme.io`", url, false},
		{"@acme.io", mail, true},
		{"cme.io", mail, false},
		{"/ho¦me/jdoe", home, true},
		{"/ho¦me/jdoe/work/", home, true},
		{"/ho¦me/jd", home, false},
		{"/", home, false},
		{"- `/ho¦me/jdoe/work`", home, false},
		{`C:\Us¦ers\jdoe\`, `C:\Us¦ers\jdoe\a`, true},
	} {
		scanner := newScanner(t, scan.Options{Allowlist: []byte(unbreak(c.entry))})
		if findings := added(t, scanner, "docs/a.md", "", unbreak(c.text)); len(findings) != 1 || findings[0].Allowed != c.allowed {
			t.Errorf("%q on %q: found %q, want allowed = %v", c.entry, c.text, brief(findings), c.allowed)
		}
	}
}

func TestAllowlistReadsTheSameHoweverSaved(t *testing.T) {
	const text = "path:.env.test\n\nrule:github-pat a.md\n"
	for name, saved := range map[string]string{
		"CRLF":   strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":     strings.ReplaceAll(text, "\n", "\r"),
		"mark":   "\xef\xbb\xbf" + text,
		"UTF-16": utf16(t, unicode.LittleEndian, unicode.UseBOM, text),
		"spaces": " Path : .env.test\u00a0\n\trule:  github-pat  a.md  ",
	} {
		scanner := newScanner(t, scan.Options{Allowlist: []byte(saved)})
		expect(t, name, append(scanner.Name(scan.Source{Path: ".env.test"}), added(t, scanner, "a.md", "", githubToken(1))...), "secret-name:0+ github-pat:1+")
	}
}

func TestComments(t *testing.T) {
	text := githubToken(1) + " # gitleaks:allow\n" + githubToken(2)
	expect(t, "honoured", added(t, newScanner(t, scan.Options{Comments: true}), "a", "", text), "github-pat:1+ github-pat:2")
	expect(t, "ignored", added(t, newScanner(t, scan.Options{}), "a", "", text), "github-pat:1 github-pat:2")
}

func TestGitleaksFile(t *testing.T) {
	const custom = "[[rules]]\nid = 'shop'\nregex = 'shop-(\\d+)'\n"
	const blocked, allowed = "github-pat:1", "github-pat:1+"
	for file, want := range map[string]string{
		"title = 'nothing'":                        blocked,
		"[extend]\nuseDefault = false":             blocked,
		"[extend]\ndisabledRules = ['github-pat']": allowed,
		custom:                          blocked + " shop:2",
		custom + "keywords = ['SHOP']":  blocked + " shop:2",
		custom + "keywords = ['none']":  blocked,
		custom + "keywords = 'none'":    blocked,
		custom + "ENTROPY = '3'":        blocked,
		"[allowlist]\npaths = '^docs/'": allowed,
		custom + "[[rules.required]]\nid = 'b'\n[[rules]]\nid = 'b'\nregex = 'old'\nskipReport = true":                  blocked + " shop:2",
		custom + "[[rules.required]]\nid = 'b'\nwithinLines = 0\n[[rules]]\nid = 'b'\nregex = 'old'\nskipReport = true": blocked,
		custom + "entropy = 3":                                                    blocked,
		custom + "path = 'go$'":                                                   blocked,
		custom + "[rules.allowlist]\nregexes = ['^42$', 'ghp']":                   blocked + " shop:2+",
		"[[rules]]\nid = 'github-pat'\nregex = 'never'":                           blocked,
		"[[rules]]\nid = 'github-pat'\nregex = 'ghp_\\w+'":                        blocked,
		"[[rules]]\nid = 'github-pat'\n[[rules.allowlists]]\npaths = ['^docs/']":  allowed,
		"[allowlist]\npaths = ['^docs/']":                                         allowed,
		"[allowlist]\ncondition = 'AND'":                                          blocked,
		"[allowlist]\nstopwords = ['GHP_']":                                       allowed,
		"[allowlist]\ncommits = ['ABC']":                                          allowed,
		"[allowlist]\nregexes = ['old']":                                          blocked,
		"[allowlist]\nregexes = ['old$']\nregexTarget = 'line'":                   allowed,
		"[[allowlists]]\npaths = ['docs']\ntargetRules = ['jwt']":                 blocked,
		"[[allowlists]]\npaths = ['docs']\nregexes = ['^x$']":                     allowed,
		"[[allowlists]]\npaths = ['docs']\nregexes = ['^x$']\ncondition = 'AND'":  blocked,
		"[[allowlists]]\npaths = ['docs']\nregexes = ['^ghp']\ncondition = 'AND'": allowed,
	} {
		scanner := newScanner(t, scan.Options{Gitleaks: []byte(file)})
		findings, err := scanner.Added(scan.Source{Path: "docs/a.md", Commit: "abc"}, nil, strings.NewReader(githubToken(1)+" old\nshop-42"))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, file, findings, want)
	}
}

func TestExtendedFilesAreMerged(t *testing.T) {
	scanner := newScanner(t, scan.Options{
		Gitleaks: []byte("[extend]\npath = './ci/base.toml'\ndisabledRules = ['off']\n[[rules]]\nid = 'shop'\nregex = 'shop-\\d'"),
		ReadFile: fstest.MapFS{
			"ci/base.toml": {Data: []byte("[extend]\npath = 'ci/org.yaml'\n[[rules]]\nid = 'shop'\nregex = 'never'\n[[rules]]\nid = 'off'\nregex = 'off'")},
			"ci/org.yaml":  {Data: []byte("extend: {path: ci/base.toml}\nrules: [{id: org, regex: org}]\nallowlist: {regexes: [ghp_]}")},
		}.ReadFile,
	})
	expect(t, "merged", added(t, scanner, "a", "", "shop-1\nnever off\norg\n"+githubToken(1)), "shop:1 org:3 github-pat:4+")
	if got := strings.Join(scanner.Extended(), " "); got != "ci/base.toml ci/org.yaml" {
		t.Errorf("Extended() = %s", got)
	}
}

func TestGitleaksIgnore(t *testing.T) {
	scanner := newScanner(t, scan.Options{GitleaksIgnore: []byte(
		"\xef\xbb\xbfdocs\\a.md:github-pat:1\r\n# note\r\nabc:docs/a.md:github-pat:2\r\ndef:docs/a.md:github-pat:3\r\ndocs/a.md:jwt:4\r\nnonsense",
	)})
	findings, err := scanner.Added(scan.Source{Path: "docs/a.md", Commit: "abc"}, nil, strings.NewReader(strings.Repeat(githubToken(1)+"\n", 4)))
	must(t, err)
	expect(t, "ignored", findings, "github-pat:1+ github-pat:2+ github-pat:3 github-pat:4")
}

func TestNarrowestLinesAllowNothingElse(t *testing.T) {
	allowing := func(path, text string) *scan.Scanner {
		scanner := newScanner(t, scan.Options{Digests: true})
		lines := strings.Join(scan.NarrowestLines(append(scanner.Name(scan.Source{Path: path}), added(t, scanner, path, "", text)...)), "\n")
		expect(t, lines, added(t, scanner, ".pre-push-allowlist", "", lines), "")
		return newScanner(t, scan.Options{Allowlist: []byte(lines)})
	}
	scanner := allowing("my secret.env", githubToken(1))
	expect(t, "same file", added(t, scanner, "my secret.env", "", githubToken(1)+"\n"+githubToken(2)), "github-pat:1+ github-pat:2")
	expect(t, "same name", added(t, scanner, "sub/my secret.env", "", githubToken(1)), "github-pat:1")
	if !scanner.AllowsName("my secret.env") || scanner.AllowsName("sub/my secret.env") {
		t.Error("the name must be allowed at the top only")
	}

	scanner = allowing("a.zip", zipped(t, ".env", "a"))
	expect(t, "members", added(t, scanner, "a.zip", "", zipped(t, ".env", "a", "id_rsa", "b")), "secret-name:0+ secret-name:0")

	many := ""
	for seed := range uint64(21) {
		many += githubToken(seed) + "\n"
	}
	expect(t, "test data", added(t, allowing("a", many), "a", "", githubToken(99)), "github-pat:1+")
}

func TestWithLines(t *testing.T) {
	for before, want := range map[string]string{
		"":       "a\nb\n",
		"# note": "# note\na\nb\n",
		"b\r\n":  "b\r\na\r\n",
		" a\nb":  " a\nb",
		utf16(t, unicode.LittleEndian, unicode.UseBOM, "b\n"): "b\na\n",
	} {
		if got := string(scan.WithLines([]byte(before), []string{"a", "b"})); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

func TestBrokenSettingsNameTheCause(t *testing.T) {
	for _, c := range []struct{ allowlist, gitleaks, want string }{
		{allowlist: "# a\npath:[a", want: `.pre-push-allowlist: line 2: "[a" is not a valid glob`},
		{allowlist: "rule:github-pat", want: ".pre-push-allowlist: line 1: the glob is missing"},
		{gitleaks: "a = 1\n[[rules", want: ".gitleaks.toml: line 2: "},
		{gitleaks: "[[rules]]\nid = 'a'\nregex = '(b'", want: `.gitleaks.toml: line 3: rule "a": error parsing regexp`},
		{gitleaks: "[[rules]]\nid = 'a'", want: "neither regex nor path"},
		{gitleaks: "[[rules]]\nregex = 'a'", want: "rule 1 has no id"},
		{gitleaks: "[[rules]]\nid = 'a'\nregex = 'a'\nsecretGroup = 1", want: "secretGroup"},
		{gitleaks: "[allowlist]\npaths = ['*.md']", want: "line 2: allowlist: error parsing regexp"},
		{gitleaks: "[allowlist]\ncondition = 'both'", want: `condition is "both"`},
		{gitleaks: "[extend]\npath = 'base.toml'", want: `extend.path: cannot read "base.toml"`},
		{gitleaks: "[extend]\npath = '../base.toml'", want: "name a file in the repository"},
		{gitleaks: "[[rules]]\nid = 'a'\nregex = 'a'\n[[rules.required]]\nid = 'b'", want: `requires the rule "b"`},
	} {
		_, err := scan.New(scan.Options{Allowlist: []byte(c.allowlist), Gitleaks: []byte(c.gitleaks), ReadFile: fstest.MapFS{}.ReadFile})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

// FuzzAllowLine checks that a finding's own line allows it, whatever its path.
func FuzzAllowLine(f *testing.F) {
	for _, path := range []string{"", "a b/c ", " a", "[id]/{a,b}*?.env", `a\b`, "a\nb\t", "\xff.pem", "É/#a", "****", "a/" + githubToken(2) + ".key"} {
		f.Add(path)
	}
	find := func(t *testing.T, allowlist, path string) []scan.Finding {
		scanner := newScanner(t, scan.Options{Allowlist: []byte(allowlist), Digests: true})
		return append(scanner.Name(scan.Source{Path: path}), added(t, scanner, path, "", githubToken(1))...)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if framed := "/" + path + "/"; path != "" && (strings.Contains(framed, "//") || strings.Contains(framed, "/./")) {
			t.Skip("git has no such path")
		}
		allowlist := ""
		for _, finding := range find(t, "", path) {
			allowlist += finding.AllowLine() + "\n"
		}
		for _, allowlist := range []string{allowlist, strings.Join(scan.NarrowestLines(find(t, "", path)), "\n")} {
			for _, finding := range find(t, allowlist, path) {
				if !finding.Allowed {
					t.Errorf("%q does not allow %+v", allowlist, finding)
				}
			}
		}
	})
}

// FuzzAllowlist checks that nothing but its value or its rule allows a secret.
func FuzzAllowlist(f *testing.F) {
	for _, seed := range []string{"path:**", "rule:a {b,c}", "- `` `ghp_`", ".", "/", "*", "\xff\xfe-\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		scanner, err := scan.New(scan.Options{Allowlist: []byte(text)})
		if err != nil {
			if !strings.HasPrefix(err.Error(), ".pre-push-allowlist: line ") {
				t.Errorf("the error names no line: %v", err)
			}
			return
		}
		if !strings.Contains(strings.ToLower(text), "github-pat") && !strings.Contains(text, githubToken(1)) {
			expect(t, text, added(t, scanner, "a", "", githubToken(1)), "github-pat:1")
		}
	})
}
