package scan

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
	"github.com/hermes-git/hermes-git/filters/scan/internal/words"
)

// extraRules cover the secrets that gitleaks has no rule for.
func extraRules() []*rule {
	token := func(id, summary string, pattern *search.Pattern) *rule {
		// The entropy leaves out placeholders such as a prefix and a row of x's.
		return &rule{id: id, category: Secret, summary: summary, pattern: pattern, entropy: 3, mostWords: wordsInToken}
	}
	prefixed := func(id, summary, prefix, rest string) *rule {
		shape := `\b` + regexp.QuoteMeta(prefix) + rest
		r := token(id, summary, search.AtLiterals(shape, []string{prefix}))
		r.shape = shape
		return r
	}
	return []*rule{
		prefixed("openrouter-api-key", "an OpenRouter key", "sk-or-v1-", `[0-9a-f]{64}`),
		prefixed("groq-api-key", "a Groq key", "gsk_", `[A-Za-z0-9]{48,}`),
		prefixed("xai-api-key", "an xAI key", "xai-", `[A-Za-z0-9]{70,}`),
		prefixed("nvidia-api-key", "an NVIDIA key", "nvapi-", `[\w-]{60,}`),
		prefixed("replicate-api-token", "a Replicate token", "r8_", `[A-Za-z0-9]{35,}`),
		prefixed("anthropic-oauth-token", "an Anthropic OAuth token", "sk-ant-o", `[ar]t\d\d-[\w-]{40,}`),
		prefixed("vault-service-token", summarize("vault-service-token"), "hvs.", `[A-Za-z0-9]{24}\b`),
		providerKey(),
		token("telegram-bot-token", "a Telegram bot token",
			search.AtRuns(`(\d{6,16}:AA[\w-]{32,34})(?:[^\w-]|$)`, []string{":aa"}, isDigit)),
		// The first part is the bot's number in base64.
		token("discord-bot-token", "a Discord bot token",
			search.AtLiterals(`\b(?:M[Tjz]|N[DTjz]|O[DT])[A-Za-z0-9]{21,25}\.[\w-]{6}\.[\w-]{27,}`,
				[]string{"mt", "mj", "mz", "nd", "nt", "nj", "nz", "od", "ot"})),
		{
			// gitleaks needs the last line of a key too.
			id: privateKeyRule, category: Secret, summary: summarize(privateKeyRule), rank: byPosition, opaque: true,
			pattern: search.AtLiterals(`-----BEGIN[ A-Z0-9]{0,30}PRIVATE KEY-----(?:\s|\\[nr]){1,40}(?:[A-Za-z0-9+/]{60,}(?:\s|\\[nr]){0,40})+`,
				[]string{"-----begin"}),
		},
		{
			id: privateKeyRule, category: Secret, summary: summarize(privateKeyRule), rank: byPosition, opaque: true,
			// PuTTY's format.
			pattern: search.AtLiterals(`Private-Lines: \d+\s+((?:[A-Za-z0-9+/]{20,}=*\s+)+)Private-MAC`, []string{"private-lines:"}),
		},
		{
			id: urlPasswordRule, category: Secret, summary: "a password in a URL", rank: byGuess, opaque: true, accept: isURLPassword,
			pattern: search.AtLiterals(`:(?://|\\/\\/)[^\s/:"'\x60<>\[\]?#\\]{0,100}:([^\s/"'\x60<>\\]{1,200}|[^\s"'\x60\\@]{8,64})@[\w.\[$%{-]`,
				[]string{"://", `:\/\/`}),
		},
	}
}

const urlPasswordRule = "url-password"

// providerKey is the shape that many providers have taken over from OpenAI. A provider's own rule goes first.
func providerKey() *rule {
	const shape = `\bsk-(?:[A-Za-z0-9]{32,}|(?:proj|svcacct|ant-[a-z]+\d\d)-[\w-]{40,})`
	return &rule{
		id: "sk-api-key", shape: shape, category: Secret, summary: "a model provider's key", rank: byShapeAlone, entropy: 3,
		pattern: search.AtLiterals(shape, []string{"sk-"}),
		accept:  func(h hit) bool { return looksRandom(h.String()) },
	}
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

var (
	// A variable, a format verb, a template, part of a regular expression, or a mask.
	substitution = search.Lazy(`^\$[A-Za-z_]\w*$|^\$\d$|\$[({]|^[#%]?\{.*\}$|^%[a-z]$|%\(|^%\w+%$|^[\[(].*[\])][*+?]?$|^\.[*+]|\.\.\.|…|^[xX*#•._-]+$`)
	portAndPath  = search.Lazy(`^(?:\d+|[$%{]\W?\w+\W?)/`)
	// Words that stand for a password, alone or in a phrase.
	passwordWords = search.Lazy(`(?i)^(?:[a-z_-]*(?:pass(?:w(?:or)?d)?|pwd|secret|token|key|redacted|example|placeholder|changeme|changeit)(?:[_-][a-z_-]*|here)?` +
		`|pw|foo|bar|baz|test|admin|root|guest|x-oauth-basic|p(?:@|%40)ss(?:w[o0]rd)?)(?:\d|123)?$`)
)

func isURLPassword(h hit) bool {
	const shortest, shortestRandom, randomEntropy = 4, 12, 3.3
	password := unescaped(h.String())
	_, user, _ := strings.Cut(string(h.text[h.match.start:h.value.start-1]), "//")
	if utf8.RuneCountInString(password) < shortest || password == user || substitution().MatchString(h.String()) || passwordWords().MatchString(password) {
		return false
	}
	host := leadingHost().FindString(string(h.after()[1:]))
	switch {
	case strings.ContainsAny(h.String(), "/<>"):
		// More often this is a port and a path, or markup.
		return looksRandom(password) && !portAndPath().MatchString(password)
	case isPlaceholderHost(host):
		return words.Share(password) < wordsInGuess && len(password) >= shortestRandom && entropy([]byte(password)) > randomEntropy
	case !strings.Contains(host, "."), strings.HasPrefix(host, "127."), host == "0.0.0.0":
		// A container or this machine, in a set-up for development.
		return looksRandom(password)
	}
	return !isStandIn(password)
}
