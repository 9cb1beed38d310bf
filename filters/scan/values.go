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

const shortestPassword = 8

var (
	// A variable, a template, a format, a path, an address, a regular expression, a number, or something shortened.
	notLiteral = search.Lazy(`^\$[A-Z_][A-Z_\d]*$|^\$[a-z_][a-z_\d]*$|\$\{[\w.:-]+\}|^\$[({]|\{\{.*\}\}|#\{\w.*\}|^\^.*\$$|\{[a-z_.]+\}|^<.*>$|%\(\w+\)|^%\w+%$|` +
		`^(?:~|\.\.?)/|^/[a-z]+/|://|\.\.\.|…|\*\*\*|\\[dwsux]|^ENC[(\[]|^arn:|^\w+@\w+\.[a-z]+$|\[.*(?:a-z|A-Z|0-9)|^-?0x[[:xdigit:]]{1,16}$`)
	// bcrypt, crypt, Argon2, Django and LDAP write these.
	passwordHash = search.Lazy(`^\$(?:2[abxy]?|[156y]|apr1|argon2\w*|pbkdf2[\w-]*|scrypt)\$|^(?:pbkdf2|sha\d+|md5|scrypt|argon2|bcrypt)\w*[$:-]|^\{(?:S?SHA\d*|bcrypt|CRYPT)\}`)
	// People spell a placeholder with digits for letters: "p@ssw0rd", "s3cr3t".
	respelled    = strings.NewReplacer("0", "o", "1", "i", "3", "e", "4", "a", "5", "s", "@", "a", "$", "s")
	standIns     = strings.Fields("passw secret example sample dummy changeme placeholder redacted strong xxxxx 12345 abcde")
	shortStandIn = strings.Fields("test fake mock your demo")
)

// looksRandom is the test for a value that nothing but its position makes a secret.
func looksRandom(value string) bool {
	const fewestTurns, neighboursPerTurn = 3, 4
	turns, neighbours := words.Turns(value)
	// Punctuation leaves fewer neighbours, so it counts too.
	hasEnough := turns >= fewestTurns || turns > 0 && turns+countMarks(value) > fewestTurns
	isMixed := hasEnough && turns*neighboursPerTurn >= neighbours
	return len(value) >= shortestPassword && isMixed && words.Share(value) < wordsInGuess && isLiteral(value)
}

// looksChosen knows a password that a person has built to satisfy a form: words and a digit, with a mark or with capitals and small letters.
func looksChosen(value string) bool {
	hasBothCases := value != strings.ToLower(value) && value != strings.ToUpper(value)
	isMarked := countMarks(value) > 0 && strings.ToLower(value) != strings.ToUpper(value)
	hasDigit := strings.ContainsAny(termWithDigits().ReplaceAllString(value, ""), "0123456789")
	// One word and "123" is what tests use.
	isLazy := strings.Contains(value, "123") && len(lowerPieces(value)) <= 2 || isStockPhrase(value) ||
		containsAny(respelled.Replace(strings.ToLower(value)), []string{"pass", "admin", "pwd"})
	return len(value) >= shortestPassword && hasDigit && (isMarked || hasBothCases && !strings.ContainsAny(value, "./:,=")) &&
		!isLazy && !strings.ContainsAny(value, "()[]{}<>%$") && isLiteral(value)
}

var (
	termWithDigits = search.Lazy(`(?i)base\d\d|sha-?\d+|utf-?\d+|int\d+|md5|argon2|pbkdf2|oauth2|web3|x509|i18n|2fa|v\d$`)
	stockPhrase    = search.Lazy(`^(?:a|access|admin|and|api|app|auth|client|correct|database|db|default|demo|dev|development|hello|invalid|is|jwt|key|` +
		`letmein|local|long|me|minio|mongo|my|mysql|new|not|old|only|pass|password|postgres|private|pwd|qwerty|random|real|redis|refresh|root|safe|secret|secure|` +
		`session|sk|some|string|strong|super|test|testing|the|this|token|top|unset|user|valid|value|very|welcome|word|world|wrong|0?1234\d*|\d{1,3}(?:\W|$)|[\W_])+$`)
)

// isStockPhrase knows the values that everyone makes up, such as "super-secret-key" and "Welcome123!".
func isStockPhrase(value string) bool {
	lower := strings.ToLower(value)
	return !strings.ContainsFunc(value, func(r rune) bool { return r > '~' }) &&
		(stockPhrase().MatchString(lower) || stockPhrase().MatchString(respelled.Replace(lower)))
}

func lowerPieces(text string) (pieces []string) {
	for piece := range words.Pieces(text) {
		pieces = append(pieces, strings.ToLower(piece))
	}
	return pieces
}

func sharesWord(pieces, others []string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return slices.Contains(others, piece) })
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
	return containsAny(lower, standIns) || containsAny(respelled.Replace(lower), standIns) || sharesWord(lowerPieces(value), shortStandIn)
}

// A name that says that its value is a hash, public, or only there to find something by.
var harmlessName = search.Lazy(`(?:hash|sha-?\d*|md5|digest|checksum|fingerprint|thumbprint|commit|client-?id|websocket-key|` +
	`(?:cache|idempotency|partition|dedupe?|recv)-?keys?|(?:page|pagination|continuation)-?token)(?:es|s)?\W*$`)

// isNamedAsSecret tells a key from the digest of one. Telegram's "api_hash" is a key.
func isNamedAsSecret(h hit) bool {
	name := strings.ReplaceAll(strings.ToLower(string(h.text[h.match.start:h.value.start])), "_", "")
	isFingerprint := containsAny(name, []string{"gpg", "pgp"}) && fingerprint().MatchString(h.String())
	return !harmlessName().MatchString(name) && !isFingerprint || strings.Contains(name, "apihash")
}

var fingerprint = search.Lazy(`^[0-9A-F]{40}$`)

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
