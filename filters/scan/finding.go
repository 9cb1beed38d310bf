package scan

import (
	"strings"
	"unicode/utf8"
)

// Category is the kind of thing that a finding gives away.
type Category string

// The first two categories are credentials; the rest are personal data.
const (
	Secret         Category = "secret"
	SecretFile     Category = "secret-file"
	HomePath       Category = "home-path"
	Username       Category = "username"
	PrivateAddress Category = "private-address"
	InternalURL    Category = "internal-url"
	Email          Category = "email"
	Phone          Category = "phone"
)

// Categories lists every category, the gravest first.
func Categories() []Category {
	return []Category{Secret, SecretFile, HomePath, Username, PrivateAddress, InternalURL, Email, Phone}
}

// Finding is something that should not be published. It never holds the value.
type Finding struct {
	Category Category `json:"category"`
	Rule     string   `json:"rule"`
	Path     string   `json:"path"`
	// Member is the file in the archive at Path that the finding is about.
	Member string `json:"member,omitempty"`
	// Line counts from 1 in the new file, or in Member. It is 0 for a finding about a name.
	Line   int    `json:"line"`
	Commit string `json:"commit,omitempty"`
	// Allowed marks a known false positive.
	Allowed bool `json:"allowed"`
	// Summary completes "line 12 looks like ...".
	Summary string `json:"summary"`
	// Redacted stands in for the value, and shows at most its first 4 characters.
	Redacted string `json:"redacted"`

	// digest is empty unless Options.Digests is set.
	digest string
}

// AllowLine returns the line of .pre-push-allowlist that allows f.
func (f Finding) AllowLine() string {
	if f.Category == SecretFile {
		return pathPrefix + globFor(f.Path)
	}
	return rulePrefix + ruleWord(f.Rule) + " " + globFor(f.Path)
}

// NameFinding is the finding for a file whose name says that it holds secrets.
func NameFinding(path string) Finding {
	return Finding{Category: SecretFile, Rule: RuleSecretName, Path: path, Summary: secretName.summary, Redacted: mask}
}

const mask = "****"

// abbreviate keeps enough of a long value to tell which one is meant.
func abbreviate(value string) string {
	const shortest, mostShown = 12, 4
	length := utf8.RuneCountInString(value)
	if length < shortest {
		return mask
	}
	shown := value[:min(length/5, mostShown)]
	if strings.ContainsFunc(shown, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return mask
	}
	return shown + mask
}
