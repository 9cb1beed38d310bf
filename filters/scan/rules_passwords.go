package scan

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan/internal/entry"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
	"github.com/hermes-git/hermes-git/filters/scan/internal/words"
)

// passwordRules know a secret by what leads up to it, whatever characters it has.
func passwordRules() []*rule {
	isRandom := func(h hit) bool { return looksRandom(h.String()) }
	password := func(expr string, keywords ...string) *rule {
		return looseGuess(genericRule, summarize(genericRule), search.AtLiterals(expr, keywords), isRandom)
	}
	// These two are looser, and so leave a value to any other rule.
	neighbours := looseGuess(genericRule, summarize(genericRule), search.AtKeywords(nameKeywords, neighbourAt), nil)
	prose := looseGuess(genericRule, summarize(genericRule), search.AtLiterals(labelledInProse, []string{"pass", "pw", "api key", "secret key", "client secret", "access token", "contrase", "senha"}), isLabelledPassword)
	neighbours.rank, prose.rank = byNeighbours, byNeighbours
	return []*rule{
		neighbours, prose,
		// It shares the id of gitleaks' rule for the same thing, so that one allowlist line covers both.
		looseGuess(genericRule, summarize(genericRule), search.AtKeywords(nameKeywords, assignmentAt), isAssignedSecret),
		password(`(?i)(?:password|secret|api_?key)\(`+quotedValue+`\)`, "password(", "secret(", "apikey(", "api_key("),
		// The argument after the user's name, or after what is signed.
		password(`(?:(?:[lL]ogin|[aA]uth=?|Credentials?|jwt\.(?:sign|encode))\(|(?:getConnection|PDO|mysqli_connect)\([^\s,()]{1,200}, ?)[^\s,()]{1,80}, ?`+quotedValue+`[,)]`,
			"login(", "auth(", "auth=(", "credential(", "credentials(", "jwt.sign(", "jwt.encode(", "getconnection(", "pdo(", "mysqli_connect("),
		// What a browser's driver types into a form.
		password(`(?i)password["'\])]{1,4}\.(?:fill|type|send_?keys)\(`+quotedValue, ").fill(", ").type(", ").send"),
		password(`(?i)(?:login|credentials?)\**:\** [\w.@-]{2,40}(?: / |:)([^\s"'\x60/]{8,})(?:\s|$)`, "login:", "login*", "credential"),
		password(`(?:密码|密碼|パスワード|비밀번호)(?:：|:) ?([!-~]{8,})`, "密码", "密碼", "パスワード", "비밀번호"),
		// Addresses that are a key in themselves.
		password(`discord(?:app)?\.com/api(?:/v\d+)?/webhooks/\d+/([\w-]{60,})`, "discord.com/api/", "discordapp.com/api/"),
		password(`azurewebsites\.net/[^\s?]{1,200}\?(?:\S{1,200}&)?code=([\w%+/=-]{30,})`, "azurewebsites.net/"),
		password(`(?:/bot/v2/hook/|\.make\.com/|/with/key/|/build_hooks/|/integrations/deploy/\w+/|/deploy/srv-\w+\?key=|/private-)([A-Za-z0-9-]{10,})(?:/basic\.ics|[^\w./-]|$)`,
			"/bot/v2/hook/", ".make.com/", "/with/key/", "/build_hooks/", "/integrations/deploy/", "/deploy/srv-", "/basic.ics"),
		looseGuess(urlPasswordRule, "a token in a URL",
			search.AtLiterals(`\b(?:https?|rediss?)://([\w-]{20,})(?::|:x-oauth-basic)?@[\w.:-]+(?:/\d+\b)?`, []string{"@"}), isTokenInURL),
		// A line of .netrc.
		password(`login \S{1,80} password `+bareValue, "login "),
		looseGuess("bearer-token", "a bearer token",
			search.AtLiterals(`(?i)(?:bearer +|authorization(?:",\s*"value)?(?:["'\]:=, ]{1,6}(?:token|api-?key|bot|ssws) +|["']?: ["']?))([\w.~+/|-]{16,}=*)`,
				[]string{"bearer", "authorization"}), isRandom),
		looseGuess("basic-auth", "a password in an HTTP header", search.AtLiterals(`\bBasic +([A-Za-z0-9+/]{12,}=*)`, []string{"basic "}), isBasicPassword),
		// Go's MySQL driver and Oracle's JDBC driver have addresses that are no URLs.
		looseGuess(urlPasswordRule, "a password in a connection string",
			search.AtRuns(`[^:]*:(\S{8,100})@tcp\(`, []string{"@tcp("}, isUnquotedByte), isRandom),
		looseGuess(urlPasswordRule, "a password in a connection string",
			search.AtLiterals(`(?:jdbc:oracle:\w+:|sqlplus )\w+/(\S{8,100})@`, []string{"jdbc:oracle:", "sqlplus "}), isRandom),
	}
}

