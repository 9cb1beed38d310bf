package scan

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// personalRules have the ids of their categories.
func personalRules(login string) []*rule {
	define := func(category Category, summary string, pattern *search.Pattern, accept func(hit) bool) *rule {
		return &rule{id: string(category), category: category, summary: summary, rank: personal, pattern: pattern, accept: accept}
	}
	rules := []*rule{
		define(HomePath, "a home directory",
			search.AtLiterals(`/(?:home|Users)/[\pL\d][\pL\w.-]*(?:/[\w.@+-]*)*|:\\\\?Users\\\\?[\pL\d][\pL\w.-]*`, []string{"/home/", "/users/", `:\users`, `:\\users`}), isHomePath),
		define(PrivateAddress, "a private IP address",
			search.AtLiterals(`\b(?:10\.\d{1,3}|172\.(?:1[6-9]|2\d|3[01])|192\.168)\.\d{1,3}\.\d{1,3}\b`, []string{"10.", "172.", "192.168"}), isPrivateAddress),
		define(InternalURL, "an internal host",
			search.AtRuns(`\.?([A-Za-z0-9][A-Za-z0-9-]*(?:\.[A-Za-z0-9-]+)+\b(?::\d+)?(?:/[\w.~%/-]*[\w/])?)`, internalKeywords, isNameByte), isInternalHost),
		define(Email, "an email address",
			search.AtRuns(`\W*(\w[\w.+-]*@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,}\b)`, []string{"@"}, isMailboxByte), isEmail),
		define(Phone, "a phone number",
			search.AtLiterals(`\+[1-9]\d{0,2}(?:[ .-]?(?:\(\d{1,4}\)|\d)){6,14}\b`, followedByDigit("+")), isInternationalPhone),
		define(Phone, "a phone number",
			search.AtRuns(`[\d() ]*?((?:\([2-9]\d\d\) ?|\b(?:1-)?[2-9]\d\d-)[2-9]\d\d-\d{4})\b`, followedByDigit("-"), isAreaCodeByte), isNationalPhone),
		define(Phone, "a phone number",
			search.AtLiterals(`(?i:phone|mobile|tel\b)(?i:[ _-]?(?:number|no))?["']?[:=> ]{1,4}["']?(\(?\d{2,5}\)?[ .-]?\d{3,4}[ .-]?\d{3,4})\b`, []string{"phone", "mobile", "tel"}), isLabelledPhone),
	}
	column := define(Phone, "a phone number", search.InWhole([]string{"phone", "mobile", "tel", "cell", "whatsapp", "msisdn"}, phoneColumn), isWholePhone)
	column.far, column.path, column.rank = true, spreadsheets, personalWord
	rules = append(rules, column)
	if len(login) >= shortestLogin && !isPlaceholderUser(login) {
		r := define(Username, "your login name", search.AtRuns(`(?i)`+regexp.QuoteMeta(login), []string{login}, func(byte) bool { return false }), standsAlone)
		if strings.ContainsFunc(login, func(r rune) bool { return r > '~' }) {
			r.pattern = search.Anywhere(`(?i)`+regexp.QuoteMeta(strings.ToValidUTF8(login, "?")), nil)
		}
		r.rank = personalWord
		rules = append(rules, r)
	}
	return rules
}

const shortestLogin = 3

func standsAlone(h hit) bool {
	return (search.StartsWord(h.before()) || bytes.HasSuffix(h.before(), []byte("_"))) &&
		(len(h.after()) == 0 || !search.IsWord(h.after()[0]) || h.after()[0] == '_')
}

var (
	homeDirectory = search.Lazy(`^(?:[A-Za-z]?:\\+Users\\+|/home/|/Users/)([^/\\]*[^/\\.])`)
	// Elsewhere, "/home/" continues a URL or a relative path.
	beforeAbsolutePath = search.Lazy(`(?:^|[^\w.~})\]*@-]|\\[nrt]|/mnt/[a-z]|/var|/usr|\s-[A-Za-z])$`)
)

func isHomePath(h hit) bool {
	home := homeDirectory().FindStringSubmatch(h.String())
	return home != nil && !isPlaceholderUser(home[1]) && (home[0][0] != '/' || beforeAbsolutePath().Match(h.before()))
}

// isPlaceholderUser knows the names that manuals, images and services use.
func isPlaceholderUser(name string) bool {
	name = strings.TrimRight(strings.ToLower(name), "0123456789")
	return len(name) < 2 || strings.Trim(name, "x") == "" ||
		strings.HasPrefix(name, "your") || strings.HasSuffix(name, "user") || strings.HasSuffix(name, "username") ||
		slices.Contains(placeholderUsers, name)
}

var placeholderUsers = []string{
	"me", "you", "name", "myname", "user-name", "user_name", "someone", "somebody", "example", "foo", "bar", "baz", "foobar", "test", "demo",
	"root", "admin", "administrator", "nobody", "guest", "default", "public", "shared", "all", "home",
	"agent", "app", "build", "builder", "ci", "circleci", "codespace", "coder", "debian", "deploy", "dev", "developer", "docker",
	"git", "gopher", "hermes", "jenkins", "jovyan", "linuxbrew", "node", "nonroot", "pi", "postgres", "runner", "runneradmin",
	"sandbox", "travis", "ubuntu", "vagrant", "vscode", "www", "www-data",
}
