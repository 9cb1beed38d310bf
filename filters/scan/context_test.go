package scan_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
)

// expectInEach checks that each form gives one finding with the value in it, which is then never shown.
func expectInEach(t *testing.T, path, value string, forms ...string) {
	t.Helper()
	scanner := newScanner(t, scan.Options{})
	for _, form := range forms {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			text := strings.NewReplacer("§", value, "\n", lineEnd).Replace(form + "\n")
			if findings := added(t, scanner, path, "", text); len(findings) != 1 || !hasSecret(findings) {
				t.Errorf("%q: found %q", text, brief(findings))
			}
			if redacted := scan.Redact(text); path != "a.csv" && strings.Contains(redacted, value[2:9]) {
				t.Errorf("it is shown: %q", redacted)
			}
		}
	}
}

func expectInNone(t *testing.T, path, value string, forms ...string) {
	t.Helper()
	scanner := newScanner(t, scan.Options{})
	for _, form := range forms {
		text := strings.ReplaceAll(form, "§", value) + "\n"
		expect(t, text, added(t, scanner, path, "", text), "")
	}
}

func chosenPassword() string { return "Heron" + "Valley" + "58" }

func TestANameAndItsValueMayBeApart(t *testing.T) {
	for _, value := range []string{madeUp(1, 20, alnum), madeUp(2, 9, alnum) + "#!" + madeUp(3, 6, alnum), chosenPassword()} {
		expectInEach(t, "a.conf", value,
			"variable \"db_password\" {\n  description = \"For ${var.name}\"\n\n  validation {\n    condition = true\n  }\n  default = \"§\"\n}",
			`variable "db_password" { default = "§" }`,
			"  name  = \"/shop/db_password\"\n  type  = \"SecureString\"\n  value = \"§\"",
			"DBPassword:\n  Type: String\n  NoEcho: true\n  Default: §",
			"- value: §\n  name: DB_PASSWORD",
			"{\n  \"key\": \"password\",\n  \"type\": \"text\",\n  \"value\": \"§\"\n}",
			`[{"name":"a","value":"b"},{"value":"§","name":"DB_PASSWORD"}]`,
			"\"adminPassword\": {\n  \"type\": \"securestring\",\n  \"defaultValue\": \"§\"\n}",
			"{\n  \"ParameterKey\": \"DbPassword\",\n  \"ParameterValue\": \"§\"\n}",
			"<key>Password</key>\n<string>§</string>",
			"<setting name=\"Password\" serializeAs=\"String\">\n  <value>§</value>\n</setting>",
			"  <name>db.password</name>\n  <value>§</value>",
			"<password>\n  §\n</password>",
			"[db.password]\nvalue = \"§\"",
			"\"args\": [\n  \"--password\",\n  \"§\"\n]",
			"args:\n  - --db-password\n  - §",
			"run --password \\\n  § \\\n  shop",
			"password:\n  §",
			"password: # live\n  §",
			"password:\n  # live\n  §",
			"password: &db §",
			"passwords:\n  - §",
			"password = <<EOT\n§\nEOT",
			"- name: DB_PASSWORD\n  value: >-\n    §",
			"ENV DB_PASSWORD \\\n  §",
			`<string name="password" translatable="false">§</string>`,
			"The password has been changed to §.",
			"Wifi password (guests): §",
			"const password =\n  '§';",
			"add_argument(\n    \"--password\",\n    default=\"§\",\n)",
			"Password:\n\n```\n§\n```",
			"| password | § |",
			`<string name="db_password">§</string>`,
			"<password><![CDATA[§]]></password>",
			"db.password=\\\n  §",
			"variable \"password\" {\n  description = <<EOT\nfor the shop\nEOT\n  default = \"§\"\n}",
		)
	}
}

func TestAnotherEntrysValueIsNotTheNames(t *testing.T) {
	expectInNone(t, "a.conf", madeUp(1, 20, alnum),
		"variable \"db_password\" {\n  type = string\n}\nvariable \"image\" {\n  default = \"§\"\n}",
		"- name: DB_PASSWORD\n  valueFrom: x\n- name: BUILD\n  value: §",
		"- name: BUILD\n  value: §\n- name: DB_PASSWORD",
		"password:\n  required: true\nbuild:\n  default: §",
		`[{"name":"password"},{"value":"§"}]`,
		"<add key=\"Password\" />\n<other value=\"§\" />",
		"<password>a</password>\n<string>§</string>",
		"password:\n  §:\n    a: b",
	)
}

