package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
)

func tokensByRule() map[string]string {
	some := func(length int) string { return madeUp(1, length, alnum) }
	return map[string]string{
		"github-pat":               githubToken(1),
		"github-fine-grained-pat":  "github_pat_" + some(22) + "_" + some(59),
		"gitlab-pat":               "glpat-" + some(20),
		"aws-access-token":         "AKIA" + madeUp(1, 16, upper+"234567"),
		"slack-bot-token":          "xoxb-" + madeUp(1, 12, digits) + "-" + madeUp(1, 13, digits) + "-" + some(24),
		"stripe-access-token":      "sk_live_" + some(32),
		"gcp-api-key":              "AIza" + some(35),
		"openai-api-key":           "sk-proj-" + some(74) + "T3BlbkFJ" + some(74),
		"anthropic-api-key":        "sk-ant-api03-" + some(93) + "AA",
		"anthropic-oauth-token":    "sk-ant-oat01-" + some(95),
		"huggingface-access-token": "hf_" + madeUp(1, 34, alnum[10:]),
		"npm-access-token":         "npm_" + some(36),
		"openrouter-api-key":       "sk-or-v1-" + madeUp(1, 64, hex),
		"groq-api-key":             "gsk_" + some(52),
		"xai-api-key":              "xai-" + some(80),
		"nvidia-api-key":           "nvapi-" + some(64),
		"replicate-api-token":      "r8_" + some(37),
		"telegram-bot-token":       madeUp(1, 10, digits) + ":AA" + some(33),
		"discord-bot-token":        "MT" + some(24) + "." + some(6) + "." + some(38),
		"jwt":                      "eyJ" + some(30) + ".eyJ" + some(40) + "." + some(43),
	}
}

func TestTokensAreFoundOnceInAnySurroundings(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	for rule, token := range tokensByRule() {
		for _, form := range []string{
			"%s", "use %s here", "It is %s.", "(%s)", "[%s]", "`%s`", "<b>%s</b>", "a,%s,b", "**%s**", "API_KEY=%s",
			`{"token":"%s"}`, `"one\n%s\ntwo"`, "https://shop.io/?key=%s&a=1", "https://ci:%s@shop.io/a.git", "a%%3D%s",
			"\x00%s\x00", `curl -H "Authorization: Bearer %s" shop.io`,
		} {
			text := fmt.Sprintf(form, token)
			findings := added(t, scanner, "a.md", "", "# notes\n"+text)
			expect(t, form, findings, rule+":2")
			if shown := fmt.Sprint(findings) + scan.Redact(text); strings.Contains(shown, token[4:12]) || strings.Contains(shown, token[len(token)-8:]) {
				t.Errorf("%s in %s is shown: %s", rule, form, shown)
			}
		}
	}
}

func TestLines(t *testing.T) {
	scanner := newScanner(t, scan.Options{Username: unbreak("qz¦ed")})
	password := madeUp(1, 20, alnum)
	for rule, samples := range map[string][]string{
		"url-password": {
			"postgres://app:" + password + "@db.shop.io:5432/shop", "redis://:" + password + "@localhost",
			"amqp:/¦/app:hunter22¦@mq.shop.io", "https:/¦/app:w@ffle-7¦@shop.io", `"https:\/\/app:` + password + `@shop.io"`,
			"mysql://app:" + password + "@db.example.com",
		},
		"generic-api-key": {`db_password = "` + password + `"`},
		"private-key":     {privateKey(1), strings.ReplaceAll(privateKey(1), "\n", "\" +\n\""), privateKey(1)[:400], strings.ReplaceAll(privateKey(1), "\n", `\n`)},
		"home-path": {
			"see /ho¦me/jdoe/projects/x", "HOME=/ho¦me/jdoe", "file:///Us¦ers/jdoe/a", `C:\Us¦ers\jdoe\a`, `"C:\\Us¦ers\\jdoe"`,
			"/ho¦me/qz¦ed/a", "PATH=/bin:/ho¦me/jdoe/bin",
		},
		"username":        {"ask qz¦ed.", "qz¦ed_notes"},
		"private-address": {"host = 10¦.12.4.77", "http://192¦.168.1.20:80/", "ssh me@172¦.31.0.9", "at 10¦.0.0.5.", "10¦.4.0.0/16"},
		"internal-url": {
			"https://wiki.co¦rp.acme.io/page", "see wiki.co¦rp.acme.io.", "https://api-sta¦ging.acme.io", "https://sta¦ging.acme.io",
			"http://db.inte¦rnal:5432", "http://nas.lo¦cal", `host = "db.inte¦rnal"`, "vault.prod.inte¦rnal", "https://inte¦rnal.acme.io",
		},
		"email": {"write to jane.doe¦@gmail.com.", "<j+x¦@acme.co.uk>", "mailto:jdoe¦@acme.io"},
		"phone": {
			"call +1 (415) 86¦7-5309", "(415) 86¦7-5309", "call 415-86¦7-5309.", "+1-415-86¦7-5309", "+44 20 7¦946 1958", "+141586¦75309",
			"+33 6 1¦9 34 56 78", "phone: 415.86¦7.5309", "tel: +49171¦9234568", "phone: 415-86¦7-5309", "+1 415 86¦7 5309", "1-415-86¦7-5309",
		},
	} {
		for _, sample := range samples {
			expect(t, sample, added(t, scanner, "a.md", "", unbreak(sample)), rule+":1")
		}
	}
}

