// Package scan finds secrets and personal data in the lines that a change adds.
// It starts no process, prints nothing and reads no environment.
//
// The rules are described in docs/scan-rules.md.
package scan

import (
	"fmt"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hermes-git/hermes-git/filters"
)

// Options configure a Scanner.
type Options struct {
	// Allowlist is the content of .pre-push-allowlist, if there is one.
	Allowlist []byte
	// Gitleaks is the content of .gitleaks.toml, if there is one.
	Gitleaks []byte
	// Comments makes a gitleaks:allow comment allow the findings on its line.
	Comments bool
	// Username is the login name that the Username category looks for.
	Username string
}

// Source names what is scanned. Path is slash-separated and starts at the top
// of the repository; it is empty for a commit message.
type Source struct{ Path, Commit string }

// Scanner applies the built-in rules and a repository's own settings. It is
// safe for concurrent use.
type Scanner struct {
	allowlist allowlist
	custom    customization
	comments  bool
	rules     func() *ruleSet
}

// New checks the settings in options. The built-in rules are not read until
// something is scanned.
func New(options Options) (*Scanner, error) {
	list, err := parseFile(filters.AllowlistFile, options.Allowlist, parseAllowlist)
	if err != nil {
		return nil, err
	}
	custom, err := parseFile(filters.GitleaksFile, options.Gitleaks, parseCustomization)
	if err != nil {
		return nil, err
	}
	rules := sync.OnceValue(func() *ruleSet {
		return newRuleSet(slices.Concat(secretRules(), custom.rules, personalRules(options.Username)))
	})
	return &Scanner{allowlist: list, custom: custom, comments: options.Comments, rules: rules}, nil
}

func parseFile[T any](name string, content []byte, parse func(string) (T, error)) (parsed T, err error) {
	if content, _, err = transform.Bytes(decoder(), content); err == nil {
		parsed, err = parse(string(content))
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return parsed, err
}

// decoder follows a byte order mark, and leaves text without one alone.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

const secretNameRule = "secret-name"

// AllowsName reports whether the allowlist accepts a file of this name, which
// would otherwise be held as a secret.
func (s *Scanner) AllowsName(path string) bool {
	return filters.MatchAny(s.allowlist.names, path) || s.allowlist.allowsRule(secretNameRule, path)
}

// Name checks the name of a new file. If the name holds a secret, that is
// masked in the Path of every finding, here and from Added.
func (s *Scanner) Name(src Source) []Finding {
	if src.Path == "" {
		return nil
	}
	found := report{scanner: s, src: src}
	whole := span{0, len(src.Path)}
	if filters.SecretName(src.Path) {
		r := &rule{id: secretNameRule, category: SecretFile, summary: "a file of credentials", opaque: true}
		found.list(hit{r, []byte(src.Path), whole, whole}, 0, s.allowlist.allows(r, src.Path, src.Path))
	} else {
		for _, r := range s.rules().names {
			if r.appliesTo(src.Path) {
				found.add(hit{r, []byte(src.Path), whole, whole}, 0)
			}
		}
	}
	for _, h := range s.rules().secretsIn(src.Path) {
		found.add(h, 0)
	}
	return found.finish()
}