func TestAnEditBesideAnOldValueAddsNoSecret(t *testing.T) {
	block := "variable \"password\" {\n  type = %s\n  default = \"" + madeUp(1, 20, alnum) + "\"\n}\n"
	expect(t, "edit", added(t, newScanner(t, scan.Options{}), "a.tf", fmt.Sprintf(block, "any"), fmt.Sprintf(block, "string")), "")
}

func TestPasswordsInArgumentsAndTables(t *testing.T) {
	expectInEach(t, "a.md", madeUp(1, 20, alnum), "docker login -u a -p § shop.io", `sqlcmd -U sa -P "§"`, `getConnection(url, "a", "§")`,
		"The API key is §", "| user | password |\n|---|---|\n| a | `§` |")
	expectInNone(t, "a.md", "AES256-encrypted", "The password is §.")
}

func TestAddressesAndChecksumsAreNoSecrets(t *testing.T) {
	expectInNone(t, "Podfile.lock", madeUp(1, 40, hex), "  AppAuth: §", `token = "0x§"`, `"cacheKey": "§"`, `"next_page_token": "§"`)
	expectInNone(t, "Dockerfile", strings.ToUpper(madeUp(1, 40, hex)), "ENV GPG_KEY=§")
}

func TestAColumnOfPhoneNumbersIsAnExport(t *testing.T) {
	var rows string
	for n := range uint64(20) {
		rows += "a,079" + madeUp(n, 8, digits) + "\n"
	}
	scanner := newScanner(t, scan.Options{})
	for heading, want := range map[string]bool{"name,Phone\n": true, "phone_type,cell\n": true, "name,order\n": false} {
		if got := brief(added(t, scanner, "a.csv", "", heading+rows)); strings.Contains(got, scan.RulePersonalData) != want {
			t.Errorf("%q: found %q", heading, got)
		}
	}
}

func TestPasswordsOfWords(t *testing.T) {
	expectInEach(t, "a.py", chosenPassword(), `password = "§"`, `getenv("DB_PASSWORD", "§")`, `{"pwd": "§"}`, `"Server=db;Password=§;Encrypt=true"`)
	expectInEach(t, "a.yml", chosenPassword(), "db_password: §", "DB_PASS=§")
	expectInNone(t, "a.py", chosenPassword(), "password = §", `fields = ["password", "§"]`, `token = "§"`)
	for _, value := range []string{"Base64Encoded", "Welcome123", "NewPassword1", "heronvalley58", "HeronValley", "Argon2Hasher"} {
		expectInNone(t, "a.py", value, `password = "§"`)
	}
}

func TestSavedLoginsAndSignedAddresses(t *testing.T) {
	expectInEach(t, "a.txt", madeUp(1, 32, alnum),
		"{\n \"name\": \"sid\",\n \"value\": \"§\",\n \"domain\": \"shop.io\",\n \"path\": \"/\"\n}",
		`[{'domain': '.shop.io', 'httpOnly': True, 'name': 'li_at', 'value': 's%3A§'}]`,
		`"localStorage": [{"name": "sb-auth", "value": "§"}]`,
		"#HttpOnly_.shop.io\tTRUE\t/\tTRUE\t0\tsid\t§",
		`Set-Cookie3: sid="§"; path="/"`,
		"Cookie: theme=dark; sid=§; a=b",
		"Set-Cookie:\n- sid=§; Path=/",
		`{"name": "Cookie", "value": "sid=§"}`,
		"curl -b 'sid=§' shop.io",
		`cookies = {"theme": "dark", "sid": "§"}`,
		"https://shop.blob.core.windows.net/a?sv=2024&sig=§%3D",
		"https://shop.s3.amazonaws.com/a?X-Amz-Expires=60&amp;X-Amz-Signature=§",
		`"https://cdn.shop.io/a?Expires=1\u0026Signature=§"`,
		"cache.shop.io:6380,password=§=,ssl=True", "Uid=app;Pwd={§};Encrypt=yes", "redis-cli -h shop.io -a § ping",
		`[{"name": "a", "value": "§", "httpOnly": true}]`, "user ann, pwd: §",
		"The wifi password is §.", "Wifi password: §, as before", "the password for the router is **§**",
	)
	expectInEach(t, "a.csv", madeUp(1, 14, alnum), "name,url,username,password\n\"a, b\",https://shop.io,ann,§")
	expectInNone(t, "a.txt", madeUp(1, 32, alnum),
		`{"name": "www", "value": "§", "domain": "shop.io", "ttl": 60}`, "Cookie: _ga=§; csrf=§", "sig=§", "ok PASS: §", `"cookie": ["cookie@1", "", {}, "sha512-§"]`,
		"https://books.google.com/books?id=a&sig=§", "The password is required. Password: Web3Auth checks it",
	)
}

