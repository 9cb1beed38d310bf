// Package install adds hermes-git's hooks or plugin to an agent's settings, takes
// them out again, and checks them. People keep those files by hand, so it changes
// no byte but its own. It knows the layouts; the caller knows the hosts.
package install

import (
	"fmt"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

// wiring is all that should be there once a plan is applied. The zero value is nothing.
type wiring struct {
	binary string
	hooks  []hook
	plugin bool
	skill  string
}

// Install plans to add the target's entries or plugin and the skill, or to bring them up to date.
func Install(t Target, o Options) (*Plan, error) {
	if err := o.validate(t); err != nil {
		return nil, err
	}
	called := o
	if t.Shared {
		called.Binary = program
	}
	return plan(t, o, wiring{called.Binary, t.wantedHooks(called), t.usesPlugin(o), skillText(called.Binary)})
}

// Uninstall plans to take out all that Install added, in any mode.
func Uninstall(t Target, o Options) (*Plan, error) { return plan(t, o, wiring{}) }

// DefaultMode returns the options with the shell hooks or webhook that Hermes has now, and otherwise with the plugin.
func DefaultMode(t Target, o Options) Options {
	if t.Layout != Hermes || o.Plugin || o.Webhook != "" {
		return o
	}
	if settings, _, err := load(t.Settings, t.Syntax); err == nil {
		skill, _ := t.readSkill() // Install reports one that cannot be read.
		hooks := t.owner(o, skill.text).hooks(settings)
		o.Plugin = len(hooks) == 0 || hermesLoads(settings.Root(), program)
		if !o.Plugin {
			o.Webhook = webhookURL(hooks)
		}
	}
	return o
}

func plan(t Target, o Options, want wiring) (*Plan, error) {
	skill, err := t.readSkill()
	if err != nil {
		return nil, err
	}
	p := &Plan{}
	if err := p.setPlugin(t.Plugin, want.binary, want.plugin); err != nil {
		return nil, err
	}
	if err := p.setEntries(t, t.owner(o, skill.text), want); err != nil {
		return nil, err
	}
	// The skill goes last: until the rest is done, it is the record of the earlier binary.
	if t.SkillDir != "" && skill.text != want.skill && (!skill.exists || isOurSkill(skill.text)) {
		p.changes = append(p.changes, change{old: skill, text: want.skill, remove: want.skill == ""})
	}
	return p, nil
}

func (p *Plan) setEntries(t Target, us owner, want wiring) error {
	if t.Layout == PluginOnly {
		return nil
	}
	settings, err := edit(t.Settings, t.Syntax, t.Blank, func(d *splice.Document) error {
		if err := us.setHooks(d, want.hooks); err != nil || t.Layout != Hermes {
			return err
		}
		return setEnabled(d, want.plugin)
	})
	if err != nil {
		return err
	}
	for _, c := range settings {
		if t.Layout == OwnFile && c.text == t.Blank {
			c.text, c.remove = "", true
		}
		p.changes = append(p.changes, c)
	}
	if t.Layout != Hermes {
		return nil
	}
	approvals, err := edit(t.approvalsPath(), splice.JSON, "{\n  \"approvals\": []\n}\n", func(d *splice.Document) error {
		return us.setApprovals(d, approvalsFor(want.hooks))
	})
	p.lock, p.changes = t.approvalsPath()+".lock", append(p.changes, approvals...)
	return err
}

// edit returns the change that apply makes to a settings file, if it makes one. A missing file starts out as blank.
func edit(path string, syntax splice.Syntax, blank string, apply func(*splice.Document) error) ([]change, error) {
	old, err := readFile(path)
	if err != nil {
		return nil, err
	}
	text := old.text
	if !old.exists {
		text = blank
	}
	d, err := splice.Parse(text, syntax)
	if err != nil {
		return nil, fmt.Errorf("cannot parse %s: %w", path, err)
	}
	if err := apply(d); err != nil {
		return nil, fmt.Errorf("cannot edit %s: %w", path, err)
	}
	if d.String() == text {
		return nil, nil
	}
	return []change{{old: old, text: d.String()}}, nil
}
