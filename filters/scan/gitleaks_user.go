package scan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// customization is what a repository's .gitleaks.toml asks for.
type customization struct {
	rules      []*rule
	exceptions []exception
	disabled   []string
}

func customize(file gitleaksFile) (customization, error) {
	c := customization{exceptions: file.allowlists(), disabled: file.Extend.DisabledRules}
	for _, g := range file.Rules {
		if err := c.add(g, file.Rules); err != nil {
			return customization{}, fmt.Errorf("rule %q: %w", g.ID, err)
		}
	}
	return c, nil
}

func (c *customization) add(g gitleaksRule, all []gitleaksRule) error {
	for _, list := range g.allowlists() {
		list.TargetRules = []string{g.ID}
		c.exceptions = append(c.exceptions, list)
	}
	switch {
	case g.SkipReport, g.Regex == "" && isBuiltIn(g.ID):
		return nil
	case g.Regex == "" && g.Path == "":
		return errors.New("it has neither regex nor path")
	}
	r := g.rule()
	r.custom, r.opaque, r.rank = true, true, byPosition
	r.summary = "a match for the rule " + g.ID
	if g.Regex != "" {
		r.pattern = search.Anywhere(g.Regex, g.Keywords)
	}
	for _, required := range g.Required {
		i := slices.IndexFunc(all, func(other gitleaksRule) bool { return other.ID == required.ID })
		if i < 0 {
			return fmt.Errorf("it requires the rule %q, which does not exist", required.ID)
		}
		required.regex = all[i].Regex
		r.companions = append(r.companions, required)
	}
	c.rules = append(c.rules, r)
	return nil
}

func isBuiltIn(id string) bool {
	return slices.ContainsFunc(slices.Concat(secretRules(), personalRules("")), func(r *rule) bool { return r.id == id })
}

func (c customization) allows(src Source, h hit) bool {
	return !h.rule.custom && slices.Contains(c.disabled, h.rule.id) ||
		slices.ContainsFunc(c.exceptions, func(e exception) bool { return e.covers(src, h) })
}
