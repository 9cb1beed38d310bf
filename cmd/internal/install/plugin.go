package install

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

const (
	pluginMark = "Written by hermes-git install, which replaces any changes."
	// configSlot stands in a plugin's source where its pluginConfig goes. JSON is both Python and JavaScript there.
	configSlot  = `{ "binary": "hermes-git", "events": {} }`
	configStart = `{"binary":`
)

// A Plugin is a program that the host loads, and that calls the hook on the host's behalf.
type Plugin struct {
	// Files start with the one that calls the hook.
	Files []PluginFile
	// Entries are the events that it forwards. It keeps its own timeout.
	Entries []Entry
	// Cache is a folder that the host fills when it loads the files, if there is one.
	Cache string
}

// A PluginFile is a file that is ours alone.
type PluginFile struct {
	Path, Source string
	// Comment starts a comment in the file's language.
	Comment string
}

type pluginConfig struct {
	Binary string `json:"binary"`
	// Events gives the matcher of each event.
	Events map[string]string `json:"events"`
}

// Path returns the plugin's main file.
func (p Plugin) Path() string { return p.Files[0].Path }

func (p Plugin) render(f PluginFile, binary string) string {
	config := pluginConfig{binary, map[string]string{}}
	for _, entry := range p.Entries {
		config.Events[entry.Event] = entry.Matcher
	}
	var literal strings.Builder
	encoder := json.NewEncoder(&literal)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(config) // strings always encode
	return f.Comment + " " + pluginMark + "\n" + strings.Replace(f.Source, configSlot, strings.TrimSpace(literal.String()), 1)
}

// installedBinary returns the path that the installed plugin runs, or "" if it is not installed.
func (p Plugin) installedBinary() string {
	if len(p.Files) == 0 {
		return ""
	}
	main, _ := readFile(p.Path())
	_, rest, _ := strings.Cut(main.text, configStart)
	var config pluginConfig
	_ = json.NewDecoder(strings.NewReader(configStart + rest)).Decode(&config) // a damaged plugin counts as missing
	return config.Binary
}

// isCurrent reports whether the files are those that this release would write for the binary.
func (p Plugin) isCurrent(binary string) bool {
	for _, f := range p.Files {
		if now, _ := readFile(f.Path); now.text != p.render(f, binary) {
			return false
		}
	}
	return true
}

// setPlugin plans to write the plugin's files, or to remove them.
func (p *Plan) setPlugin(plugin Plugin, binary string, wanted bool) error {
	for _, f := range plugin.Files {
		old, err := readFile(f.Path)
		if err != nil {
			return err
		}
		ours := strings.Contains(old.text, pluginMark)
		switch text := plugin.render(f, binary); {
		case wanted && old.text != "" && !ours:
			return fmt.Errorf("%s was not written by %s install, so it is left alone\nhint: move it out of %s", f.Path, program, filepath.Dir(f.Path))
		case wanted && old.text != text:
			p.changes = append(p.changes, change{old: old, text: text})
		case !wanted && ours:
			p.changes = append(p.changes, change{old: old, remove: true, cache: plugin.Cache})
		}
	}
	return nil
}

// setEnabled edits the lists by which Hermes decides whether to load our plugin.
func setEnabled(d *splice.Document, wanted bool) error {
	list := func(name string) *splice.Node { return d.Root().Get("plugins").Get(name) }
	contrary := "enabled"
	if wanted {
		contrary = "disabled"
	}
	for list(contrary).Holds(program) {
		if err := d.Remove(list(contrary).Item(program)); err != nil {
			return err
		}
	}
	if wanted && !list("enabled").Holds(program) {
		return d.Add(splice.String(program), "plugins", "enabled")
	}
	return nil
}

// hermesLoads reports whether Hermes' settings let the named plugin load.
func hermesLoads(settings *splice.Node, name string) bool {
	plugins := settings.Get("plugins")
	return plugins.Get("enabled").Holds(name) && !plugins.Get("disabled").Holds(name)
}
