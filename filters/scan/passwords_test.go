package scan_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
)

const punctuation = "!#$%&*+-.:=?@^_~()[]{},;<>|/"

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func hasSecret(findings []scan.Finding) bool {
	return slices.ContainsFunc(findings, func(f scan.Finding) bool { return f.Category == scan.Secret })
}

func TestPasswordsAreFoundWhereverTheyAreSet(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	marked := madeUp(1, 7, alnum) + "#" + madeUp(1, 8, alnum) + "%" + madeUp(1, 5, alnum) + "!"
	for _, form := range []string{
		`DB_PASSWORD = "%s"`, `db_pass: str = '%s'`, `var pwd string = "%s"`, "apiKey := `%s`", `{"client_secret": "%s"}`, `'passphrase' => '%s',`,
		`os.environ["API_KEY"] = "%s"`, `process.env['PGPASSWORD'] = '%s';`, `define('DB_PASSWORD', '%s');`, `os.getenv("DB_PASSWORD", "%s")`,
		`connect(user="app", password="%s")`, `db.setPassword("%s");`, `token = os.getenv("TOKEN") or "%s"`, `const p = process.env.DB_PASS || "%s";`,
		"SECRET_KEY_BASE=%s", "export DB_PASSWORD_PROD=%s # live", "  password: %s\r", "spring.datasource.password = %s", "ENV DB_PASSWORD %s", "requirepass %s",
		"- name: DB_PASSWORD\n  value: %s", `<add key="Password" value="%s"/>`, "<password>%s</password>", "mysql --password %s shop", "PGPASSWORD=%s psql",
		`"Server=db;User Id=app;Password=%s;Encrypt=true"`, "host=db password=%s dbname=shop", `"jdbc:mysql://db/shop?password=%s&ssl=true"`,
		"CREATE USER app WITH PASSWORD '%s';", "CREATE USER app IDENTIFIED BY '%s';", `"app:%s@tcp(db:3306)/shop"`, "jdbc:oracle:thin:app/%s@db:1521",
		`ENV['DB_SECRET'] ||= '%s'`, "PASSWORD ?= %s", `pw <- "%s"`, "PASSWORD = (\n    \"%s\"\n)", `psk = """%s"""`, "password: >-\n  %s", "password: ${DB_PASS:-%s}",
		"The password is `%s`.", "- **Password:** %s", "machine shop.io login app password %s", "mysql -u app -p'%s' shop", "sshpass -p %s ssh shop.io",
		`smtp.login(user, "%s")`, `get(url, auth=("app", "%s"))`, `ConvertTo-SecureString "%s" -AsPlainText`,
		"postgres://app:%s¦@db.shop.io/shop", "postgres://app:x/%s¦@db.shop.io/shop",
	} {
		for _, password := range []string{marked, madeUp(2, 20, alnum)} {
			text := fmt.Sprintf(unbreak(form), password)
			if findings := added(t, scanner, "a.txt", "", text+"\n"); len(findings) != 1 || !hasSecret(findings) {
				t.Errorf("%s: found %q", text, brief(findings))
			}
			if redacted := scan.Redact(text); strings.Contains(redacted, password[:6]) || strings.Contains(redacted, password[len(password)-6:]) {
				t.Errorf("it is shown: %s", redacted)
			}
		}
	}
}

func TestHeadersAndKeys(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	for text, want := range map[string]string{
		`headers = {"Authorization": "Bearer ` + madeUp(1, 32, alnum) + `"}`: "bearer-token:1",
		"authorization: token " + madeUp(1, 40, hex):                         "bearer-token:1",
		"Authorization: Basic " + base64Of("app:"+madeUp(1, 16, alnum)):      "basic-auth:1",
		"Authorization: Basic " + base64Of("user:password"):                  "",
		"OpenAI(sk-" + madeUp(1, 32, hex) + ")":                              "sk-api-key:1",
		"use sk-" + madeUp(1, 48, alnum):                                     "sk-api-key:1",
		unbreak(`DB_PASS¦WORD = "Winter2026!Rain"`):                          "generic-api-key:1",
		"Private-Lines: 1\n" + madeUp(1, 48, alnum) + "\nPrivate-MAC: a":     "private-key:2",
		"task-" + madeUp(1, 32, hex):                                         "",
		"hvs." + madeUp(1, 24, alnum):                                        "vault-service-token:1",
	} {
		expect(t, text, added(t, scanner, "a.txt", "", text), want)
	}
}

