package scan

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
	"github.com/hermes-git/hermes-git/filters/scan/internal/words"
)

// How much of a value must be words for it to be no secret. A token's own prefix may be a word, so it needs more.
const (
	wordsInGuess = 0.65
	wordsInToken = 0.85
)

var (
	// A variable, a template, a format, a path, an address, a regular expression, a number, or something shortened.
	notLiteral = search.Lazy(`^\$[A-Z_][A-Z_\d]*$|^\$[a-z_][a-z_\d]*$|\$\{[\w.:-]+\}|^\$[({]|\{\{.*\}\}|#\{\w.*\}|^\^.*\$$|\{[a-z_.]+\}|^<.*>$|%\(\w+\)|^%\w+%$|` +
		`^(?:~|\.\.?)/|^/[a-z]+/|://|\.\.\.|…|\*\*\*|\\[dwsux]|^ENC[(\[]|^arn:|^\w+@\w+\.[a-z]+$|\[.*(?:a-z|A-Z|0-9)|^-?0x[[:xdigit:]]{1,16}$`)
	// bcrypt, crypt, Argon2 and Django write these.
	passwordHash = search.Lazy(`^\$(?:2[abxy]?|[156y]|apr1|argon2\w*|pbkdf2[\w-]*|scrypt)\$|^(?:pbkdf2|sha\d+|md5|scrypt|argon2|bcrypt)\w*[$:-]`)
	// People spell a placeholder with digits for letters: "p@ssw0rd", "s3cr3t".
	respelled    = strings.NewReplacer("0", "o", "1", "i", "3", "e", "4", "a", "5", "s", "@", "a", "$", "s")
	standIns     = strings.Fields("passw secret example sample dummy changeme placeholder redacted strong xxxxx 12345 abcde")
	shortStandIn = strings.Fields("test fake mock your demo")
)

// looksRandom is the test for a value that nothing but its position makes a secret.
func looksRandom(value string) bool {
	const shortest, fewestTurns, neighboursPerTurn = 8, 3, 4
	turns, neighbours := words.Turns(value)
	// Punctuation leaves fewer neighbours, so it counts too.
	hasEnough := turns >= fewestTurns || turns > 0 && turns+countMarks(value) > fewestTurns
	isMixed := hasEnough && turns*neighboursPerTurn >= neighbours
	return len(value) >= shortest && isMixed && words.Share(value) < wordsInGuess && isLiteral(value)
}

// looksChosen knows a password that a person has built to satisfy a form: words, a digit and a mark.
func looksChosen(value string) bool {
	hasEachKind := countMarks(value) > 0 && strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value)
	return hasEachKind && !containsAny(respelled.Replace(strings.ToLower(value)), []string{"pass", "admin"}) &&
		!strings.Contains(value, "123") && !strings.ContainsAny(value, "()[]{}<>%$") && isLiteral(value)
}

func isLiteral(value string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) &&
		!isStandIn(value) && !notLiteral().MatchString(value) && !passwordHash().MatchString(value)
}

// countMarks counts the kinds of punctuation in value that password generators like.
func countMarks(value string) (kinds int) {
	for _, mark := range "!#$%&*?@^~" {
		if strings.ContainsRune(value, mark) {
			kinds++
		}
	}
	return kinds
}

func isStandIn(value string) bool {
	lower := strings.ToLower(value)
	return containsAny(lower, standIns) || containsAny(respelled.Replace(lower), standIns) ||
		slices.ContainsFunc(slices.Collect(words.Pieces(value)), func(piece string) bool { return slices.Contains(shortStandIn, strings.ToLower(piece)) })
}

// A name that says that its value is a hash, or public.
var harmlessName = search.Lazy(`(?:hash|sha-?\d*|md5|digest|checksum|fingerprint|thumbprint|commit|client-?id|websocket-key)(?:es|s)?\W*$`)

// isNamedAsSecret tells a key from the digest of one. Telegram's "api_hash" is a key.
func isNamedAsSecret(h hit) bool {
	name := strings.ReplaceAll(strings.ToLower(string(h.text[h.match.start:h.value.start])), "_", "")
	return !harmlessName().MatchString(name) || strings.Contains(name, "apihash")
}

var base64Stretch = search.Lazy(`[A-Za-z0-9+/]{16,}`)

// hasKeyMaterial tells a key from a template, or from code that looks for a key's first and last lines.
func hasKeyMaterial(h hit) bool {
	return slices.ContainsFunc(base64Stretch().FindAll(h.value.of(h.text), -1), func(stretch []byte) bool {
		return words.Share(string(stretch)) < wordsInGuess
	})
}

// isNoSampleJWT knows the token that manuals copy from jwt.io, by its subject.
func isNoSampleJWT(h hit) bool {
	return !strings.Contains(h.String(), "."+base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"1234567890","`)))
}
