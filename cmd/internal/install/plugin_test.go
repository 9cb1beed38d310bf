package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

// newPluginHome returns a Hermes home that can take a plugin.
func newPluginHome(t *testing.T) (Target, Options) {
	target, o := newHome(t, splice.YAML)
	folder := filepath.Join(filepath.Dir(target.Settings), "plugins", program)
	target.Plugin = Plugin{Entries: target.Entries, Cache: filepath.Join(folder, "cache"), Files: []PluginFile{
		{Path: filepath.Join(folder, "main.py"), Source: "CONFIG = " + configSlot + "\nrun()\n", Comment: "#"},
		{Path: filepath.Join(folder, "manifest"), Source: "name: x\n", Comment: "#"},
	}}
	o.Plugin = true
	return target, o
}

func TestThePluginAndTheHooksAreNeverThereTogether(t *testing.T) {
	for _, settings := range []string{"", "plugins:\n  enabled:\n  - other # mine\n", "plugins: {enabled: [], disabled: [x]}\n"} {
		target, plugin := newPluginHome(t)
		write(t, target.Settings, settings)
		for _, o := range []Options{{Binary: plugin.Binary}, plugin, {Binary: plugin.Binary}, plugin} {
			apply(t, Install, target, o)
			text := read(t, target.Settings) + read(t, target.approvalsPath())
			loads := hermesLoads(must(splice.Parse(read(t, target.Settings), splice.YAML))(t).Root(), program)
			if strings.Contains(text, " hook agent") == o.Plugin || loads != o.Plugin || (target.Plugin.installedBinary() == o.Binary) != o.Plugin {
				t.Fatalf("after installing %+v:\n%s", o, text)
			}
			if kept := DefaultMode(target, Options{Binary: o.Binary}); kept != o {
				t.Errorf("DefaultMode = %+v, want %+v", kept, o)
			}
		}
		write(t, filepath.Join(target.Plugin.Cache, "main.pyc"), "compiled")
		apply(t, Uninstall, target, plugin)
		if _, err := os.Stat(filepath.Dir(target.Plugin.Path())); err == nil || read(t, target.Settings) != settings {
			t.Errorf("uninstall left the plugin's folder, or changed %q to %q", settings, read(t, target.Settings))
		}
	}
}

func TestAnotherPluginOfTheSameNameIsLeftAlone(t *testing.T) {
	target, o := newPluginHome(t)
	write(t, target.Plugin.Path(), "mine")
	if _, err := Install(target, o); err == nil || !strings.Contains(err.Error(), target.Plugin.Path()) {
		t.Errorf("got %v, want a refusal by name", err)
	}
	apply(t, Uninstall, target, o)
	if got := read(t, target.Plugin.Path()); got != "mine" {
		t.Errorf("the file is now %q", got)
	}
}

func TestThePluginKeepsAnyPath(t *testing.T) {
	target, o := newPluginHome(t)
	o.Binary = `/it's "é" & <$x>\/hermes-git`
	apply(t, Install, target, o)
	if got := target.Plugin.installedBinary(); got != o.Binary {
		t.Errorf("got %q", got)
	}
}

func TestInspectPlugin(t *testing.T) {
	for _, tt := range []struct {
		name    string
		damage  func(*testing.T, Target, Options)
		want    string
		warning bool
	}{
		{"healthy", func(*testing.T, Target, Options) {}, "", false},
		{"older", func(t *testing.T, target Target, _ Options) {
			write(t, target.Plugin.Path(), strings.Replace(read(t, target.Plugin.Path()), "run()", "walk()", 1))
		}, "install it again", true},
		{"disabled", func(t *testing.T, target Target, _ Options) {
			write(t, target.Settings, "plugins: {enabled: [hermes-git], disabled: [hermes-git]}\n")
		}, "does not load it", false},
		{"deleted", func(t *testing.T, target Target, _ Options) { check(t, os.Remove(target.Plugin.Path())) }, "missing", false},
		{"no manifest", func(t *testing.T, target Target, _ Options) { check(t, os.Remove(target.Plugin.Files[1].Path)) }, "missing", false},
		{"hooks too", func(t *testing.T, target Target, o Options) {
			write(t, target.Settings, must(withHooks(read(t, target.Settings), target, Options{Binary: o.Binary}))(t))
		}, "twice", false},
	} {
		t.Run(tt.name, func(t *testing.T) {
			target, o := newPluginHome(t)
			apply(t, Install, target, o)
			tt.damage(t, target, o)
			installed, problems := Inspect(target, o)
			if !installed || (len(problems) == 0) != (tt.want == "") {
				t.Fatalf("installed = %v, problems = %+v", installed, problems)
			}
			if tt.want == "" {
				return
			}
			if p := problems[0]; !strings.Contains(p.What, tt.want) || p.Warning != tt.warning || !strings.HasSuffix(p.Fix, " --plugin") {
				t.Errorf("got %+v, want %q with warning=%v", p, tt.want, tt.warning)
			}
			apply(t, Install, target, o)
			if _, problems := Inspect(target, o); len(problems) > 0 {
				t.Errorf("the fix left %+v", problems)
			}
		})
	}
}

func TestCovers(t *testing.T) {
	few, many := AllBut([]string{"a"}), AllBut([]string{"a", "b"})
	for _, tt := range []struct {
		wide, narrow string
		want         bool
	}{{"", many, true}, {few, many, true}, {"x", "x", true}, {many, few, false}, {few, "", false}, {"a", many, false}} {
		if got := covers(tt.wide, tt.narrow); got != tt.want {
			t.Errorf("covers(%q, %q) = %v", tt.wide, tt.narrow, got)
		}
	}
}
