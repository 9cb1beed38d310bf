package filters

import "testing"

func TestMatch(t *testing.T) {
	for _, tt := range []struct {
		glob, file string
		want       bool
	}{
		{"*.bak", "deep/down/X.BAK", true},
		{"*.bak", "x.bak/file", false},
		{"drafts/**", "drafts/a/b.md", true},
		{"drafts/**", "old/drafts/a", false},
		{"drafts/", "old/drafts/a", true},
		{"drafts/", "drafts", false},
		{"old/drafts/", "new/old/drafts/a", false},
		{"/top.txt", "top.txt", true},
		{"/top.txt", "sub/top.txt", false},
		{`\[id\].ts`, "[id].ts", true},
	} {
		if got := Match(tt.glob, tt.file); got != tt.want {
			t.Errorf("Match(%q, %q) = %t", tt.glob, tt.file, got)
		}
	}
}

func TestAgentState(t *testing.T) {
	const root = "/home/user/.hermes"
	profile := Scope{HermesHome: root + "/profiles/work", Workspaces: []string{root + "/projects"}}
	for file, want := range map[string]bool{
		"config.yaml": true, "profiles/other/config.yaml": true, "State.db-wal": true, "skills/x/cache/page": true,
		"cron/jobs.json": true, ".hermes_history": true, "skills/.hub/index": true, "hermes-agent/run.py": true,
		"SOUL.md": false, ".gitignore": false, "skills/x/config.yaml": false, "skills/x/images/a.png": false,
		"skills/x/uv.lock": false, "projects/shop/logs/format.md": false,
	} {
		if got := profile.AgentState(root + "/" + file); got != want {
			t.Errorf("%s: got %t", file, got)
		}
	}
	if profile.AgentState("/home/user/.hermes-notes/config.yaml") {
		t.Error("a sibling of the home is not in it")
	}
	if !(Scope{HermesHome: root, Workspaces: []string{"/home/user"}}).AgentState(root + "/config.yaml") {
		t.Error("a workspace above the home must not exempt it")
	}
}

func TestVerdict(t *testing.T) {
	for _, tt := range []struct {
		roots []string
		dir   string
		want  ScopeVerdict
	}{
		{[]string{"/work"}, "/work/a/b", Enabled},
		{[]string{"/work"}, "/workshop", OutsideRoots},
		{[]string{"/work/*/src"}, "/work/a/src/b", Enabled},
		{[]string{"/work/[x]"}, "/work/[x]", Enabled},
		{[]string{"!/work/private", "*"}, "/work/private/a", OutsideRoots},
		{[]string{"/work/*/*", "!/work/private"}, "/work/private/a", OutsideRoots},
		{[]string{"!/work", "/work/a"}, "/work/a", Enabled},
		{[]string{"/work/a", "!/work/a"}, "/work/a", OutsideRoots},
		{nil, "/work", OutsideRoots},
		{[]string{"*"}, "/hermes/plugins/p", InPlugins},
		{[]string{"*"}, "/hermes/profiles/x/plugins/p", InPlugins},
		{[]string{"*"}, "/tmp/a", InSystemDirectory},
		{[]string{"*"}, "/tmp/trial/a", Enabled},
		{[]string{"*"}, "/tmpfiles", Enabled},
	} {
		scope := Scope{Roots: tt.roots, HermesHome: "/hermes", Workspaces: []string{"/tmp/trial"}}
		if got := scope.Verdict(tt.dir); got != tt.want {
			t.Errorf("%s under %q: got %d, want %d", tt.dir, tt.roots, got, tt.want)
		}
	}
}