// The test for words must let nearly every generated password through to the rules.
func TestRandomPasswordsAreRarelyMissed(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	const tries = 500
	for _, c := range []struct {
		alphabet           string
		length, mostMissed int
	}{
		{alnum, 12, 15}, {alnum, 24, 1}, {hex, 32, 1}, {hex + "ghijklmnopqrstuvwxyz", 20, 3}, {alnum[36:], 20, 15},
		{alnum + "!@#$%^&*", 12, 15}, {alnum + "!@#$%^&*", 20, 2}, {alnum + punctuation, 16, 35}, {alnum + punctuation, 24, 10},
	} {
		for _, form := range []string{`DB_PASSWORD = "%s"`, "DB_PASSWORD=%s"} {
			missed := 0
			for seed := range uint64(tries) {
				if !hasSecret(added(t, scanner, "a.txt", "", fmt.Sprintf(form, madeUp(seed, c.length, c.alphabet)))) {
					missed++
				}
			}
			t.Logf("%s, %d of %d characters: missed %d of %d", form, c.length, len(c.alphabet), missed, tries)
			if missed > c.mostMissed {
				t.Errorf("that is more than %d", c.mostMissed)
			}
		}
	}
}

func TestWordsCodeAndPlaceholdersAreNoPasswords(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	for _, text := range []string{
		`"key": "ctrl+shift+pagedown"`, `"key": "ctrl+shift+numpad0"`, `key = "America/Argentina/Ushuaia"`, `key: "Pacific/Kiritimati"`,
		"key := testEd25519PrivateKey;", `TOKEN = "ECDHE_RSA_AES128_GCM_SHA256"`, `cache_key = "v2-thumbnails-2026"`,
		`password = "Password123!"`, `password = "Str0ngP@ss!"`, `password = "Admin@2026"`, `password = "p@ssw0rd!x9"`, `secret: "abc123def456"`, `token = "0123456789abcdef"`, "MAIL_KEY=your-key-here",
		`curl -H "Authorization: Bearer YOUR_ACCESS_TOKEN" shop.io`, "Bearer authentication_scheme_v2", `api_key = "sk_live_your_private_value"`,
		unbreak("-----BEGIN PRI¦VATE KEY-----\n" + strings.Repeat("PasteYourPrivateKeyHere\n", 4) + "-----END PRIVATE KEY-----"),
		"\tpw pkgbits.PkgEncoder", "password = getpwnam(u2)[1]", "  password: cfg.db.pw,", "f({password:e,x:t.q||n9(r)})", "a.token=n.xq(r,t),b=zq", `password: "${DB_PW_X9}"`,
		`password: "{{ vault_db_pw }}"`, `"password": "Пароль пользователя"`, `password = "^(?=.*[a-z])(?=.*\d).{8,}$"`, "postgres://app:shopdb@db/shop", "mysql://root:mysql@127.0.0.1", "SET_TOKEN = -0x3f879678",
		"![](https://shop.io/badge.svg?token=" + madeUp(1, 10, alnum) + ")", `token = r"[-!#$%&*+.^_|~0-9a-zA-Z]+"`, `OAUTH_CLIENT_ID = "` + madeUp(1, 24, alnum) + `"`,
		"eyJ" + madeUp(1, 30, alnum) + "." + base64Of(`{"sub":"1234567890","name":"A"}  `) + "." + madeUp(1, 43, alnum), "PWD=/srv/x9q/zk2",
		`password = "$2b$12$` + madeUp(1, 53, alnum) + `"`, `key_sha256 = "` + madeUp(1, 64, hex) + `"`, `"bypass": "` + madeUp(1, 20, alnum) + `"`,
	} {
		expect(t, text, added(t, scanner, "a.txt", "", text+"\n"), "")
	}
}

func TestEveryEntryOfAKubernetesSecretCounts(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	value := madeUp(1, 16, alnum)
	labels := "metadata:\n  labels:\n" + strings.Repeat("    app.kubernetes.io/part-of: shop\n", 9)
	for _, c := range []struct{ start, entry, want string }{
		{"kind: Secret\n" + labels + "data:\n  user: YWRtaW4=\n", "  db: " + base64Of(value) + "\n", "kubernetes-secret-yaml:15"},
		{"kind: Secret\nstringData:\n  user: admin\n", `  db: "` + value + "\"\n", "kubernetes-secret-yaml:4"},
		{"{\n \"kind\": \"Secret\",\n \"data\": {\n", `  "db": "` + base64Of(value) + "\"\n", "kubernetes-secret-yaml:4"},
		{"kind: Secret\nstringData:\n", "  db: change-me-please\n", ""},
		{"kind: Secret\n---\nkind: ConfigMap\ndata:\n", "  db: " + value + "\n", ""},
	} {
		expect(t, c.start, added(t, scanner, "deploy.yaml", c.start, c.start+c.entry), c.want)
	}
}
