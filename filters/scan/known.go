package scan

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters/scan/internal/dotenv"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
	"github.com/hermes-git/hermes-git/filters/scan/internal/words"
)

// EnvFile is one of the user's .env files. Its secrets are findings in any other file, whatever their shape.
type EnvFile struct {
	Path    string
	Content []byte
}

const knownValueRule = "known-value"

// Known are the secrets of some .env files.
type Known []knownValue

// knownValue is a secret of the user's, with the name and the file that it is kept under.
type knownValue struct {
	value, name, file string
	spellings         []string
}

// KnownIn finds the secrets of some files.
func KnownIn(files []EnvFile) (known Known) {
	for _, file := range files {
		known = append(known, knownValuesIn(file)...)
	}
	return known
}

// rules has one rule for each secret. isOld tells those that the repository has already.
func (k Known) rules(isOld func(src Source, value string) bool) (rules []*rule) {
	for _, known := range k {
		rules = append(rules, &rule{
			id: knownValueRule, category: Secret, summary: "the value of " + known.name + " in " + notPlain().ReplaceAllString(known.file, "?"),
			rank: byKnownValue, opaque: true,
			pattern: search.InWhole(known.spellings, known.occurrences),
			accept: func(h hit) bool {
				return h.src.Path != known.file && !isOld(h.src, known.value) && !isOld(h.src, h.String())
			},
		})
	}
	return rules
}

// A file's name must not bring control characters into a summary.
var notPlain = search.Lazy(`[^ -~]`)

// Redact masks these secrets, and all that the package's Redact does.
func (k Known) Redact(text string) string {
	return redact(text, k.find(text, func(string) bool { return false }))
}

// Mask masks only these secrets, so it spares the cost of the built-in rules. isPublic is asked about those that the text has.
func (k Known) Mask(text string, isPublic func(value string) bool) string {
	return replace(text, k.find(text, isPublic), func(string) string { return mask })
}

func (k Known) find(text string, isPublic func(value string) bool) (found []span) {
	for _, known := range k {
		if matches := known.occurrences([]byte(text)); len(matches) > 0 && !isPublic(known.value) {
			for _, match := range matches {
				found = append(found, span{match[0], match[1]})
			}
		}
	}
	return found
}

