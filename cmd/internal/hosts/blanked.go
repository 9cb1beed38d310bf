package hosts

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

type gitSetting struct{ key, value string }

// WithoutBlanks undoes what Gemini CLI does to git's settings in its shell, so that a verb
// run there still has the user's git hooks, ssh command, credentials and system configuration.
func WithoutBlanks(environ []string) []string {
	env := map[string]string{}
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_CONFIG_") || name == "GEMINI_CLI" {
			env[name] = value
		}
	}
	count, _ := strconv.Atoi(env["GIT_CONFIG_COUNT"])
	var given []gitSetting
	for i := range min(count, len(env)) {
		given = append(given, gitSetting{env[fmt.Sprint("GIT_CONFIG_KEY_", i)], env[fmt.Sprint("GIT_CONFIG_VALUE_", i)]})
	}
	kept := withoutLastBlank(withoutLastBlank(given, "core.hooksPath"), "core.sshCommand")
	// An empty helper alone may be the user's own way to start the list of helpers afresh.
	if blanked := len(kept) < len(given) || env["GEMINI_CLI"] != ""; !blanked {
		return environ
	}
	kept = withoutLastBlank(kept, "credential.helper")

	replaced := []string{"GIT_CONFIG_COUNT=", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_"}
	if env["GEMINI_CLI"] != "" && env["GIT_CONFIG_SYSTEM"] == os.DevNull {
		replaced = append(replaced, "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=")
	}
	environ = slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		return slices.ContainsFunc(replaced, func(start string) bool { return strings.HasPrefix(pair, start) })
	})
	for i, setting := range kept {
		environ = append(environ, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting.value))
	}
	return append(environ, fmt.Sprint("GIT_CONFIG_COUNT=", len(kept)))
}

// withoutLastBlank leaves earlier entries alone, since the host adds its own after the user's.
func withoutLastBlank(settings []gitSetting, key string) []gitSetting {
	for i, setting := range slices.Backward(settings) {
		if strings.EqualFold(setting.key, key) && setting.value == "" {
			return slices.Concat(settings[:i], settings[i+1:])
		}
	}
	return settings
}

// InAgentsShell goes by the variables that hosts set for their commands. Some give those a terminal, which then is no sign of a person.
func InAgentsShell(getenv func(string) string) bool {
	return slices.ContainsFunc([]string{"GEMINI_CLI", "QWEN_CODE", "CODEX_THREAD_ID", "CLAUDECODE"}, func(name string) bool { return getenv(name) != "" })
}