func looseGuess(id, summary string, pattern *search.Pattern, accept func(hit) bool) *rule {
	return &rule{id: id, category: Secret, summary: summary, rank: byLooseGuess, opaque: true, pattern: pattern, accept: accept}
}

var nameKeywords = []string{"pass", "pw", "psk", "secret", "token", "key", "masterauth"}

// Sentry's address has a public key in that place, and ends in a project's number.
var sentryAddress = search.Lazy(`@.*(?:sentry|/\d+$)`)

func isTokenInURL(h hit) bool {
	return looksRandom(h.String()) && !sentryAddress().Match(h.match.of(h.text))
}

func isAssignedSecret(h hit) bool {
	lead := string(h.text[h.match.start:h.value.start])
	return looksRandom(h.String()) || isPasswordsName(lead) && looksChosen(h.String()) && (countMarks(h.String()) > 0 || !mayBeIdentifier(h, lead))
}

func isPasswordsName(name string) bool {
	return containsAny(strings.ToLower(name), []string{"pass", "pw", "psk"})
}

// A setting's name in capitals, or an option, may be followed by its value after a comma.
var assigns = search.Lazy(`[=:>]|^-|^[A-Z\d_]+["' \t]|(?i:^password[ \t])`)

// mayBeIdentifier reports whether words with capitals and digits are likely a variable, or one in a list of names.
func mayBeIdentifier(h hit, lead string) bool {
	isQuoted := strings.ContainsAny(lead[len(lead)-1:], "\"'`>")
	isInString := bytes.ContainsAny(h.after(), `"'`) && (bytes.HasPrefix(h.after(), []byte(";")) || bytes.ContainsAny(h.after()[:1], `"'&`))
	return !assigns().MatchString(lead) || !isQuoted && !isInString && filters.IsProgram(h.src.Path)
}

// The value may end a sentence, or stand in Markdown's emphasis.
const labelledInProse = `(?i)\b(?:pass(?:wor[dt]|phrase|code|wd)?|pwd?|api key|secret key|client secret|access token|contraseña|senha|mot de passe ?)(?: (?:for|to|of) [^\n:]{1,40}?| \([\w ]{1,20}\))?` +
	`\**(?::| is(?: now)?:?| was| -|(?: is| was| has been)? (?:changed|reset|set) to)(?:\**|</\w+>) +["'\x60*]{0,2}([^\s"'\x60]{7,}[^\s"'\x60.,;:)*])`

var linkOrField = search.Lazy(`\]\(|^[a-z]\w*(?:\.[a-z]\w*){2,}\W*$`)

func isLabelledPassword(h hit) bool {
	word, _, _ := bytes.Cut(h.text[h.value.start:h.value.end+len(h.after())], []byte(" "))
	isCode := filters.IsProgram(h.src.Path) && isCodeOrMinified(word) || linkOrField().Match(word)
	isTestResult := bytes.HasPrefix(h.match.of(h.text), []byte("PASS:"))
	return (looksRandom(h.String()) || isChosenInProse(h)) && !isCode && !isTestResult
}

var sentenceEnd = search.Lazy(`^["'\x60*]*(?:\.\s|\.?\s*$)`)

// isChosenInProse asks for the end of a sentence, since "the password is AES256-encrypted" only describes one.
func isChosenInProse(h hit) bool {
	isPassword := bytes.HasPrefix(bytes.ToLower(h.match.of(h.text)), []byte("passw"))
	return isPassword && !filters.IsProgram(h.src.Path) && looksChosen(h.String()) && !strings.ContainsAny(h.String(), "-_") && sentenceEnd().Match(h.after())
}

func isUnquotedByte(b byte) bool { return b > ' ' && b != '"' && b != '\'' && b != '`' }

