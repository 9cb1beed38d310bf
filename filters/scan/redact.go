package scan

import (
	"strings"
	"sync"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

var (
	builtInSecrets = sync.OnceValue(func() *ruleSet { return newRuleSet(secretRules()) })
	// A user name may be a token, except over SSH. A password may hold a slash,
	// which a port number before a path must not be taken for.
	urlCredentials = search.Lazy(`(?i)(?:ssh|git)://[\w.-]+@|://([^\s/]+|[^\s/:@]*:\d*[^\s\d/@][^\s@]*)@`)
)

// Redact masks the secrets and URL credentials in a short text, such as an
// error from git. No repository's settings apply. It is safe for concurrent use.
func Redact(text string) string { return redact(text, nil) }

// redact masks some parts of text, and all that the built-in rules find there.
func redact(text string, secrets []span) string {
	if text == "" {
		return ""
	}
	secrets = append(secrets, valuesOf(builtInSecrets().secretsIn(text))...)
	if strings.Contains(text, "://") {
		for _, match := range urlCredentials().FindAllStringSubmatchIndex(text, -1) {
			if match[2] >= 0 {
				secrets = append(secrets, span{match[2], match[3]})
			}
		}
	}
	return replace(text, secrets, func(string) string { return mask })
}

// maskPath keeps the slashes, so that AllowLine can turn each mask into a "*".
func maskPath(path string, secrets []hit) string {
	return replace(path, valuesOf(secrets), func(secret string) string {
		return mask + strings.Repeat("/"+mask, strings.Count(secret, "/"))
	})
}

func valuesOf(hits []hit) []span {
	var values []span
	for _, h := range hits {
		values = append(values, h.value)
	}
	return values
}

func replace(text string, parts []span, with func(string) string) string {
	var result strings.Builder
	done := 0
	for _, part := range merge(parts) {
		result.WriteString(text[done:part.start] + with(text[part.start:part.end]))
		done = part.end
	}
	return result.String() + text[done:]
}
