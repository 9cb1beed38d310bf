package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionNamesTheCommit(t *testing.T) {
	const pseudo, commit = "v0.0.0-20260102030405-0123456789ab", "0123456789abcdef0123456789abcdef01234567"
	checkout := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: commit}, {Key: "vcs.modified", Value: modified}}
	}
	for _, tt := range []struct {
		name, linked, module string
		settings             []debug.BuildSetting
		want                 string
	}{
		{"a checkout", "", pseudo, checkout("false"), pseudo + " (commit 0123456789ab)"},
		{"an edited checkout", "", pseudo + "+dirty", checkout("true"), pseudo + "+dirty (commit 0123456789ab, modified)"},
		{"a release", "1.2.0", "v1.2.0", checkout("false"), "1.2.0 (commit 0123456789ab)"},
		{"a branch from a URL", "", pseudo, nil, pseudo + " (commit 0123456789ab)"},
		{"a tag from a URL", "", "v1.2.0", nil, "v1.2.0"},
		{"no stamp", "", "(devel)", nil, "0.1.0-dev (no commit recorded; build a clone with -buildvcs=true)"},
	} {
		got := describeBuild(tt.linked, &debug.BuildInfo{Main: debug.Module{Version: tt.module}, Settings: tt.settings}).String()
		if got != "hermes-git "+tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}