func TestPublicKeysAndCiphertextAreNoSecrets(t *testing.T) {
	jwt := func(role string) string {
		part := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
		return part(`{"alg":"HS256","typ":"JWT"}`) + "." + part(`{"iss":"supabase","role":"`+role+`"}`) + "." + madeUp(1, 43, alnum)
	}
	long := madeUp(1, 700, alnum+"+/")
	expectInNone(t, "a.yaml", madeUp(1, 35, alnum),
		"apiKey: 'pk_live_§'", "PUBLISHABLE_KEY=§", "RECAPTCHA_SITE_KEY=6L§", `<div data-sitekey="§">`, "token: phc_§", "key: "+jwt("anon"),
		"apiKey: \"AIza§\",\n  authDomain: \"shop.firebaseapp.com\"",
		"Options(messagingSenderId: '1', apiKey: 'AIza§')", "password: AQICAH§", "key: rzp_live_§",
		"kind: Secret\ndata:\n  password: ENC[AES256_GCM,data:§,iv:§=,tag:§==,type:str]",
		"kind: SealedSecret\nspec:\n  encryptedData:\n    password: Ag"+long+"\n    api_key: Ag"+long,
		"password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  "+madeUp(1, 80, digits), "password: '{cipher}§'", `API_KEY="encrypted:§§"`,
	)
	expectInEach(t, "a.yaml", madeUp(1, 35, alnum),
		"PUBLISHABLE_KEY=sk_live_§", "RECAPTCHA_SECRET_KEY=6L§", "apiKey: 'AIza§'", "{authDomain: 'a'}, {apiKey: 'AIza§'}", "a: ENC[x]\npassword: §", "encryptedData:\n  password: §", "encryptedData:\n  a: b\npassword: §§",
	)
	expectInEach(t, "a.yaml", jwt("service_role"), "ANON_KEY=§")
}

func TestEncryptedFiles(t *testing.T) {
	const value = "ENC[AES256_GCM,data:YQ==,type:str]"
	for content, want := range map[string]bool{
		"\x00GITCRYPT\x00\x9f\xff":                                                    true,
		"$ANSIBLE_VAULT;1.1;AES256\r\n6162\r\n":                                       true,
		"$ANSIBLE_VAULT;1.1;AES256\n6162\nPASSWORD=pear\n":                            false,
		"# note\nA=" + value + "\nB=\nsops_version=3.9\n":                             true,
		"A=" + value + "\nsops_version=3.9\nB=pear\n":                                 false,
		"db:\n  a: " + value + "\nsops:\n  version: 3.9\n":                            true,
		"a: " + value + "\nsops:\n  version: 3.9\nb: pear\n":                          false,
		"{\n\t\"a\": \"" + value + "\",\n\t\"sops\": {\n\t\t\"v\": \"3\"\n\t}\n}":     true,
		"DOTENV_PUBLIC_KEY=\"03\"\nA=\"encrypted:" + strings.Repeat("B", 60) + "\"\n": true,
		"A=pear\n": false,
		"":         false,
	} {
		if got := scan.Encrypted([]byte(content)); got != want {
			t.Errorf("Encrypted(%q) = %v", content, got)
		}
	}
}

