package hosts

import (
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
)

var (
	//go:embed plugins/hook.js
	hookScript string
	//go:embed plugins/opencode.js
	opencodeScript string
	//go:embed plugins/pi.js
	piScript string
	//go:embed plugins/hermes/__init__.py
	hermesSource string
	//go:embed plugins/hermes/plugin.yaml
	hermesManifest string
)

// scriptPlugin joins a JavaScript plugin and the module that it imports, because
// the hosts take every file in their folder, and every export, for a plugin.
func scriptPlugin(path, script string, wanted []install.Entry) install.Plugin {
	const importLine = `import { callHook, guarded } from "./hook.js"`
	source := strings.Replace(script, importLine, strings.ReplaceAll(hookScript, "\nexport ", "\n"), 1)
	return install.Plugin{Entries: wanted, Files: []install.PluginFile{{Path: path, Source: source, Comment: "//"}}}
}

func hermesPlugin(home string, wanted []install.Entry) install.Plugin {
	folder := filepath.Join(home, "plugins", "hermes-git")
	return install.Plugin{Entries: wanted, Cache: filepath.Join(folder, "__pycache__"), Files: []install.PluginFile{
		{Path: filepath.Join(folder, "__init__.py"), Source: hermesSource, Comment: "#"},
		{Path: filepath.Join(folder, "plugin.yaml"), Source: hermesManifest, Comment: "#"},
	}}
}