func isBasicPassword(h hit) bool {
	plain, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(h.String(), "="))
	_, password, hasUser := strings.Cut(string(plain), ":")
	return err == nil && hasUser && looksRandom(password)
}

var (
	// The last word of a name that holds a secret: PGPASSWORD, client_secret, apiKey.
	secretEndings = strings.Fields("password passwd passphrase requirepass storepass keypass rootpw bindpw masterauth secret token apikey secretkey privatekey accesskey")
	secretWords   = strings.Fields("pass pw pwd psk")
	kindsOfKey    = strings.Fields("access account api app auth client encryption hmac jwt master preshared private secret shared signing subscription")
	// These may follow that word: SECRET_KEY_BASE, DB_PASSWORD_PROD.
	qualifiers = strings.Fields("base dev live prod production staging string v value")
	// Tokens that say where a listing goes on, or guard one form.
	harmlessTokens = strings.Fields("continuation csrf next page pagination sync xsrf")
)

func isSecretsName(name string) bool {
	pieces := slices.Collect(words.Pieces(name))
	for i, piece := range slices.Backward(pieces) {
		last, previous := strings.ToLower(piece), strings.ToLower(pieces[max(i-1, 0)])
		switch {
		case isDigit(last[0]) || slices.Contains(qualifiers, last):
			continue
		case last == "key":
			return slices.Contains(kindsOfKey, previous)
		case last == "token":
			return !slices.Contains(harmlessTokens, previous)
		}
		return slices.Contains(secretWords, last) || slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(last, ending) })
	}
	return false
}

const (
	// What may stand between a name and its operator: the end of a subscript, or a type.
	nameEnd = `["'\x60]?\]?(?:: ?&?\w+\??| string)?`
	// name="password" value="…" in XML, and the same on two lines in Kubernetes and JSON.
	valueField  = `["']?,?\s+["']?value["']?[ \t]*[=:]`
	quotedValue = `[bruN@]?(?:"([^\s"]{8,})"|'([^\s']{8,})'|\x60([^\s\x60]{8,})\x60)`
	operator    = `(?::=|=>|<-|\?=|\|\|=|[=:])`
	// A formatter puts a long value in brackets on the next line, and Python has triple quotes.
	valueStart = `(?:\*\*|[ \t]*(?:\(\s+|""|''))?`
	// A setting, a shell's default, a label in Markdown, or YAML's block of text.
	bareLink  = `[ \t]*(?:\?=|[=:])(?:\*\*|[ \t]*[>|]-?\r?\n|[ \t]*\$\{\w+:-)?`
	bareValue = `([^\s"'\x60\\]{8,})`
)

var (
	assignment = search.Lazy(`^(?:` +
		`(?:` + valueField + `|` + nameEnd + `[ \t]*` + operator + valueStart + `| is|["'],|(?:["'][)\]])?[ \t]*(?:\|\||\?\?|or)|)[ \t]*` + quotedValue +
		`|>([^\s<]{8,})</` +
		`|(?:` + valueField + `|` + bareLink + `|[ \t])[ \t]*` + bareValue + `)`)
	// What may come before a setting that has its line to itself.
	settingIndent = search.Lazy(`^[ \t]*(?:(?:export|set|ENV|ARG|-|#|//\S*:)[ \t]*)?(?:\*\*)?$`)
)

// assignmentAt matches a secret's name around a keyword, and the value that it is given.
func assignmentAt(text []byte, keyword int) []int {
	const longestAssignment = 300
	start, end := nameAround(text, keyword)
	rest := text[end:min(end+longestAssignment, len(text))]
	if !hasOddStretch(rest) || !isSecretsName(string(text[start:end])) {
		return nil
	}
	match := assignment().FindSubmatchIndex(rest)
	if match == nil {
		return nil
	}
	group := 2 + slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 })
	value := span{match[group], match[group+1]}.shift(end)
	if isBare := group == len(match)-2; isBare {
		if value = bareValueIn(text, span{start, end}, value); value.length() == 0 {
			return nil
		}
	}
	return []int{start, value.end, value.start, value.end}
}

func nameAround(text []byte, keyword int) (start, end int) {
	start, end = keyword-search.Run(text[:keyword], longestName, isNameByte), keyword
	for end < len(text) && end < keyword+longestName && isNameByte(text[end]) {
		end++
	}
	return start, end
}

