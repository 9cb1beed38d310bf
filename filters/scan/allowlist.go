package scan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

const (
	pathPrefix = "path:"
	rulePrefix = "rule:"
	// digestMark comes between a rule's glob and the digest of the one value that it allows.
	digestMark = " @"
	// messageName is the path by which the allowlist knows a commit message.
	messageName = "COMMIT_EDITMSG"
)

// allowlist is a parsed .pre-push-allowlist.
type allowlist struct {
	// literals match a value, or its domain or directory; quoted ones only all of it.
	literals, quoted []string
	names            []string
	rules            []ruleGlob
}

// ruleGlob allows every value if it has no digest.
type ruleGlob struct{ rule, glob, digest string }

var trailingDigest = search.Lazy(fmt.Sprintf(`^(.*[^\\ ]|.*\\\\) *%s([0-9a-f]{%d})$`, digestMark, digestLength))

func parseAllowlist(text string) (allowlist, error) {
	var list allowlist
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	for i, line := range strings.Split(text, "\n") {
		if err := list.add(strings.TrimSpace(line)); err != nil {
			return allowlist{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return list, nil
}

func (a *allowlist) add(line string) error {
	firstWord, _ := cutWord(line)
	kind, rest, hasColon := strings.Cut(line, ":")
	kind, rest = strings.ToLower(strings.TrimSpace(kind))+":", strings.TrimSpace(rest)
	switch {
	case line == "" || line[0] == '#':
	case firstWord == "-":
		parts := strings.Split(line, "`")
		for i := 1; i < len(parts)-1; i += 2 {
			a.quoted = append(a.quoted, strings.TrimSpace(parts[i]))
		}
	case hasColon && kind == pathPrefix:
		a.names = append(a.names, rest)
		return validateGlob(rest, "path:GLOB")
	case hasColon && kind == rulePrefix:
		id, glob := cutWord(rest)
		entry := ruleGlob{rule: id, glob: glob}
		if parts := trailingDigest().FindStringSubmatch(glob); parts != nil {
			entry.glob, entry.digest = parts[1], parts[2]
		}
		a.rules = append(a.rules, entry)
		return validateGlob(entry.glob, "rule:ID GLOB")
	default:
		a.literals = append(a.literals, line)
	}
	return nil
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

func validateGlob(glob, form string) error {
	if glob == "" {
		return errors.New("the glob is missing: write " + form)
	}
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%q is not a valid glob", glob)
	}
	return nil
}

func (a allowlist) allows(r *rule, path, value string) bool {
	return a.allowsRule(r.id, path, value) ||
		r.category == SecretFile && filters.MatchAny(a.names, path) ||
		slices.ContainsFunc(a.quoted, func(entry string) bool { return equalsValue(r.category, entry, value) }) ||
		slices.ContainsFunc(a.literals, func(entry string) bool {
			return equalsValue(r.category, entry, value) || containsValue(r.category, entry, value)
		})
}

func (a allowlist) allowsRule(id, path, value string) bool {
	if path == "" {
		path = messageName
	}
	return slices.ContainsFunc(a.rules, func(entry ruleGlob) bool {
		return strings.EqualFold(entry.rule, ruleWord(id)) && (entry.digest == "" || entry.digest == digest(value)) && filters.Match(entry.glob, path)
	})
}

func equalsValue(category Category, entry, value string) bool {
	switch category {
	case HomePath:
		entry = strings.TrimRight(withoutDrive(entry), `/\`)
		return entry == strings.TrimRight(value, "/.") || entry == homeDirectory().FindString(value)
	case InternalURL:
		entry = withoutScheme(entry)
		return strings.EqualFold(entry, strings.TrimSuffix(value, "/")) || strings.EqualFold(entry, hostOf(value))
	case Email, Username:
		return strings.EqualFold(entry, value)
	default:
		return entry == value
	}
}

// containsValue reports whether entry is a domain or directory that value lies
// in. A secret has neither, whatever dots and slashes it holds.
func containsValue(category Category, entry, value string) bool {
	domain := strings.ToLower(strings.TrimLeft(entry, "*.@"))
	switch category {
	case HomePath, SecretFile:
		return inDirectory(value, entry)
	case InternalURL:
		return under(hostOf(value), domain) || inDirectory(value, withoutScheme(entry))
	case Email:
		_, host, _ := strings.Cut(value, "@")
		return under(strings.ToLower(host), domain)
	default:
		return false
	}
}

func inDirectory(path, directory string) bool {
	directory = strings.TrimRight(directory, "/")
	return directory != "" && strings.HasPrefix(path, directory+"/")
}

func withoutScheme(url string) string {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		url = rest
	}
	return strings.TrimSuffix(url, "/")
}

// withoutDrive drops the letter of a Windows path, which is not part of its value.
func withoutDrive(path string) string {
	if strings.Index(path, `:\`) == 1 {
		return path[1:]
	}
	return path
}

// ruleWord spells a rule's id as one word; a custom one may hold spaces.
func ruleWord(id string) string { return strings.Join(strings.Fields(id), "-") }

// globFor returns a glob that matches path and fits on an allowlist line.
func globFor(path string) string {
	if path == "" {
		return messageName
	}
	var glob strings.Builder
	for i, part := range strings.Split(path, mask) {
		if i > 0 {
			glob.WriteByte('*')
		}
		for at, r := range part {
			switch {
			case r == ' ' && at == len(part)-1:
				// An escaped space at the end of a line would be trimmed.
				glob.WriteString("[ ]")
			case strings.ContainsRune(`\*?[]{} `, r):
				glob.WriteString(`\` + string(r))
			case !unicode.IsPrint(r) || r == unicode.ReplacementChar:
				glob.WriteByte('?')
			default:
				glob.WriteRune(r)
			}
		}
	}
	return glob.String()
}
