package hosts

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func withGitSettings(environ string, settings ...string) []string {
	pairs := strings.Fields(environ)
	for i, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		pairs = append(pairs, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, value))
	}
	return append(pairs, fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)))
}

func TestWithoutBlanks(t *testing.T) {
	own := []string{"credential.helper=", "credential.helper=store"}
	blanks := []string{"credential.helper=", "core.hooksPath=", "core.sshCommand="}
	const noSystem = "GIT_CONFIG_SYSTEM=/dev/null GIT_CONFIG_NOSYSTEM=1"
	for name, tt := range map[string]struct{ given, want []string }{
		"nothing":          {[]string{"A=1"}, []string{"A=1"}},
		"the user's own":   {withGitSettings(noSystem, own...), withGitSettings(noSystem, own...)},
		"hooks turned off": {withGitSettings("", "core.hooksPath=/dev/null"), withGitSettings("", "core.hooksPath=/dev/null")},
		"Gemini's shell":   {withGitSettings("GEMINI_CLI=1 "+noSystem, slices.Concat(own, blanks)...), withGitSettings("GEMINI_CLI=1", own...)},
	} {
		if got := WithoutBlanks(tt.given); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}
