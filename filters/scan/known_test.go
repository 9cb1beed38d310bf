package scan_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
)

const phrase = "pear-ladder-cello"

func envFile(content string) func() []scan.EnvFile {
	return func() []scan.EnvFile { return []scan.EnvFile{{Path: "api/.env", Content: []byte(unbreak(content))}} }
}

func knowing(t *testing.T, env string) *scan.Scanner {
	return newScanner(t, scan.Options{EnvFiles: envFile(env), IsOld: func(_ scan.Source, value string) bool { return value == "in-the-repository" }})
}

func TestKnownValuesAreFoundHoweverTheyAreKept(t *testing.T) {
	random := madeUp(1, 20, alnum)
	for env, value := range map[string]string{
		"DB_PASSWORD=" + phrase:                                  phrase,
		"\ufeffexport db_pass = '" + phrase + "' # live\r\n":     phrase,
		"A=1\r\nJWT_SECRET=" + phrase + " # live\r\n":            phrase,
		"# OLD_TOKEN=" + phrase:                                  phrase,
		"PASSWORD_OF_ADMIN=" + phrase:                            phrase,
		`WIFI_PASSWORD="four words with spaces"`:                 "four words with spaces",
		"PASSWORD=pearladdercellomoon":                           "pearladdercellomoon",
		"PASSWORD=грушалестница":                                 "грушалестница",
		`PASSWORD="pear\"ladder"`:                                `pear"ladder`,
		"PASSWORD=my-secret-garden-gate":                         "my-secret-garden-gate",
		"declare -x DBPASS=" + phrase + ";":                      phrase,
		"PASSWORD=${PASSWORD:-" + phrase + "}":                   phrase,
		"PASSWORD=" + phrase + "#live":                           phrase,
		"BASIC_AUTH=ann:" + phrase:                               phrase,
		"DSN=app:" + phrase + "@tcp(db)/shop":                    phrase,
		"SIGNING_SECRET_V2=" + phrase:                            phrase,
		"HASH_SALT=" + phrase:                                    phrase,
		"APP_KEY=base64:" + random:                               random,
		"API_KEYS=old," + random:                                 random,
		"HEADER=Bearer " + random:                                random,
		"REPO=https://" + random + "@shop.io/a":                  random,
		"STRIPE_KEY=" + random:                                   random,
		"CHAT_WEBHOOK_URL=https://shop.io/in/" + random:          random,
		"URL=redis:¦//:pear%40ladder@cache.shop.io":              "pear@ladder",
		"DB=Server=db;Password=" + phrase + ";Encrypt=true":      phrase,
		"SIGNING_KEY=\"-----BEGIN\n" + random + "\n-----END\"\n": random,
	} {
		for _, written := range []string{value, url.QueryEscape(value), base64Of(value), base64Of("a longer text, with " + value)} {
			expect(t, env+" as "+written, added(t, knowing(t, env), "notes.md", "", "a\nsee "+written+".\n"), "known-value:2")
		}
		if shown := scan.KnownIn(envFile(env)()).Redact("see " + value + "."); shown != "see ****." {
			t.Errorf("%s is shown: %s", env, shown)
		}
	}
}

func TestAKnownValueIsFoundWhenEscaped(t *testing.T) {
	for value, written := range map[string]string{
		`pear"s&ladder`: "pear&quot;s&amp;ladder", `plum"sladder`: `plum""sladder`, "plum-tree-9": base64Of("a:plum-tree-9"),
		"pear ladder/7": "pear%20ladder%2F7", "pear$ladder": "pear$$ladder", "plum$ladder": `plum\$ladder`, "pear'sladder": "pear''sladder", "größe-leiter": `gr\u00f6\u00dfe-leiter`,
	} {
		expect(t, written, added(t, knowing(t, "PASSWORD="+value), "a.txt", "", written), "known-value:1")
	}
}

func TestPlainValuesAreNotKnown(t *testing.T) {
	for _, env := range []string{
		"NAME=" + phrase, "PASSWORD=pear-12", "PASSWORD=pearladder", "PASSWORD=in-the-repository", "API_KEY=your-api-key-here", "SECRET=change-me-before-launch",
		"SECRET=super-secret-key", "PASSWORD=Password123!", "TOKEN=<paste it>", "TOKEN=${OTHER_TOKEN}", "TOKEN=sk-xxxxxxxxxx", "SORT_KEY=created_at",
		"TOKEN_URL=https://shop.io/oauth/token", "PRIVATE_KEY=./keys/signing", "PASSWORD_FILE=secrets/db-login", "DB_USER=shop_app\nDB_PASSWORD=shop_app",
		"PASSWORD_RESET_TIMEOUT=86400001", "JWT_PRIVATE_KEY=config/jwt/private.pem", "MAX_TOKEN=10000000",
		"CAPTCHA_SITE_KEY=" + madeUp(1, 20, alnum), "PAY_API_KEY=pk_live_" + madeUp(1, 20, alnum),
	} {
		expect(t, env, added(t, knowing(t, env), "notes.md", "", env[strings.LastIndex(env, "=")+1:]), "")
	}
}

func TestAKnownValueIsNoFindingInItsOwnFileAndIsNeverShown(t *testing.T) {
	scanner := knowing(t, "DB_PASSWORD="+phrase)
	expect(t, "its file", added(t, scanner, "api/.env", "", phrase), "")
	found := added(t, scanner, phrase+".zip", "", zipped(t, "a", phrase))
	want := scan.Finding{Category: scan.Secret, Rule: "known-value", Path: "****.zip", Member: "a", Line: 1, Summary: "the value of DB_PASSWORD in api/.env", Redacted: "****"}
	if len(found) != 1 || found[0] != want {
		t.Errorf("found %+v", found)
	}
}
