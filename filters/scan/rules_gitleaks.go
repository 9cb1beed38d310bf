package scan

import (
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

const (
	genericRule    = "generic-api-key"
	privateKeyRule = "private-key"
)

// The idioms that gitleaks builds its expressions from.
const (
	// nameIdiom takes in the start of a variable's name. It never decides whether
	// there is a match, but it would hide the literal that a match begins with.
	nameIdiom   = `[\w.-]{0,50}?`
	longestName = 50
	// endIdiom misses a token before ")", ",", "&" or a full stop.
	endIdiom = `(?:[\x60'"\s;]|\\[nr]|$)`
	anyEnd   = `(?:\W|$)`
)

var secretRules = sync.OnceValue(func() []*rule {
	var file gitleaksFile
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic("scan: gitleaks' built-in rules do not parse: " + err.Error())
	}
	// gitleaks skips images, lock files and vendored code altogether. That hides
	// real tokens, so here only its guesses are skipped in them.
	noisyPaths := gitleaksAllowlist{Paths: file.Allowlist.Paths}.exception()
	file.Allowlist.Paths = nil
	placeholders := file.Allowlist.exception()

	rules := extraRules()
	for _, g := range file.Rules {
		rules = append(rules, adapt(g))
	}
	for _, r := range rules {
		r.exceptions = append(r.exceptions, placeholders)
		if r.id == genericRule {
			r.exceptions = append(r.exceptions, noisyPaths)
		}
	}
	return rules
})

func adapt(g gitleaksRule) *rule {
	r := g.rule()
	r.summary = summarize(g.ID)
	for _, list := range g.Allowlists {
		r.exceptions = append(r.exceptions, list.exception())
	}
	if g.Regex == "" {
		return r
	}
	expr := strings.ReplaceAll(g.Regex, nameIdiom, "")
	r.named = expr != g.Regex
	if !r.named && strings.Contains(expr, endIdiom) {
		expr, r.accept = strings.ReplaceAll(expr, endIdiom, anyEnd), distinctiveOrDelimited
	}
	r.pattern = search.AtLiterals(expr, g.Keywords)

	switch {
	case g.ID == genericRule:
		r.rank = byGuess
	case r.named || strings.HasPrefix(g.ID, "curl-") || g.Path != "":
		r.rank = byPosition
	}
	// Their groups hold scraps, and masking only those would leave the secret.
	r.ungrouped = g.ID == "jwt-base64" || g.ID == "microsoft-teams-webhook"
	r.opaque = r.rank != byShape || g.ID == privateKeyRule
	return r
}

var (
	// Method calls, stretches of base64 and hashes have these shapes too.
	commonShape = search.Lazy(`^(?:s\.|EAA|[[:xdigit:]]+$)`)
	gitleaksEnd = search.Lazy(`(?i)^` + endIdiom)
)

func distinctiveOrDelimited(h hit) bool {
	return !commonShape().Match(h.value.of(h.text)) || gitleaksEnd().Match(h.after())
}

// summarize makes "a GitHub token" of "github-pat". gitleaks' own descriptions
// are whole sentences about risk.
func summarize(id string) string {
	switch id {
	case genericRule:
		return "a password or API key"
	case privateKeyRule:
		return "a private key"
	case "jwt", "jwt-base64":
		return "a JSON Web Token"
	case "curl-auth-header", "curl-auth-user":
		return "a credential in a curl command"
	case "pkcs12-file":
		return "a PKCS #12 key store"
	}
	words := strings.Split(id, "-")
	noun := "token"
	for _, word := range words[1:] {
		if slices.Contains([]string{"key", "secret", "password", "webhook", "cookie"}, word) {
			noun = word
		}
	}
	if words[len(words)-1] == "id" {
		noun = "ID"
	}
	vendor := vendorName(words[0])
	if strings.ContainsAny(vendor[:1], "AEIOaeio") || vendor == "npm" {
		return "an " + vendor + " " + noun
	}
	return "a " + vendor + " " + noun
}

func vendorName(word string) string {
	switch word {
	case "gcp":
		return "Google Cloud"
	case "new":
		return "New Relic"
	case "huggingface":
		return "Hugging Face"
	}
	for _, name := range []string{
		"1Password", "age", "AWS", "DigitalOcean", "GitHub", "GitLab", "HashiCorp", "HubSpot", "JFrog", "LinkedIn",
		"npm", "NuGet", "OpenAI", "OpenShift", "PlanetScale", "PyPI", "RubyGems", "SendGrid",
	} {
		if strings.EqualFold(name, word) {
			return name
		}
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
