package scan

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// customization is what a repository's .gitleaks.toml asks for.
type customization struct {
	rules      []*rule
	exceptions []exception
	disabled   []string
}

func parseCustomization(text string) (customization, error) {
	var file gitleaksFile
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return customization{}, withLine(text, err)
	}
	if file.Extend.Path != "" {
		// Going on without that file's rules would pass what its owner wants held.
		return customization{}, errors.New("extend.path is not supported: move that file's rules into this one")
	}
	lists := append(file.Allowlists, file.Allowlist) //nolint:gocritic // file is not used again.
	if err := validateAllowlists(lists); err != nil {
		return customization{}, withLine(text, err)
	}
	c := customization{disabled: file.Extend.DisabledRules}
	for _, list := range lists {
		c.exceptions = append(c.exceptions, list.exception())
	}
	for i, g := range file.Rules {
		if strings.TrimSpace(g.ID) == "" {
			return customization{}, fmt.Errorf("rule %d has no id", i+1)
		}
		if err := c.add(g); err != nil {
			return customization{}, withLine(text, fmt.Errorf("rule %q: %w", g.ID, err))
		}
	}
	return c, nil
}

func (c *customization) add(g gitleaksRule) error {
	if err := g.validate(); err != nil {
		return err
	}
	for _, list := range append(g.Allowlists, g.Allowlist) {
		list.TargetRules = []string{g.ID}
		c.exceptions = append(c.exceptions, list.exception())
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

// withLine says where in text err arose, if that can be told.
func withLine(text string, err error) error {
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	if bad, ok := errors.AsType[*syntax.Error](err); ok && strings.Count(text, bad.Expr) == 1 {
		before, _, _ := strings.Cut(text, bad.Expr)
		return fmt.Errorf("line %d: %w", strings.Count(before, "\n")+1, err)
	}
	return err
}