func TestAnExportOfPeople(t *testing.T) {
	rows := func(count int, form string) (text string) {
		for n := range uint64(count) {
			text += strings.ReplaceAll(form, "§", madeUp(n, 8, hex[10:])+"@shop.io") + "\n"
		}
		return text
	}
	for _, c := range []struct {
		path, before, after string
		want                bool
	}{
		{"a.csv", "", rows(20, "§"), true},
		{"a.csv", "", rows(19, "§,§"), false},
		{"a.csv", rows(30, "§"), rows(40, "§"), false},
		{"pet_owners.csv", "", rows(20, "§"), true},
		{"a.csv.gz", "", gzipped(t, rows(20, "§")), true},
		{"a.xlsx", "", zipped(t, "xl/sharedStrings.xml", rows(20, "<t>§</t>")), true},
		{"AUTHORS", "", rows(20, "§"), false},
		{"debian/changelog", "", rows(20, "§"), false},
		{"locale/de.po", "", rows(20, "§"), false},
		{"mail_test.go", "", rows(20, "§"), false},
		{"testdata/dump.sql", "", rows(20, "§"), true},
		{"composer.lock", "", rows(20, "§"), false},
		{"a.tgz", "", gzipped(t, tarred(t, "lib/CONTRIBUTORS.md", rows(20, "§"))), false},
		{"bundle.js", "", rows(20, "// Copyright <§>"), false},
	} {
		findings := added(t, newScanner(t, scan.Options{Digests: true}), c.path, c.before, c.after)
		if got := strings.Contains(brief(findings), scan.RulePersonalData); got != c.want {
			t.Errorf("%s: found %q", c.path, brief(findings))
		} else if lines := scan.NarrowestLines(findings); got {
			allowing := newScanner(t, scan.Options{Allowlist: scan.WithLines(nil, lines)})
			if left := brief(added(t, allowing, c.path, "", c.after)); len(lines) > 2 || strings.Count(left, ":") != strings.Count(left, "+") {
				t.Errorf("%s: with %q, it found %q", c.path, lines, left)
			}
		}
	}
}

func TestPasswordsThatCommandsAreGiven(t *testing.T) {
	for _, value := range []string{madeUp(1, 20, alnum), chosenPassword()} {
		expectInEach(t, "a.sh", value,
			"echo § | docker login -u a --password-stdin", `printf '%s' "§" | helm registry login shop.io --password-stdin`, "echo -n '§' \\\n  | gh auth login --with-token",
			`docker login --password-stdin <<< "§"`, "echo '§' | sudo -S ls", `echo "app:§" | chpasswd`, "smbclient //a/b -U ann%§", "mariadb -uroot -p§ shop",
			"mongodump -u a -p § --db shop", "zip -P § a.zip a", "ldapsearch -x -w § -b dc=shop", "openssl pkcs12 -passout pass:§ -out a", "keytool -storepass § -list",
			"htpasswd -bc .ht ann §", `gh secret set API_TOKEN --body "§"`, "Connect-Server -Password § -Force", "CREATE LOGIN a WITH PASSWORD = N'§';",
		)
	}
	expectInNone(t, "a.sh", madeUp(1, 40, hex), "echo § | git cat-file --batch", "echo § | git hash-object --stdin", `echo "$TOKEN" | docker login --password-stdin`,
		"mysql -u root -p Shop2026Live", "docker run -u 1000:1000 §", "openssl rsa -passin env:KEY_PASS")
}

func TestAddressesThatAreKeys(t *testing.T) {
	expectInEach(t, "a.md", madeUp(1, 32, hex), "git clone https://§@git.shop.io/a", "https://§:x-oauth-basic@github.com/a/b", "redis://§@cache.shop.io:6379",
		"https://api.netlify.com/build_hooks/§", "https://calendar.google.com/calendar/ical/a/private-§/basic.ics", "https://shop.io/a?temp_url_sig=§")
	expectInNone(t, "a.md", madeUp(1, 32, hex), "https://§@o1.ingest.sentry.io/12", "https://§@errors.shop.io/4", "abfss://§@shop.dfs.core.windows.net/a",
		"https://ContosoEngineering01@dev.azure.com/a")
}

func TestLoginsInCodeAndOtherLanguages(t *testing.T) {
	expectInEach(t, "a.txt", madeUp(1, 32, alnum), "cy.setCookie('sid', '§')", `&http.Cookie{Name: "session", Value: "§"}`, `{"PHPSESSID": "§"}`, "curl -b sid=§ shop.io",
		"Authorization: §", "getByLabel('Password').fill('§')", "new PDO($dsn, 'app', '§')", "Login: ann / §", "密码：§", "Contraseña: §",
		"process.env.API_KEY ||\n  '§';", "<param-name>password</param-name>\n<param-value>§</param-value>")
}
