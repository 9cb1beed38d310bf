package scan

import (
	"bytes"
	"net/url"
	"regexp"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// loginRules find what browsers and HTTP clients save: cookies, signed addresses and exported passwords.
func loginRules() []*rule {
	define := func(id, summary string, pattern *search.Pattern) *rule {
		return &rule{id: id, category: Secret, summary: summary, rank: byContext, opaque: true, pattern: pattern}
	}
	cookie := func(pattern *search.Pattern) *rule { return define("saved-cookie", "a saved login", pattern) }
	pairs := func(pair func() *regexp.Regexp, keywords ...string) *rule {
		return cookie(search.InWhole(keywords, func(text []byte) [][]int { return secretCookies(pair().FindAllSubmatchIndex(text, -1), text) }))
	}

	// A cookie may have 4 KB, and a table's heading is far from its last row.
	object := cookie(search.AtKeywords([]string{`domain"`, `domain'`, "domain:", "httponly"}, cookieObjectAt))
	export := define(genericRule, "a saved password", search.InWhole([]string{"pass", "pwd"}, passwordColumn))
	object.far, export.far, export.path = true, true, spreadsheets
	table := define(genericRule, "a password in a table", search.InWhole([]string{"| password", "|password", "*password*"}, passwordsInMarkdown))

	signed := define("signed-url", "the signature of a signed address", search.AtRuns(
		`(?i)(?:amp;|u0026)?(?:x-[a-z]+-|q-|temp_url_)?sig(?:nature)?\\?=([\w%+/~.-]{20,}=*)`, []string{"sig=", "signature=", `signature\=`}, isNameByte))
	signed.accept = isSignature

	return []*rule{
		object, export, table, signed,
		cookie(search.AtKeywords([]string{"cookie", "-b "}, cookieListAt)),
		pairs(jarLine, "\ttrue\t/", "\tfalse\t/"),
		pairs(storedLogin, `"localstorage"`, `"cookies"`),
		pairs(cookieCall, "cookie(", "cookie{", "cookies.set("),
		pairs(namedCookie, "phpsessid", "jsessionid", "connect.sid", "li_at", "session_cookie", "auth_cookie"),
	}
}

const loginWords = `(?:auth|sess|jwt|sid|login|remember)`

// In each of these, the first group is a cookie's name and the second its value.
var (
	// The format of curl, wget and Netscape.
	jarLine = search.Lazy(`\t(?:TRUE|FALSE)\t/\S*\t(?:TRUE|FALSE)\t\d*\t([^\t\n]+)\t(\S+)`)
	// What Playwright saves of a page's storage.
	storedLogin = search.Lazy(`(?i)"name":\s*"([^"]*` + loginWords + `[^"]*)",\s*"value":\s*"([^"\\]+)"`)
	// A call that sets one.
	cookieCall = search.Lazy(`[cC]ookies?(?:\.set)?[({]+(?:["']?[nN]ame["']?: ?)?["']([\w.-]+)["'], ?(?:["']?[vV]alue["']?: ?)?["']([^\s"']+)`)
	// Names that only a login's cookie has.
	namedCookie = search.Lazy(`\b(PHPSESSID|JSESSIONID|connect\.sid|li_at|(?i:(?:session|auth)_cookie))["']?(?:=|: ?["']| = ["'])([\w%.+/-]+)`)
	headerPair  = search.Lazy(`([\w.%$-]+)=\\?"?([^\s;,"'\\\x60]+)`)
	mapPair     = search.Lazy(`([\w.%$-]+)["']?: ?["']([^\s"']+)["']`)
)

// Cookies that count visits, pick a server or guard a form are no login.
var harmlessCookie = search.Lazy(`(?i)^(?:_g(?:a|id|cl)|_fb[pc]|_hj|_+cf|__utm|__stripe|ajs_|awsalb|optanon|ph_)|[cx]srf|consent`)

func isSecretCookie(name, value []byte) bool {
	const shortest = 16
	return len(value) >= shortest && !harmlessCookie().Match(name) && looksRandom(unescaped(string(value)))
}

func unescaped(value string) string {
	if plain, err := url.PathUnescape(value); err == nil {
		return plain
	}
	return value
}

// secretCookies turns matches of a name and a value into matches of the secret values.
func secretCookies(pairs [][]int, text []byte) (matches [][]int) {
	for _, pair := range pairs {
		if isSecretCookie(text[pair[2]:pair[3]], text[pair[4]:pair[5]]) {
			matches = append(matches, pair[4:6])
		}
	}
	return matches
}

var (
	cookieName      = search.Lazy(`(?i)\bname["']?: ?["']([^"']*)`)
	cookieValue     = search.Lazy(`(?i)\bvalue["']?: ?["']([^\s"'\\]+)`)
	loginName       = search.Lazy(`(?i)` + loginWords)
	cookieAttribute = search.Lazy(`(?i)\b(?:path|http_?only|secure|same_?site|expir\w+)["']?:`)
)

// cookieObjectAt matches the value in the object around a field such as "domain", as browsers and their drivers save a cookie.
func cookieObjectAt(text []byte, keyword int) []int {
	const longestCookie = 5 << 10
	start := keyword - search.Run(text[:keyword], longestCookie, func(b byte) bool { return b != '{' && b != '}' })
	object, _, _ := bytes.Cut(text[start:min(keyword+longestCookie, len(text))], []byte("}"))
	if !bytes.Contains(object, []byte("alue")) {
		return nil
	}
	name, value := cookieName().FindSubmatch(object), cookieValue().FindSubmatchIndex(object)
	if name == nil || value == nil || !cookieAttribute().Match(object) && !loginName().Match(name[1]) || !isSecretCookie(name[1], object[value[2]:value[3]]) {
		return nil
	}
	return []int{start + value[2], start + value[3]}
}

var (
	// A header as it is sent, logged or recorded, or curl's option.
	cookieHeader = search.Lazy(`^(?i:-b ["']?|cookie[s3]?(?:["']?,\s*["']value)?["']?\]?[ \t]*[:=, ][\s\[-]*["'\x60]?)([\w.%$-]+=.*)`)
	cookieMap    = search.Lazy(`^(?i:cookies)["']? ?[:=] ?\{([^{}]*)`)
)

// cookieListAt matches from the first to the last secret value in a header or a map of cookies.
func cookieListAt(text []byte, keyword int) []int {
	rest := text[keyword:min(keyword+nearContext, len(text))]
	list, pair := cookieHeader().FindSubmatchIndex(rest), headerPair
	if list == nil {
		list, pair = cookieMap().FindSubmatchIndex(rest), mapPair
	}
	if list == nil {
		return nil
	}
	cookies := rest[list[2]:list[3]]
	secrets := secretCookies(pair().FindAllSubmatchIndex(cookies, -1), cookies)
	if len(secrets) == 0 {
		return nil
	}
	all := span{secrets[0][0], secrets[len(secrets)-1][1]}.shift(keyword + list[2])
	return []int{all.start, all.end}
}

var (
	parameterStart = search.Lazy(`(?:[?&]|&amp;|&#38;|\\u0026)[\w-]+\\?=$`)
	// A search engine signs its links.
	publicAddress = search.Lazy(`\bgoogle\.[a-z.]+/(?:books|url)`)
)

func isSignature(h hit) bool {
	address := h.text[h.value.start-search.Run(h.text[:h.value.start], nearContext, isUnquotedByte) : h.value.start]
	return parameterStart().Match(h.before()) && !publicAddress().Match(address) && looksRandom(unescaped(h.String()))
}