// neighbourAt matches the value of a secret's name that is on another line, or in another field. The
// match leaves out the name, so that an edit between the two does not report an old value.
func neighbourAt(text []byte, keyword int) []int {
	start, end := nameAround(text, keyword)
	name := string(text[start:end])
	isList := containsAny(strings.ToLower(name), []string{"passwords", "api_keys", "apikeys"}) && isSecretsName(strings.TrimRight(name, "sS"))
	if end == len(text) || !strings.ContainsRune("\"'`]:=<>* \t\r\n", rune(text[end])) || name != "--key" && !isSecretsName(name) && !isList {
		return nil
	}
	found, ok := entry.ValueOf(text, start, end)
	value := text[found.Start:found.End]
	if !ok || found.Bare && isCodeOrMinified(value) {
		return nil
	}
	if isChosen := isPasswordsName(name) && !found.Listed && looksChosen(string(value)); !isChosen && !looksRandom(string(value)) {
		return nil
	}
	return []int{found.Start, found.End}
}

// hasOddStretch spares the slow expression most names: it asks for 8 bytes without a space soon after one.
func hasOddStretch(rest []byte) bool {
	const reach, shortest = 72, 8
	return len(rest) > 0 && strings.ContainsRune("\"'`]:=?> \t\r\n", rune(rest[0])) && search.HasRun(rest, reach, shortest, func(b byte) bool { return b > ' ' })
}

// bareValueIn finds the end of a value that has no quotes. It is empty if the value is code or prose.
func bareValueIn(text []byte, name, value span) span {
	link := text[name.end:value.start]
	lineStart := name.upTo("\n", neighbourhood, text).start
	after := bytes.TrimLeft(text[value.end:min(value.end+neighbourhood, len(text))], " \t\r")
	endsLine := len(after) == 0 || after[0] == '\n' || after[0] == '#'
	if publicQuery().Match(text[max(name.start-longestName, 0):name.start]) {
		return span{}
	}
	isOption := text[name.start] == '-'
	// With only a space after it, a short name is more likely a variable's, before its type.
	isDeclaration := len(bytes.TrimSpace(link)) == 0 && name.length() < len("password") && !bytes.HasPrefix(name.of(text), []byte("--"))
	switch {
	case isDeclaration:
		return span{}
	case endsLine && (settingIndent().Match(text[lineStart:name.start]) || bytes.Contains(link, []byte("\n"))) && !isCode(value.of(text)):
		return value
	case string(link) != "=" && (!isOption || string(link) != " "):
		return span{}
	}
	// A connection string, a query or a command line goes on after the value.
	if end := bytes.IndexByte(value.of(text), ';'); end >= 0 {
		value.end = value.start + end
		// ODBC quotes a value with braces.
		if text[value.start] == '{' && text[value.end-1] == '}' {
			value = span{value.start + 1, value.end - 1}
		}
	}
	if end := nextParameter().FindIndex(value.of(text)); end != nil {
		value.end = value.start + end[0]
	}
	if written := string(value.of(text)); !isDense(written) && !looksChosen(written) || isCodeOrMinified(value.of(text)) {
		return span{}
	}
	return value
}

// isDense reports whether a value is mostly letters and digits, in no order.
func isDense(value string) bool {
	turns, neighbours := words.Turns(value)
	return 2*neighbours >= len(value) && 2*turns >= neighbours
}

var (
	// A badge's token is there to be published, and so is one in a manual's example.
	publicQuery   = search.Lazy(`(?:\.svg|example\.(?:com|org)/\S*)[?#&]$`)
	nextParameter = search.Lazy(`&\w{3,}=|,\w{2,}=`)
	// A call, a subscript or a chain of fields, and what may end it in a list.
	expression = search.Lazy(`^[!&*@$]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[(\[<].*[)\]>][,;:]?|[(\[]|\)*[,;]|\)+:?)$|^[(\[{].*[)\]}][,;]?$`)
	minified   = search.Lazy(`[,(][\w$]{1,3}[=.(),]|\|\||&&|\(\)`)
)

func isCode(value []byte) bool { return expression().Match(value) }

func isCodeOrMinified(value []byte) bool { return isCode(value) || minified().Match(value) }