func TestLookalikesAreNotFindings(t *testing.T) {
	scanner := newScanner(t, scan.Options{Username: "root"})
	for _, sample := range []string{
		`token = "${GITHUB_TOKEN}"`, `api_key = os.environ["OPENAI_API_KEY"]`, "ghp_" + strings.Repeat("x", 36), "gsk_" + strings.Repeat("x", 52),
		"postgres://user:password@localhost/db", "postgres://app:${DB_PASSWORD}@db.shop.io", "https://%s:%s@%s", "postgres://postgres:postgres@db",
		"https://ci:YOUR_TOKEN@shop.io", "https://ci:****@shop.io", "http://shop.io:8080/@scope/a", "https://a:{password}@shop.io",
		"admin@example.com", "noreply@github.com", "git@github.com:shop/shop.git", "1+a@users.noreply.github.com", "logo@2x.png", "lodash@4.17.21",
		"/home/user/project", "/home/$USER/a", "/Users/<name>/a", "/Users/Shared/a", "/Users/XXXXX/a", "https://shop.io/home/about/", "./home/view/a", "root",
		"http://127.0.0.1:8080", "http://localhost:3000", "8.8.8.8", "172.32.0.1", "10.0.0.0/8", "10.0.0.256", "110.1.2.3", "1.3.10.1.2.3",
		"version 10.2.1", "version 10.2.1.4", `"v8": "10.1.124.8"`, "curand==10.3.0.86", "2026-03-28 04:57:52 +0100", "commit " + madeUp(1, 40, hex),
		"this.internal.state", "import com.shop.internal.io", "config.staging", "http://host.docker.internal", "https://staging.example.com",
		"settings.local.json", "https://shop.io/internal/a", "a.b.internal()", "golang.org/x/tools/internal",
		"+1 (415) 555-0132", "123-456-7890", "x = +1.4158675309", "n+14158675309", "550e8400-e29b-41d4-a716-446655440000",
		"s." + madeUp(1, 24, alnum) + "(a)",
	} {
		expect(t, sample, added(t, scanner, "a.md", "", sample), "")
	}
}

func TestOnlyGuessesAreSkippedInNoisyFiles(t *testing.T) {
	text := githubToken(1) + "\nsecret = " + madeUp(1, 20, alnum)
	for _, path := range []string{"logo.svg", "package-lock.json", "node_modules/a/b.js"} {
		expect(t, path, added(t, newScanner(t, scan.Options{}), path, "", text), "github-pat:1")
	}
}

func TestFindingDescribesItself(t *testing.T) {
	findings, err := newScanner(t, scan.Options{}).Added(scan.Source{Path: "config.py", Commit: "abc"}, nil, strings.NewReader(githubToken(1)))
	want := scan.Finding{Category: scan.Secret, Rule: "github-pat", Path: "config.py", Line: 1, Commit: "abc", Summary: "a GitHub token", Redacted: "ghp_****"}
	if err != nil || len(findings) != 1 || findings[0] != want {
		t.Fatalf("got %+v, %v", findings, err)
	}
	if got := want.AllowLine(); got != "rule:github-pat config.py" {
		t.Errorf("AllowLine() = %q", got)
	}
}

func TestName(t *testing.T) {
	scanner := newScanner(t, scan.Options{
		Allowlist: []byte("path:.env.test"),
		Gitleaks:  []byte("[[rules]]\nid = 'dump'\npath = '\\.dump$'"),
	})
	for path, want := range map[string]string{
		"a.go": "", "": "", "x/.env": "secret-name:0", "a.p12": "secret-name:0", "x/.env.test": "secret-name:0+",
		"db.dump": "dump:0", "x/" + githubToken(1) + ".txt": "github-pat:0",
	} {
		findings := scanner.Name(scan.Source{Path: path})
		expect(t, path, findings, want)
		if got := scanner.AllowsName(path); got != strings.HasSuffix(want, "+") {
			t.Errorf("AllowsName(%q) = %v", path, got)
		}
		if strings.Contains(fmt.Sprint(findings), githubToken(1)) {
			t.Errorf("the value is kept in %v", findings)
		}
	}
}

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "",
		"fatal: no such ref":                "fatal: no such ref",
		"bad " + githubToken(1) + ", sorry": "bad ****, sorry",
		"at 'https://opaque@shop.io/a.git'": "at 'https://****@shop.io/a.git'",
		"https:/¦/opaque:x-oauth-basic¦@shop.io": "https://****@shop.io",
		"https:/¦/me:a@b/¦ and more":             "https://****@b/ and more",
		"https:/¦/me:a/b@shop.io/a":              "https://****@shop.io/a",
		"ssh://git@shop.io/a":                    "ssh://git@shop.io/a",
		"https://shop.io:8080/@scope/a":          "https://shop.io:8080/@scope/a",
		privateKey(1):                            "****\n",
		githubToken(1) + " # gitleaks:allow":     "**** # gitleaks:allow",
	} {
		if got := scan.Redact(unbreak(text)); got != want {
			t.Errorf("Redact(%q) = %q, want %q", text, got, want)
		}
	}
}
