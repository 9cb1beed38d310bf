package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/splice"
	"github.com/hermes-git/hermes-git/porcelain"
)

// hookSwitch is a host's setting that turns all of its hooks off.
type hookSwitch struct {
	// keys are its spellings, with dots between their parts.
	keys []string
	off  string
	// These are the files that may have it, in the user's and in the project's folder. A later one wins.
	user, project []string
}

func switchOf(host string) hookSwitch {
	disableAll, settings := []string{"disableAllHooks"}, []string{"settings.json"}
	switch host {
	case "claude":
		return hookSwitch{disableAll, "true", settings, []string{"settings.json", "settings.local.json"}}
	case "codex":
		return hookSwitch{[]string{"features.hooks", "features.codex_hooks"}, "false", []string{"config.toml"}, []string{"config.toml"}}
	case "copilot":
		return hookSwitch{disableAll, "true", []string{"config.json", "settings.json"}, []string{"copilot/settings.json", "copilot/settings.local.json"}}
	case "gemini":
		return hookSwitch{[]string{"hooksConfig.enabled"}, "false", settings, settings}
	case "qwen":
		return hookSwitch{disableAll, "true", settings, settings}
	}
	return hookSwitch{}
}

// checkSwitch finds the setting that keeps a host from running any hook in the project.
func checkSwitch(host hosts.Host, env hosts.Env, project string) (checks []porcelain.Diagnosis) {
	s := switchOf(host.Name)
	for _, file := range append(filesOf(host, env, "", s.user), filesOf(host, env, project, s.project)...) {
		switch key, value := lookUp(file, s.keys); value {
		case "":
		case s.off:
			detail := fmt.Sprintf("%s: %s is %s, so no hook runs", render.Name(file), key, value)
			checks = append(checks, found(porcelain.Failure, host.Name, detail, "remove that setting from the file"))
		default:
			checks = nil
		}
	}
	return checks
}

// filesOf returns the paths of some files in the user's folder, or with a project, in that one's.
func filesOf(host hosts.Host, env hosts.Env, project string, names []string) (paths []string) {
	user, _ := host.Target(env, hosts.Placement{})
	target, err := host.Target(env, hosts.Placement{Project: project})
	if isUsersAgain := project != "" && target.Folder == user.Folder; err != nil || isUsersAgain {
		return nil
	}
	for _, name := range names {
		paths = append(paths, filepath.Join(target.Folder, name))
	}
	return paths
}

// lookUp returns the first of some keys that a file sets. A file that cannot be read sets none.
func lookUp(file string, keys []string) (key, value string) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", ""
	}
	read := valueInJSON
	if filepath.Ext(file) == ".toml" {
		read = valueInTOML
	}
	for _, key := range keys {
		if value := read(string(content), strings.Split(key, ".")); value != "" {
			return key, value
		}
	}
	return "", ""
}

func valueInJSON(text string, path []string) string {
	document, err := splice.Parse(text, splice.JSONWithComments)
	if err != nil {
		return ""
	}
	node := document.Root()
	for _, name := range path[:len(path)-1] {
		node = node.Get(name)
	}
	return node.Scalar(path[len(path)-1])
}

func valueInTOML(text string, path []string) string {
	var value any
	if toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &value) != nil {
		return ""
	}
	for _, name := range path {
		table, _ := value.(map[string]any)
		if value = table[name]; value == nil {
			return ""
		}
	}
	return fmt.Sprint(value)
}
