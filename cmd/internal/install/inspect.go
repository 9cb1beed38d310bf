package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

// A Problem is something that keeps the hooks from working as they should.
type Problem struct {
	What    string
	Fix     string // a command, where one will do
	Warning bool   // the hooks work all the same
}

// Inspect reports whether the target's settings have entries of ours, and what is wrong with them.
func Inspect(t Target, o Options) (installed bool, problems []Problem) {
	skill, _ := t.readSkill() // an unreadable skill stops no hook
	in := inspection{Target: t, here: o, us: t.owner(o, skill.text), reinstall: program + " install " + t.Host}
	if t.Layout == PluginOnly {
		if installed = t.Plugin.installedBinary() != ""; installed {
			in.checkPlugin()
		}
		return installed, in.problems
	}
	settings, text, err := load(t.Settings, t.Syntax)
	if err != nil {
		in.fail("correct the file, then run: "+in.reinstall, "cannot parse %s, so no hook runs: %v", t.Settings, err)
		return strings.Contains(text, program) || o.Binary != "" && strings.Contains(text, o.Binary), in.problems
	}
	hooks := in.us.hooks(settings)
	if t.Layout == Hermes {
		installed = in.inspectHermes(settings.Root(), hooks)
	} else if installed = len(hooks) > 0; installed {
		in.checkEntries(hooks)
	}
	return installed, in.problems
}

func load(path string, syntax splice.Syntax) (*splice.Document, string, error) {
	f, err := readFile(path)
	if err != nil {
		return nil, "", err
	}
	d, err := splice.Parse(f.text, syntax)
	return d, f.text, err
}

type inspection struct {
	Target
	here      Options
	us        owner
	reinstall string
	problems  []Problem
}

func (in *inspection) report(warning bool, fix, format string, args ...any) {
	if p := (Problem{fmt.Sprintf(format, args...), fix, warning}); !slices.Contains(in.problems, p) {
		in.problems = append(in.problems, p)
	}
}

func (in *inspection) fail(fix, format string, args ...any) { in.report(false, fix, format, args...) }

func (in *inspection) warn(fix, format string, args ...any) { in.report(true, fix, format, args...) }

// checkEntries judges the hooks against an install from their own path.
func (in *inspection) checkEntries(hooks []hook) {
	for _, h := range hooks {
		in.checkBinary(in.us.binaryOf(h.entry))
	}
	in.compare(hooks, in.wantedHooks(Options{Binary: in.us.binaryOf(hooks[0].entry)}))
}

func (in *inspection) compare(have, want []hook) {
	var missing, wrong, dated []string
	for _, m := range compareHooks(have, want) {
		switch {
		case m.have == nil && m.want.optional:
			dated = append(dated, m.want.event)
		case m.have == nil:
			missing = append(missing, m.want.event)
		case m.want != nil && m.have.servesAs(*m.want):
			dated = append(dated, m.have.event)
		default:
			wrong = append(wrong, m.have.event)
		}
	}
	if len(missing) > 0 {
		in.fail(in.reinstall, "%s: hooks are missing for %s", in.Settings, strings.Join(missing, ", "))
	}
	if len(wrong) > 0 {
		in.fail(in.reinstall, "%s: hooks are out of date for %s", in.Settings, strings.Join(wrong, ", "))
	}
	if len(dated) > 0 {
		in.warn(in.reinstall, "%s: the hooks work, but this release has other entries for %s", in.Settings, strings.Join(dated, ", "))
	}
}

func (in *inspection) checkPlugin() {
	binary := in.Plugin.installedBinary()
	in.checkBinary(binary)
	for _, f := range in.Plugin.Files {
		if _, err := os.Stat(f.Path); err != nil {
			in.fail(in.reinstall, "%s is missing, so the plugin is not loaded", f.Path)
			return
		}
	}
	if !in.Plugin.isCurrent(binary) {
		in.warn(in.reinstall, "%s is from another release, or has been edited; install it again", in.Plugin.Path())
	}
}

func (in *inspection) checkBinary(path string) {
	if path == program && !IsOnPath() {
		in.warn("put it on the PATH that the agent starts with", "%s: the hooks call %s, which is not on PATH", in.Settings, program)
	}
	if !filepath.IsAbs(path) {
		return // what it names depends on the host's environment
	}
	if in.Shared {
		in.warn(in.reinstall, "%s: the hooks run %s, which others who share that file may not have", in.Settings, path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		in.fail(in.reinstall, "%s: the hooks run %s, which does not exist", in.Settings, path)
	case info.IsDir() || info.Mode()&0o111 == 0:
		in.fail("chmod +x "+quoteIfNeeded(path), "%s: the hooks run %s, which is not executable", in.Settings, path)
	default:
		if self, err := os.Stat(in.here.Binary); err == nil && !os.SameFile(info, self) {
			in.warn(in.reinstall, "%s: the hooks run %s, not this binary", in.Settings, path)
		}
	}
}
