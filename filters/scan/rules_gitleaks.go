package scan

import (
	"bytes"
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

// LoadRules does ahead of time what the first scan of a process would spend some milliseconds on.
func LoadRules() { secretRules() }

var secretRules = sync.OnceValue(func() []*rule {
	var file gitleaksFile
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic("scan: gitleaks' built-in rules do not parse: " + err.Error())
	}
	// gitleaks skips images, lock files and vendored code altogether. That hides
	// real tokens, so here only its guesses are skipped in them.
	noisyPaths := exception{Paths: file.Allowlist.Paths}
	file.Allowlist.Paths = nil
	placeholders := file.Allowlist

	rules := slices.Concat(extraRules(), passwordRules(), commandRules(), loginRules(), []*rule{kubernetesSecrets()})
	for _, g := range file.Rules {
		rules = append(rules, adapt(g))
	}
	for _, r := range rules {
		r.builtIn, r.exceptions = true, append(r.exceptions, placeholders)
		isGuess := r.id == genericRule || r.rank == byContext || r.rank == byLooseGuess && r.id != kubernetesRule
		if isGuess {
			r.exceptions = append(r.exceptions, noisyPaths)
		}
	}
	return rules
})

func adapt(g gitleaksRule) *rule {
	r := g.rule()
	r.summary, r.exceptions = summarize(g.ID), g.Allowlists
	if g.Regex == "" {
		return r
	}
	expr := strings.ReplaceAll(g.Regex, nameIdiom, "")
	r.named = expr != g.Regex
	if !r.named && strings.Contains(expr, endIdiom) {
		expr, r.accept = strings.ReplaceAll(expr, endIdiom, anyEnd), distinctiveOrDelimited
	}
	r.pattern = search.AtLiterals(expr, g.Keywords)
	// After an old line "auth:", a new "token=..." also reads as that line's value.
	r.pattern.Nested = r.named

	switch {
	case g.ID == genericRule:
		r.rank, r.pattern.Viable, r.accept = byGuess, assignsLongValue, isNamedAsSecret
	case g.ID == privateKeyRule:
		r.accept = hasKeyMaterial
	case g.ID == "jwt":
		r.accept = isNoSampleJWT
	case r.named || strings.HasPrefix(g.ID, "curl-") || g.Path != "":
		r.rank = byPosition
	}
	// Their groups hold scraps, and masking only those would leave the secret.
	r.ungrouped = g.ID == "jwt-base64" || g.ID == "microsoft-teams-webhook"
	r.opaque = r.rank != byShape || g.ID == privateKeyRule
	switch {
	case g.ID == privateKeyRule, g.ID == kubernetesRule:
	case r.rank == byShape:
		r.mostWords, r.shape = wordsInToken, g.Regex
	default:
		r.mostWords = wordsInGuess
	}
	return r
}

// unbounded returns rules that find tokens in binary content, where one may touch the fields on both sides of it.
func unbounded(rules []*rule) (loose []*rule) {
	withoutBounds := strings.NewReplacer(`\b`, "", endIdiom, "")
	for _, bounded := range rules {
		// Without its bounds, only a prefix tells a token from the noise around it.
		if expr := withoutBounds.Replace(bounded.shape); search.HasPrefix(expr) {
			r := *bounded
			r.rank, r.pattern = max(r.rank+1, byShapeAlone), search.AtLiterals(expr, bounded.pattern.Keywords())
			r.accept = func(h hit) bool {
				return !commonShape().Match(h.value.of(h.text)) && looksRandom(h.String()) && isNoSampleJWT(h)
			}
			loose = append(loose, &r)
		}
	}
	return loose
}

// assignsLongValue spares the generic rule's slow expression most of the places
// where code says "key" or "token". The limits are a little looser than its own.
func assignsLongValue(rest []byte) bool {
	const nameLength, gapLength, shortestValue = 40, 10, 10
	operator := bytes.IndexAny(rest[:min(len(rest), nameLength)], "=>:|,")
	isValueByte := func(b byte) bool { return isNameByte(b) || b == '=' || b == '+' || b == '/' }
	return operator >= 0 && search.HasRun(rest[operator+1:], gapLength+shortestValue, shortestValue, isValueByte)
}

var (
	// Method calls, stretches of base64 and hashes have these shapes too.
	commonShape = search.Lazy(`^(?:s\.|EAA|[[:xdigit:]]+$)`)
	gitleaksEnd = search.Lazy(`(?i)^` + endIdiom)
)

func distinctiveOrDelimited(h hit) bool {
	return !commonShape().Match(h.value.of(h.text)) || gitleaksEnd().Match(h.after())
}
