package install

import (
	"strconv"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

// Hermes gives up on a hook after this many seconds, and then blocks the tool.
const hermesTimeLimit = 30

// inspectHermes checks whichever of the shell hooks, the webhook and the plugin is there.
func (in *inspection) inspectHermes(settings *splice.Node, hooks []hook) (installed bool) {
	usePlugin := in.reinstall + " --plugin"
	hasPlugin, loadsPlugin := in.Plugin.installedBinary() != "", hermesLoads(settings, program)
	switch {
	case loadsPlugin && hasPlugin && len(hooks) > 0:
		in.fail(usePlugin, "%s has both the plugin and hooks for %s, so events arrive twice", in.Settings, program)
	case len(hooks) > 0:
		in.checkHermesEntries(hooks)
	case loadsPlugin && !hasPlugin:
		in.fail(usePlugin, "%s enables the %s plugin, but %s is missing or damaged", in.Settings, program, in.Plugin.Path())
	case hasPlugin && !loadsPlugin:
		in.fail(usePlugin, "%s: the plugin is not in plugins.enabled, or is in plugins.disabled, so Hermes does not load it", in.Settings)
	case hasPlugin:
		in.reinstall = usePlugin
		in.checkPlugin()
	}
	in.checkApprovals(hooks)
	installed = len(hooks) > 0 || hasPlugin || loadsPlugin
	if installed && hermesLoads(settings, "git-hook") {
		in.warn("remove git-hook from plugins.enabled in that file",
			"%s: the Python git-hook plugin is enabled too, and commits the same changes", in.Settings)
	}
	if hasShellHooks := len(approvalsFor(hooks)) > 0; hasShellHooks && !loadsPlugin {
		startsTUI := strings.EqualFold(settings.Get("display").Scalar("interface"), "tui")
		in.report(!startsTUI, usePlugin, "Hermes' TUI and desktop app do not run the hooks in %s, so turns there are not synced", in.Settings)
	}
	return installed
}

func (in *inspection) checkHermesEntries(hooks []hook) {
	var shellHooks int
	for _, h := range hooks {
		if h.event == outbound {
			continue
		}
		shellHooks++
		if timeout, err := strconv.ParseFloat(h.entry.Scalar("timeout"), 64); err != nil || timeout >= hermesTimeLimit {
			in.fail(in.reinstall, "%s: the %s hook needs a timeout under %d s, or Hermes may block the tool", in.Settings, h.event, hermesTimeLimit)
		}
	}
	switch url := webhookURL(hooks); {
	case shellHooks == len(hooks):
		in.checkEntries(hooks)
	case shellHooks > 0:
		in.fail(in.reinstall, "%s has both shell hooks and a webhook for %s, so events arrive twice", in.Settings, program)
	default:
		in.reinstall += " --webhook " + quote(url)
		if in.here.NoSecret {
			in.warn("set it in config.env and in Hermes' .env, then start: "+program+" serve", "%s sends webhooks, but %s is not set here", in.Settings, webhookSecret)
		}
		in.compare(hooks, []hook{webhook(url)})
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
