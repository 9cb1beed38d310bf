package scan

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
)

// gitleaksFile is gitleaks' configuration format. Its own loader is not used,
// because that compiles every rule, logs, and panics on a bad expression.
type gitleaksFile struct {
	Extend struct {
		Path          string
		DisabledRules []string
	}
	Rules      []gitleaksRule
	Allowlist  exception
	Allowlists []exception
}

type gitleaksRule struct {
	ID, Regex, Path string
	SecretGroup     int
	Entropy         float64
	Keywords        []string
	SkipReport      bool
	Required        []companion
	Allowlist       exception
	Allowlists      []exception
}

func (f gitleaksFile) allowlists() []exception {
	return append(slices.Clone(f.Allowlists), f.Allowlist)
}

func (g gitleaksRule) allowlists() []exception {
	return append(slices.Clone(g.Allowlists), g.Allowlist)
}

func (f gitleaksFile) validate() error {
	for i, g := range f.Rules {
		if strings.TrimSpace(g.ID) == "" {
			return fmt.Errorf("rule %d has no id", i+1)
		}
		if err := g.validate(); err != nil {
			return fmt.Errorf("rule %q: %w", g.ID, err)
		}
	}
	return validateAllowlists(f.allowlists())
}

// rule translates all but the expression and the allowlists.
func (g gitleaksRule) rule() *rule {
	r := &rule{id: g.ID, category: Secret, group: g.SecretGroup, entropy: g.Entropy, path: g.Path}
	if g.Regex == "" {
		r.category = SecretFile
	}
	return r
}

func (g gitleaksRule) validate() error {
	re, err := syntax.Parse(g.Regex, syntax.Perl)
	if err != nil {
		return err
	}
	if g.SecretGroup < 0 || g.Regex != "" && g.SecretGroup > re.MaxCap() {
		return fmt.Errorf("secretGroup is %d, but regex has %d groups", g.SecretGroup, re.MaxCap())
	}
	return errors.Join(validateRegexes(g.Path), validateAllowlists(g.allowlists()))
}

func validateAllowlists(lists []exception) error {
	for _, g := range lists {
		if !slices.Contains([]string{"", "and", "&&", "or", "||"}, strings.ToLower(g.Condition)) {
			return fmt.Errorf("allowlist: condition is %q, not AND or OR", g.Condition)
		}
		if !slices.Contains([]string{"", "secret", "match", "line"}, g.RegexTarget) {
			return fmt.Errorf("allowlist: regexTarget is %q, not secret, match or line", g.RegexTarget)
		}
		if err := validateRegexes(slices.Concat(g.Paths, g.Regexes)...); err != nil {
			return fmt.Errorf("allowlist: %w", err)
		}
	}
	return nil
}

func validateRegexes(exprs ...string) error {
	for _, expr := range exprs {
		if _, err := syntax.Parse(expr, syntax.Perl); err != nil {
			return err
		}
	}
	return nil
}
