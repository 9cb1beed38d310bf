package filters

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSecretNames(t *testing.T) {
	for _, tt := range []struct {
		files                string
		whenNew, whenTracked bool
	}{
		{"a/.Env.local .env prod.env .envrc credentials credentials.txt aws/credentials.yml auth.json id_rsa k/id_ed25519_sk", true, true},
		{"terraform.tfstate.backup .pgpass .vault-token putty.PPK .docker/config.json me/.kube/config", true, true},
		{"example.com.key example.com.env sample.pem dist/.env public/tls.key republic.pem .env.example.bak locales/.env locales/de/tls.key", true, true},
		{"credentials.py .env.sh src/Credentials.ts", true, false},
		{".env.example .env.local.SAMPLE .env-template .env.dist example.env credentials.example.json tls.key.example", false, false},
		{"credentials.go credentials_test.py credentials.d.ts .environment.md id_rsa_test.go Credentials.java", false, false},
		{"k/id_ed25519.pub id_rsa-cert.pub jwt_public.pem pubkey.pem locales/de/auth.json src/i18n/en/credentials.json", false, false},
		{"environment.md keyboard.py config.json", false, false},
	} {
		for file := range strings.FieldsSeq(tt.files) {
			if isNew, tracked := SecretName(file), HoldsSecrets(file, true); isNew != tt.whenNew || tracked != tt.whenTracked {
				t.Errorf("%s: when new = %t, when tracked = %t", file, isNew, tracked)
			}
		}
	}
}

func TestLitter(t *testing.T) {
	top := t.TempDir()
	for _, mark := range []string{"pyvenv.cfg", "tools/env/pyvenv.cfg", "target/CACHEDIR.TAG"} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(top, mark)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(top, mark), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	litter := LitterIn(top)
	for _, tt := range []struct {
		files                string
		whenNew, whenTracked bool
	}{
		{".app.py.swp a/.DS_Store", true, true},
		{"web/node_modules/m/i.js web/node_modules .claude/worktrees/agent-1 .gemini/worktrees/a/b", true, false},
		{"tools/env/pyvenv.cfg tools/env/lib/a/b.py target/debug/shop", true, false},
		{"movie.swf .claude/settings.json app.py tools/a.py tools/environment/a.py", false, false},
	} {
		for file := range strings.FieldsSeq(tt.files) {
			if isNew, tracked := litter(file, false), litter(file, true); isNew != tt.whenNew || tracked != tt.whenTracked {
				t.Errorf("%s: when new = %t, when tracked = %t", file, isNew, tracked)
			}
		}
	}
}

func TestArtifactKind(t *testing.T) {
	windows := "MZ" + strings.Repeat("\x00", 58) + "\x40\x00\x00\x00PE\x00\x00"
	for _, tt := range []struct {
		file  string
		mode  fs.FileMode
		start string
		want  string
	}{
		{"a/Debug.LOG", 0o644, "x", "a log"},
		{"app.log.1", 0o644, "x", "a log"},
		{"app.log.go", 0o644, "x", ""},
		{"app.py.orig", 0o644, "x", "a backup"},
		{"core.4711", 0o600, "\x7fELF\x00", "a core dump"},
		{"bin/core", 0o755, "#!/bin/sh\n", ""},
		{"shop", 0o755, "\x7fELF\x02", "a compiled program"},
		{"shop", 0o755, "\xcf\xfa\xed\xfe", "a compiled program"},
		{"shop.exe", 0o644, windows, "a compiled program"},
		{"countries.txt", 0o644, strings.Repeat("MZ Mozambique\n", 9), ""},
		{"logo.png", 0o644, "\x89PNG\x00", ""},
		{".bashrc", 0o444, "", "a sandbox's placeholder"},
		{".claude/agents", 0o444, "", "a sandbox's placeholder"},
		{".bashrc", 0o444, "x", ""},
		{"a/.gitkeep", 0o644, "", ""},
	} {
		if got := artifactKind(tt.file, tt.mode, []byte(tt.start)); got != tt.want {
			t.Errorf("%s (%v): got %q, want %q", tt.file, tt.mode, got, tt.want)
		}
	}
}
