package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

// Hermes gives up on a hook after this many seconds, and then blocks the tool.
const hermesTimeLimit = 30

// A Problem is something that keeps the hooks from working as they should.
type Problem struct {
	What    string
	Fix     string // a command, where one will do
	Warning bool   // the hooks work all the same
}

// Inspect reports whether the target's settings have entries of ours, and what is wrong with them.
func Inspect(t Target, o Options) (installed bool, problems []Problem) {
	skill, _ := t.readSkill() // an unreadable skill stops no hook
	in := inspection{Target: t, us: t.owner(o, skill.text), reinstall: program + " install " + t.Host}

	settings, text, err := load(t.Settings, t.Syntax)
	if err != nil {
		in.fail("correct the file, then run: "+in.reinstall, "cannot parse %s, so no hook runs: %v", t.Settings, err)
		return strings.Contains(text, program) || o.Binary != "" && strings.Contains(text, o.Binary), in.problems
	}
	hooks := in.us.hooks(settings)
	if len(hooks) > 0 {
		in.checkEntries(hooks, o)
		in.checkSwitches(settings.Root())
	}
	if t.Layout == Hermes {
		in.checkApprovals(hooks)
	}
	return len(hooks) > 0, in.problems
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

// checkEntries judges the hooks against an install in their own mode and from their own path.
func (in *inspection) checkEntries(hooks []hook, o Options) {
	var installed Options
	for _, h := range hooks {
		if h.event == outbound {
			installed.Webhook = cmp.Or(o.Webhook, h.entry.Scalar("url"))
			continue
		}
		binary := in.us.binary(h.entry.Scalar("command"))
		installed.Binary = cmp.Or(installed.Binary, binary)
		in.checkBinary(binary, o.Binary)
		if timeout, err := strconv.ParseFloat(h.entry.Scalar("timeout"), 64); in.Layout == Hermes && (err != nil || timeout >= hermesTimeLimit) {
			in.fail(in.reinstall, "%s: the %s hook needs a timeout under %d s, or Hermes may block the tool", in.Settings, h.event, hermesTimeLimit)
		}
	}
	if installed.Webhook != "" && installed.Binary != "" {
		in.fail(in.reinstall, "%s has both shell hooks and a webhook for %s, so events arrive twice", in.Settings, program)
		return
	}
	if installed.Webhook != "" {
		in.reinstall += " --webhook " + quote(installed.Webhook)
		if o.NoSecret {
			in.warn("set it in config.env and in Hermes' .env, then start: "+program+" serve", "%s sends webhooks, but %s is not set here", in.Settings, webhookSecret)
		}
	}
	var missing, outdated []string
	for _, m := range compareHooks(hooks, in.wantedHooks(installed)) {
		if m.have == nil {
			missing = append(missing, m.want.event)
		} else {
			outdated = append(outdated, m.have.event)
		}
	}
	if len(missing) > 0 {
		in.fail(in.reinstall, "%s: hooks are missing for %s", in.Settings, strings.Join(missing, ", "))
	}
	if len(outdated) > 0 {
		in.fail(in.reinstall, "%s: hooks are out of date for %s", in.Settings, strings.Join(outdated, ", "))
	}
}

func (in *inspection) checkBinary(path, running string) {
	if !filepath.IsAbs(path) {
		return // written by hand; what it names depends on the host's environment
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		in.fail(in.reinstall, "%s: the hooks run %s, which does not exist", in.Settings, path)
	case info.IsDir() || info.Mode()&0o111 == 0:
		in.fail("chmod +x "+quoteIfNeeded(path), "%s: the hooks run %s, which is not executable", in.Settings, path)
	default:
		if self, err := os.Stat(running); err == nil && !os.SameFile(info, self) {
			in.warn(in.reinstall, "%s: the hooks run %s, not this binary", in.Settings, path)
		}
	}
}

// checkSwitches looks for settings that turn the hooks off, or do their job a second time.
func (in *inspection) checkSwitches(root *splice.Node) {
	if root.Scalar("disableAllHooks") == "true" {
		in.fail(`remove "disableAllHooks" from that file`, "%s: disableAllHooks is on, so no hook runs", in.Settings)
	}
	if root.Get("hooksConfig").Scalar("enabled") == "false" {
		in.fail(`set "enabled" to true under "hooksConfig" in that file`, "%s: hooksConfig.enabled is off, so no hook runs", in.Settings)
	}
	if plugins := root.Get("plugins"); plugins.Get("enabled").Holds("git-hook") && !plugins.Get("disabled").Holds("git-hook") {
		in.warn("remove git-hook from plugins.enabled in that file",
			"%s: the Python git-hook plugin is enabled too, and commits the same changes", in.Settings)
	}
}

func (in *inspection) checkApprovals(hooks []hook) {
	path, needed := in.approvalsPath(), approvalsFor(hooks)
	d, _, err := load(path, splice.JSON)
	if err != nil {
		if len(needed) > 0 {
			in.fail("correct or delete the file, then run: "+in.reinstall, "cannot parse %s, so Hermes runs no hook: %v", path, err)
		}
		return
	}
	var unapproved []string
	for _, a := range needed {
		if firstMissing([]*splice.Node{a}, d.Root().Get("approvals").Items()) != nil {
			unapproved = append(unapproved, a.Scalar("event"))
		}
	}
	if hasIgnoredFormat(d) {
		harmless := len(hooks) > 0 && len(unapproved) == 0
		in.report(harmless, "delete those entries, then run: "+in.reinstall,
			"%s has entries keyed by path with a sha256, a format that Hermes silently ignores", path)
	}
	if len(unapproved) > 0 {
		in.fail(in.reinstall, "%s lacks approvals for %s, so Hermes skips those hooks", path, strings.Join(unapproved, ", "))
	}
}
