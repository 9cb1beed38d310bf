package settings

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Value is a setting as it now stands.
type Value struct {
	Name     string `json:"name"`
	Variable string `json:"variable"`
	// Text is "set" for a secret.
	Text   string `json:"value"`
	Origin string `json:"origin"`
	from   origin
}

// Values lists every setting.
func (s *Settings) Values() (values []Value) {
	for _, setting := range s.table() {
		values = append(values, s.value(setting))
	}
	return values
}

// Value returns one setting.
func (s *Settings) Value(name string) (Value, error) {
	setting, err := s.find(name)
	if err != nil {
		return Value{}, err
	}
	return s.value(setting), nil
}

func (s *Settings) value(setting setting) Value {
	text, from := s.lookup(setting)
	switch {
	case setting.variable == secretName && text != "":
		text = "set"
	case setting.variable == rootsName && from == byDefault:
		text = strings.Join(s.Options.Scope.Roots, ":")
	case setting.variable == "PROJECTS_ROOT" && text == "":
		text = s.Options.Scope.Workspaces[0]
	case setting.reach == oneRepository:
		text = withoutCredentials(text)
	case text == "" && !setting.kind.emptyIsValue:
		text = s.fallback(setting)
	}
	return Value{setting.name(), setting.variable, text, s.place(setting, from), from}
}

// IsDefault reports whether nothing sets the value.
func (v Value) IsDefault() bool { return v.from == byDefault }

// Overrides reports whether the value hides one in config.env, or with inFile false, one in git's configuration.
func (v Value) Overrides(inFile bool) bool {
	return v.from == fromEnvironment || inFile && v.from == fromGit
}

// find takes a name in any of its three spellings, and in any letter case.
func (s *Settings) find(name string) (setting, error) {
	wanted := setting{variable: strings.TrimPrefix(strings.ToUpper(name), "HERMES-GIT.")}.name()
	table := s.table()
	if i := slices.IndexFunc(table, func(known setting) bool { return known.name() == wanted }); i >= 0 {
		return table[i], nil
	}
	return setting{}, fmt.Errorf("%q is no setting\nhint: the settings are %s", name, strings.Join(Names(), ", "))
}

// Change is a new value for a setting, or its removal.
type Change struct {
	Name, Text string
	Unset      bool
}

// check tries the change on a copy of the settings, and returns its row of the table.
func (s *Settings) check(change Change) (setting, error) {
	trial := *s
	setting, err := trial.find(change.Name)
	text := strings.TrimSpace(change.Text)
	meansDefault := change.Unset || text == "" && !setting.kind.emptyIsValue
	if err == nil && !meansDefault && !setting.kind.store(text) {
		err = fmt.Errorf("%s cannot be %q\nhint: it must be %s", setting.name(), withoutCredentials(text), setting.kind.wanted)
	}
	return setting, err
}

// Describe checks a change to config.env, or with inFile false to git's configuration, and words it with no secret. It is empty if that has the value already.
func (s *Settings) Describe(change Change, inFile bool) (string, error) {
	setting, err := s.check(change)
	if err != nil {
		return "", err
	}
	entry, isSet := s.inGit[setting.variable]
	present, isSet := entry.Value, isSet && !entry.Everywhere
	if inFile {
		present, isSet = s.file[setting.variable]
	}
	switch {
	case change.Unset && !isSet, !change.Unset && isSet && present == change.Text:
		return "", nil
	case change.Unset:
		return "unset " + setting.name(), nil
	case setting.variable == secretName:
		return "set " + setting.name(), nil
	}
	return fmt.Sprintf("set %s to %q", setting.name(), withoutCredentials(change.Text)), nil
}

// SetForAll checks a change, and makes it in config.env.
func (s *Settings) SetForAll(change Change) error {
	setting, err := s.check(change)
	if err != nil {
		return err
	}
	if setting.reach == oneRepository && !change.Unset {
		return fmt.Errorf("%s %s\nhint: set it in each, without --global", setting.name(), notForAll)
	}
	return s.editFile(setting.variable, func(map[string]string) (string, bool) { return change.Text, !change.Unset })
}

// SetFor checks a change, and makes it in a repository's own configuration.
func (s *Settings) SetFor(ctx context.Context, repo *git.Repo, change Change) error {
	setting, err := s.check(change)
	switch {
	case err != nil:
		return err
	case change.Unset:
		return repo.UnsetSetting(ctx, setting.name())
	case setting.reach == allRepositories:
		return fmt.Errorf("%s %s\nhint: add --global", setting.name(), notForOne)
	}
	return repo.SetSetting(ctx, setting.name(), change.Text)
}
