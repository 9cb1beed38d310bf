package install

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

// Layout is the way that a host arranges hook entries in its settings.
type Layout int

const (
	// Grouped gives each event a list of groups, and each group a matcher and a list of hooks.
	Grouped Layout = iota
	// Hermes gives each event a plain list of entries, and approves them in a second file.
	Hermes
	// OwnFile gives each event a plain list of entries, in a file that the host reads beside others.
	OwnFile
	// PluginOnly is for a host that has no entries, and loads every file in a folder.
	PluginOnly
)

// entryKeys returns the keys under which an entry has its command and its timeout.
func (l Layout) entryKeys() (command, timeout string) {
	if l == OwnFile {
		return "bash", "timeoutSec"
	}
	return "command", "timeout"
}

// An Entry asks the host to call the hook on one event.
type Entry struct {
	Event   string
	Matcher string // left out if empty
	Timeout int    // in the host's unit; left out if zero
	// Optional entries add something, but turns are synced without them.
	Optional bool
}

// A Target says where a host keeps its settings, and what belongs in them.
type Target struct {
	Host   string // the word after "hook"
	Layout Layout
	Syntax splice.Syntax
	// Folder exists if the host is in use. Settings is the file that makes it call us.
	Folder, Settings string
	Blank            string // what a new settings file starts as
	SkillDir         string // the host's skills folder; empty for no skill
	// Shared settings are a project's, which others read too. So they call the binary from PATH.
	Shared  bool
	Entries []Entry
	Plugin  Plugin
}

// Options say how the host reaches hermes-git.
type Options struct {
	Binary  string // absolute path, as called
	Webhook string // for Hermes: a URL to deliver events to, instead of shell hooks
	Plugin  bool   // for Hermes: the plugin, instead of shell hooks
	// NoSecret tells Inspect that the server could not start with the settings at hand.
	NoSecret bool
}

func (t Target) usesPlugin(o Options) bool { return o.Plugin || t.Layout == PluginOnly }

func (o Options) validate(t Target) error {
	switch {
	case !filepath.IsAbs(o.Binary) || !utf8.ValidString(o.Binary) || strings.ContainsFunc(o.Binary, unicode.IsControl):
		return fmt.Errorf("cannot install %q: a hook needs an absolute path in printable UTF-8", o.Binary)
	case t.owner(o, "").binary(t.command(o.Binary)) != o.Binary:
		return fmt.Errorf("cannot write a hook command for %q and the host %q", o.Binary, t.Host)
	case o.Plugin && len(t.Plugin.Files) == 0:
		return fmt.Errorf("%s needs no plugin\nhint: %s install %s", t.Host, program, t.Host)
	case o.Webhook == "":
		return nil
	case o.Plugin:
		return errors.New("--plugin and --webhook would each deliver every event\nhint: give one of them")
	case t.Layout != Hermes:
		return errors.New("only Hermes can deliver webhooks")
	}
	if u, err := url.Parse(o.Webhook); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return fmt.Errorf("the webhook %q is not an http or https URL, such as http://127.0.0.1:8787/hook", o.Webhook)
	}
	return nil
}

func (t Target) owner(o Options, skill string) owner {
	return owner{t.Host, t.Layout, []string{program, filepath.Base(o.Binary), filepath.Base(cmp.Or(binaryInSkill(skill), program))}}
}
