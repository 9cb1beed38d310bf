package scan

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// isHarmless knows the values that look like secrets, and are meant to be published.
func isHarmless(h hit) bool { return isPublicKey(h) || isCiphertext(h) || isPublicDigest(h) }

var (
	// An account or a contract on a blockchain. Its private key is longer.
	chainAddress = search.Lazy(`^0x[[:xdigit:]]{40}$`)
	checksum     = search.Lazy(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)
)

// isPublicDigest knows a token's address, and a lockfile's checksum of a package with a name such as "AppAuth".
func isPublicDigest(h hit) bool {
	isLocked := strings.HasSuffix(h.src.Path, ".lock") && bytes.HasSuffix(h.before(), []byte(": "))
	return h.rule.id == genericRule && (chainAddress().MatchString(h.String()) || isLocked && checksum().MatchString(h.String()))
}

// The keys that go into web pages: of Stripe and Clerk, Supabase, PostHog, Mapbox, Datadog, Lob, Flutterwave, New Relic,
// Razorpay, Adyen, Paddle and RevenueCat. The last is a recipient of age.
var publicValue = search.Lazy(`^(?:pk_(?:live|test)_|sb_publishable_|phc_|pk\.[a-zA-Z\d]{60}|pk\.eyJ|pub[0-9a-f]{32}$|(?:live|test)_pub_|(?i:FLWPUBK|NRJS-)|` +
	`rzp_(?:live|test)_|(?:live|test)_(?:[A-Z\d]{32}|[0-9a-f]{27})$|(?:appl|goog)_[A-Za-z\d]{27}$|age1[a-z\d]{58}$)`)

func isPublicKey(h hit) bool {
	// A name cannot make a token with a secret's shape public.
	isGuess := h.rule.rank > byShape && h.rule.shape == ""
	lead := h.text[h.match.start:h.value.start]
	return publicValue().MatchString(h.String()) || isGuess && isPublicName(lowerPieces(string(lead))) ||
		isAnonymousJWT(h.String()) || strings.HasPrefix(h.String(), "AIza") && isInFirebaseConfig(h)
}

func isPublicName(pieces []string) bool {
	name := " " + strings.Join(pieces, " ") + " "
	return containsAny(name, []string{" publishable", " sitekey ", " site key ", " public key ", " publickey ", " anon key ", " search only ", " algolia search key ", " application server key "}) &&
		!sharesWord(pieces, []string{"secret", "private", "password"})
}

// isAnonymousJWT knows the token that Supabase gives to browsers, by its role.
func isAnonymousJWT(token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return false
	}
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1])
	return bytes.Contains(bytes.ReplaceAll(claims, []byte(" "), nil), []byte(`"role":"anon"`))
}

var firebaseField = search.Lazy(`\b(?:authDomain|messagingSenderId)["']?:`)

// isInFirebaseConfig tells the key that identifies an app from Google's other keys, which have the same shape.
func isInFirebaseConfig(h hit) bool {
	const longestConfig = 500
	return bytes.Contains(h.before(), []byte("apiKey")) && firebaseField().Match(h.value.upTo("{}()", longestConfig, h.text).of(h.text))
}

// How a value begins after SOPS, eyaml, Jasypt, Spring, dotenvx, ejson, Ansible, Vault's transit, Jenkins, KMS or openssl has encrypted it.
const cipherMarks = `ENC[\[(]|\{cipher\}|encrypted:[A-Za-z0-9+/]{40}|EJ\[1:|\$ANSIBLE_VAULT;|vault:v\d+:|\{AQAAAB|AQICAH|U2FsdGVkX1`

var (
	cipherStart  = search.Lazy(`^(?:` + cipherMarks + `)`)
	insideCipher = search.Lazy(`(?:` + cipherMarks + `)[^\])]*$`)
)

func isCiphertext(h hit) bool {
	start := h.value.start - search.Run(h.text[:h.value.start], nearContext, isUnquotedByte)
	return cipherStart().Match(h.text[h.value.start:]) || insideCipher().Match(h.text[start:h.value.start]) || isSealed(h)
}

var sealedField = search.Lazy(`^\s*"?encryptedData"?:[\s{]*$`)

// isSealed knows an entry of a Sealed Secret: long base64, right under the field "encryptedData".
func isSealed(h hit) bool {
	const shortest = 40
	start := max(h.value.start-farContext, 0)
	field := bytes.LastIndex(h.text[start:h.value.start], []byte("encryptedData"))
	if field < 0 || len(base64Stretch().Find(h.text[h.value.start:h.value.end+len(h.after())])) < shortest {
		return false
	}
	block := h.text[start+bytes.LastIndexByte(h.text[start:start+field], '\n')+1 : h.value.end]
	heading, entries, _ := bytes.Cut(block, []byte("\n"))
	indent := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
	for line := range bytes.Lines(entries) {
		if indent(line) <= indent(heading) {
			return false
		}
	}
	return sealedField().Match(heading)
}
