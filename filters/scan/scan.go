// Package scan finds secrets and personal data in the lines that a change adds.
// It starts no process, prints nothing and reads no environment.
//
// The rules are described in docs/secrets.md.
package scan

import (
	"fmt"
	"slices"
	"strings"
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
	// GitleaksIgnore is the content of .gitleaksignore, if there is one.
	GitleaksIgnore []byte
	// ReadFile reads a file that .gitleaks.toml extends, by its path from the top of the repository.
	ReadFile func(path string) ([]byte, error)
	// Digests makes findings keep a digest of their value, for NarrowestLines.
	Digests bool
	// Comments makes a gitleaks:allow comment allow the findings on its line.
	Comments bool
	// Distrusted, if not nil, tells the sources whose comments count for nothing all the same.
	Distrusted func(Source) bool
	// Username is the login name that the Username category looks for.
	Username string
	// EnvFiles, if not nil, reads the user's .env files. It is called once, when something is first scanned.
	EnvFiles func() []EnvFile
	// IsOld reports whether the repository had one of their values before src. It must be set with EnvFiles.
	IsOld func(src Source, value string) bool
}

// Source names what is scanned. Path is slash-separated and starts at the top
// of the repository; it is empty for a commit message.
type Source struct{ Path, Commit string }

// Scanner applies the built-in rules and a repository's own settings. It is
// safe for concurrent use.
type Scanner struct {
	options   Options
	allowlist allowlist
	custom    customization
	// ignored are the lines of .gitleaksignore. One of an unknown form matches nothing, and gitleaks only warns of it.
	ignored  []string
	extended []string
	rules    func() *ruleSet
}

// New checks the settings in options. The built-in rules are not read until
// something is scanned.
func New(options Options) (*Scanner, error) {
	list, err := parseAllowlist(decode(options.Allowlist))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filters.AllowlistFile, err)
	}
	loader := gitleaksLoader{read: options.ReadFile}
	file, err := loader.load(filters.GitleaksFile, options.Gitleaks)
	if err != nil {
		return nil, err
	}
	custom, err := customize(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filters.GitleaksFile, err)
	}
	rules := sync.OnceValue(func() *ruleSet {
		var known []*rule
		if options.EnvFiles != nil {
			known = KnownIn(options.EnvFiles()).rules(options.IsOld)
		}
		return newRuleSet(slices.Concat(known, secretRules(), custom.rules, personalRules(options.Username)))
	})
	ignored := LinesBeyond(nil, []byte(strings.ReplaceAll(decode(options.GitleaksIgnore), `\`, "/")))
	return &Scanner{options: options, allowlist: list, custom: custom, ignored: ignored, extended: loader.extended, rules: rules}, nil
}

// ignores looks for a finding's fingerprint: "FILE:RULE:LINE", or "COMMIT:FILE:RULE:LINE".
func (s *Scanner) ignores(src Source, rule string, line int) bool {
	anywhere := fmt.Sprintf("%s:%s:%d", src.Path, rule, line)
	return slices.Contains(s.ignored, anywhere) || src.Commit != "" && slices.Contains(s.ignored, src.Commit+":"+anywhere)
}

func (o Options) honoursComments(src Source) bool {
	return o.Comments && (o.Distrusted == nil || !o.Distrusted(src))
}

// Extended lists the files that .gitleaks.toml extends.
func (s *Scanner) Extended() []string { return slices.Clone(s.extended) }

func decode(content []byte) string {
	text, _, _ := transform.Bytes(decoder(), content) // What cannot be decoded becomes U+FFFD.
	return string(text)
}

// decoder follows a byte order mark, and leaves text without one alone.
func decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// AllowsName reports whether the allowlist accepts a file of this name, which
// would otherwise be held as a secret.
func (s *Scanner) AllowsName(path string) bool {
	return filters.MatchAny(s.allowlist.names, path) || s.allowlist.allowsRule(RuleSecretName, path, path)
}

// RuleForName returns the id of a rule in .gitleaks.toml that refuses a file by
// its path alone. It is empty if there is none, or if the file is allowed.
func (s *Scanner) RuleForName(path string) string {
	found := report{scanner: s, src: Source{Path: path}}
	for _, r := range s.custom.rules {
		if r.pattern == nil && r.appliesTo(path) && !found.allows(nameHit(r, path), 0) {
			return r.id
		}
	}
	return ""
}

// Name checks the name of a new file. If the name holds a secret, that is
// masked in the Path of every finding, here and from Added.
func (s *Scanner) Name(src Source) []Finding {
	if src.Path == "" {
		return nil
	}
	found := report{scanner: s, src: src}
	found.checkName()
	return found.finish()
}