// spellingsOf adds the forms that a value takes in a URL, HTML, JSON, CSV, SQL, a shell or Compose, and in base64, where a short one is not decoded.
func spellingsOf(value string) []string {
	spellings := []string{
		value, url.QueryEscape(value), strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), (&url.URL{Path: value}).EscapedPath(),
		strings.Trim(strconv.QuoteToASCII(value), `"`), base64Of(value),
	}
	// After a user's name, base64 groups the bytes in one of three ways.
	if len(value) > shortestPassword+2 {
		spellings = append(spellings, base64Of(value[1:]), base64Of(value[2:]))
	}
	const markup = `& &amp; < &lt; > &gt; `
	for _, escapes := range []string{
		markup, markup + `" &quot; ' &apos;`, markup + `" &quot; ' &#39;`, markup + `" &quot; ' &#x27;`,
		`\ \\`, `\ \\ ' \'`, `" ""`, `' ''`, `' '\''`, `$ $$`, `$ \$`,
	} {
		spellings = append(spellings, strings.NewReplacer(strings.Fields(escapes)...).Replace(value))
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

// base64Of leaves out the last bytes, whose digits depend on what follows.
func base64Of(text string) string {
	return base64.StdEncoding.EncodeToString([]byte(text[:len(text)/3*3]))
}

func (k knownValue) occurrences(text []byte) (matches [][]int) {
	for _, value := range k.spellings {
		for _, at := range search.Offsets(text, value) {
			matches = append(matches, []int{at, at + len(value)})
		}
	}
	return matches
}

var (
	passwordInURL = search.Lazy(`://([^\s/:@]*):(\S+)@`)
	// A token that is all of a URL's login, or follows its kind in a header.
	innerToken = search.Lazy(`(?:://([\w-]{20,})@|Bearer (\S+))`)
	// A user's name and a password, alone or as Go's MySQL driver takes them.
	loginPair = search.Lazy(`^[\w.@-]+:([^\s/]\S*?)(@tcp\(.*)?$`)
	// A setting inside a connection string, a query or a JSON value.
	innerSetting = search.Lazy(`([\w.-]+)(?:=|": ?")([^\s;&,"']+)`)
)

func knownValuesIn(file EnvFile) (values []knownValue) {
	// A password that is also the name of the user or of the database is a stand-in.
	taken := map[string]bool{}
	assignments := dotenv.Assignments(decode(file.Content))
	for _, a := range assignments {
		taken[a.Value] = taken[a.Value] || namesAnAccount().MatchString(a.Name)
	}
	for _, a := range assignments {
		for _, value := range secretsOf(a) {
			if !taken[value] && isDistinctive(value) {
				taken[value], values = true, append(values, knownValue{value, a.Name, file.Path, spellingsOf(value)})
			}
		}
	}
	return values
}

var (
	namesAnAccount = search.Lazy(`(?i)_(?:user|username|db|database)$`)
	namesALogin    = search.Lazy(`(?i)(?:auth|credentials?|creds|login)$`)
	listedKey      = search.Lazy(`^\w[\w+/=-]{11,}$`)
)

// secretsOf returns a value that is a secret as a whole, and the secrets inside any value.
func secretsOf(a dotenv.Assignment) (secrets []string) {
	if isSecretSetting(a.Name, a.Value) {
		// Each line of a key counts, since lines are what is added.
		for line := range strings.Lines(a.Value) {
			if line = strings.TrimSpace(line); line == a.Value || looksRandom(line) {
				secrets = append(secrets, line)
			}
		}
		// So does each key of a list, and what follows a user's name or "base64:".
		for item := range strings.SplitSeq(a.Value, ",") {
			if item = strings.TrimSpace(item[strings.LastIndexByte(item, ':')+1:]); listedKey().MatchString(item) && looksRandom(item) {
				secrets = append(secrets, item)
			}
		}
	}
	for _, match := range passwordInURL().FindAllStringSubmatch(a.Value, -1) {
		if user, password := match[1], match[2]; password != user {
			plain, _ := url.PathUnescape(password)
			secrets = append(secrets, password, plain)
		}
	}
	name := strings.ToLower(a.Name)
	if end := a.Value[strings.LastIndexAny(a.Value, "/=")+1:]; containsAny(name, []string{"hook", "rpc"}) && end != a.Value && looksRandom(end) {
		secrets = append(secrets, end)
	}
	if match := loginPair().FindStringSubmatch(a.Value); match != nil && (match[2] != "" || namesALogin().MatchString(a.Name)) {
		secrets = append(secrets, match[1])
	}
	// Sentry's address has a public key there.
	if match := innerToken().FindStringSubmatch(a.Value); match != nil && !containsAny(name, []string{"sentry", "dsn"}) && looksRandom(match[1]+match[2]) {
		secrets = append(secrets, match[1]+match[2])
	}
	for _, match := range innerSetting().FindAllStringSubmatch(a.Value, -1) {
		if isSecretSetting(match[1], match[2]) {
			secrets = append(secrets, match[2])
		}
	}
	return secrets
}

var (
	// These may name a secret (STRIPE_KEY, SECRET_FOR_CI) or something plain (SORT_KEY, TOKEN_URL).
	secretHints = strings.Fields("auth cookie credential credentials creds jwt key keys pat salt secret secrets sig token tokens")
	// These name one even in the middle of a name, unless it ends like a setting about one.
	passwordHints = strings.Fields("adminpass dbpass dbpwd mnemonic pass passcode passphrase passwd password pepper pw pwd")
	// In a .env file, these name one too.
	endsLikeASecret = search.Lazy(`(?i)_salt$|(?:seed|recovery)_phrase$|wallet_seed$|license_key$|redis_auth$`)
	plainEndings    = strings.Fields("algorithm arn class dir domain email encoder endpoint expiration expires expiry field file hash hasher header host id length " +
		"mode ms name path pattern policy provider regex route seconds subject table template through timeout ttl type uri url user username")
)

func isSecretSetting(name, value string) bool {
	pieces := lowerPieces(name)
	switch {
	case len(pieces) == 0, isPublicName(pieces), publicValue().MatchString(value), cipherStart().MatchString(value):
		return false
	case isSecretsName(name), endsLikeASecret().MatchString(name):
		return true
	case slices.Contains(plainEndings, pieces[len(pieces)-1]):
		return false
	}
	return sharesWord(pieces, passwordHints) || sharesWord(pieces, secretHints) && looksRandom(value)
}

var (
	// A variable, a template, a path, a key's file, a round number or a mask.
	notASecret = search.Lazy(`^\$[A-Z_][A-Z_\d]*$|\$\{.*\}|\$\(.*\)|^<.*>$|^\[[\w -]*\]$|\{\{.*\}\}|^(?:~|\.\.?)/|^/[a-z]+/|^[\w./-]+\.(?:pem|key|json|p8|p12|pfx|jks)$|^\d+0000$|^op://|\.\.\.|(?i:xxxxx)|\*\*\*`)
	// Words that tell the reader to put something else there.
	instruction = search.Lazy(`^(?:(?:change|replace|your|example|placeholder|dummy|sample|insert|insecure)[a-z]*|here|todo|fake|fill|enter|paste|generate|production)$`)
)

// isDistinctive reports whether a value is unlikely to turn up in another file by chance, or by design.
func isDistinctive(value string) bool {
	const shortest, shortestInSmallLetters = 8, 16
	length, isSmallLetters := utf8.RuneCountInString(value), strings.Trim(value, "abcdefghijklmnopqrstuvwxyz") == ""
	if length < shortest || isSmallLetters && length < shortestInSmallLetters {
		return false
	}
	isInstruction := words.Share(value) >= wordsInToken && slices.ContainsFunc(lowerPieces(value), instruction().MatchString)
	return !isInstruction && !isStockPhrase(value) && !notASecret().MatchString(value)
}
