// Package install adds hermes-git's hooks to an agent's settings, takes them
// out again, and checks them. People keep those files by hand, so it changes
// no byte but its own. It knows the layouts; the caller knows the hosts.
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
)

// An Entry asks the host to call the hook on one event.
type Entry struct {
	Event   string
	Matcher string // left out if empty
	Timeout int    // in the host's unit; left out if zero
}

// A Target says where a host keeps its settings, and what belongs in them.
type Target struct {
	Host     string // the word after "hook"
	Layout   Layout
	Syntax   splice.Syntax
	Settings string // absolute path of the settings file
	SkillDir string // the host's skills folder; empty for no skill
	Entries  []Entry
}

// Options say how the host reaches hermes-git.
type Options struct {
	Binary  string // absolute path, as called
	Webhook string // for Hermes: a URL to deliver events to, instead of shell hooks
	// NoSecret tells Inspect that the server could not start with the settings at hand.
	NoSecret bool
}

// Install plans to add the target's entries and the skill, or to bring them up to date.
func Install(t Target, o Options) (*Plan, error) {
	if err := o.validate(t); err != nil {
		return nil, err
	}
	return plan(t, o, t.wantedHooks(o), skillText(o.Binary))
}

// Uninstall plans to take out all that Install added, in either mode.
func Uninstall(t Target, o Options) (*Plan, error) {
	return plan(t, o, nil, "")
}

func (o Options) validate(t Target) error {
	if !filepath.IsAbs(o.Binary) || !utf8.ValidString(o.Binary) || strings.ContainsFunc(o.Binary, unicode.IsControl) {
		return fmt.Errorf("cannot install %q: a hook needs an absolute path in printable UTF-8", o.Binary)
	}
	if t.owner(o, "").binary(t.command(o.Binary)) != o.Binary {
		return fmt.Errorf("cannot write a hook command for %q and the host %q", o.Binary, t.Host)
	}
	if o.Webhook == "" {
		return nil
	}
	if t.Layout != Hermes {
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

func (t Target) readSkill() (file, error) {
	if t.SkillDir == "" {
		return file{}, nil
	}
	return readFile(t.skillPath())
}

// plan makes the hooks and the skill those given.
func plan(t Target, o Options, hooks []hook, newSkill string) (*Plan, error) {
	skill, err := t.readSkill()
	if err != nil {
		return nil, err
	}
	us, p := t.owner(o, skill.text), &Plan{}

	blank := "{}\n"
	if t.Syntax == splice.YAML {
		blank = ""
	}
	if err := p.edit(t.Settings, t.Syntax, blank, func(d *splice.Document) error { return us.setHooks(d, hooks) }); err != nil {
		return nil, err
	}
	if t.Layout == Hermes {
		p.lock = t.approvalsPath() + ".lock"
		err := p.edit(t.approvalsPath(), splice.JSON, "{\n  \"approvals\": []\n}\n", func(d *splice.Document) error {
			return us.setApprovals(d, approvalsFor(hooks))
		})
		if err != nil {
			return nil, err
		}
	}
	// The skill goes last: until the rest is done, it is the record of the earlier binary.
	if t.SkillDir != "" && skill.text != newSkill && (!skill.exists || isOurSkill(skill.text)) {
		p.changes = append(p.changes, change{old: skill, text: newSkill, remove: newSkill == ""})
	}
	return p, nil
}

// edit plans a change to a settings file. A missing one starts out as blank.
func (p *Plan) edit(path string, syntax splice.Syntax, blank string, edit func(*splice.Document) error) error {
	old, err := readFile(path)
	if err != nil {
		return err
	}
	text := old.text
	if !old.exists {
		text = blank
	}
	d, err := splice.Parse(text, syntax)
	if err != nil {
		return fmt.Errorf("cannot parse %s: %w", path, err)
	}
	if err := edit(d); err != nil {
		return fmt.Errorf("cannot edit %s: %w", path, err)
	}
	if d.String() != text {
		p.changes = append(p.changes, change{old: old, text: d.String()})
	}
	return nil
}
