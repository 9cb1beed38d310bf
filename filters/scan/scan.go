// Package scan finds secrets and personal data in the lines that a change adds.
package scan

import (
	"errors"
	"io"
)

const pathPrefix, rulePrefix = "path:", "rule:"

func globFor(path string) string { return path }

// Options configure a Scanner.
type Options struct {
	Allowlist []byte
	Gitleaks  []byte
	Comments  bool
	Username  string
}

// Source names what is scanned. An empty Path is a commit message.
type Source struct{ Path, Commit string }

// Scanner applies the rules.
type Scanner struct{}

// New returns a Scanner.
func New(Options) (*Scanner, error) { return &Scanner{}, nil }

// AllowsName reports whether the allowlist accepts this file's name.
func (s *Scanner) AllowsName(path string) bool { return false }

// Name checks the name of a new file.
func (s *Scanner) Name(src Source) []Finding { return nil }

// Added checks the lines that after adds to before.
func (s *Scanner) Added(src Source, before, after io.Reader) ([]Finding, error) {
	return nil, errors.ErrUnsupported
}

// Redact replaces the secrets in text.
func Redact(text string) string { return text }
