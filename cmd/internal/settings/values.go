package settings

import (
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// kind is the sort of value that a setting takes.
type kind struct {
	// wanted completes "it must be".
	wanted string
	// store keeps a good value, and reports whether the text was one.
	store func(text string) bool
	// emptyIsValue is false where empty text means the default.
	emptyIsValue bool
}

// parsed makes a kind that leaves the field alone when the text is bad.
func parsed[T any](field *T, wanted string, parse func(string) (T, bool)) kind {
	return kind{wanted: wanted, store: func(text string) bool {
		value, good := parse(text)
		if good {
			*field = value
		}
		return good
	}}
}

func anyText(field *string) kind {
	return parsed(field, "text", func(text string) (string, bool) { return text, true })
}

func flag(field *bool) kind {
	k := parsed(field, "on or off", func(text string) (bool, bool) {
		text = strings.ToLower(text)
		on := slices.Contains([]string{"1", "true", "yes", "on"}, text)
		return on, on || slices.Contains([]string{"", "0", "false", "no", "off"}, text)
	})
	k.emptyIsValue = true
	return k
}

func either(field *bool, off, on string) kind {
	return parsed(field, off+" or "+on, func(text string) (bool, bool) {
		return strings.EqualFold(text, on), strings.EqualFold(text, on) || strings.EqualFold(text, off)
	})
}

func choice[T ~string](field *T, choices ...T) kind {
	var words []string
	for _, word := range choices {
		words = append(words, string(word))
	}
	last := len(words) - 1
	return parsed(field, strings.Join(words[:last], ", ")+" or "+words[last], func(text string) (T, bool) {
		text = strings.ToLower(text)
		return T(text), text == "" || slices.Contains(words, text)
	})
}

func number[T ~int64](field *T, unit T) kind {
	return parsed(field, "a number above 0", func(text string) (T, bool) {
		value, good := amount(text, unit)
		return value, good && value > 0
	})
}

func numberOrZero[T ~int64](field *T, unit T) kind {
	return parsed(field, "a number, 0 or above", func(text string) (T, bool) { return amount(text, unit) })
}

func amount[T ~int64](text string, unit T) (T, bool) {
	const largest = 1e18 // More would overflow a Duration.
	value, err := strconv.ParseFloat(text, 64)
	return T(math.Ceil(min(value*float64(unit), largest))), err == nil && value >= 0 && !math.IsInf(value, 0)
}

// branchName follows git check-ref-format.
func branchName(field *string) kind {
	badPart := func(part string) bool {
		return part == "" || strings.HasPrefix(part, ".") || strings.HasSuffix(part, ".lock")
	}
	badRune := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\x7f~^:?*[\\{}", r) }
	return parsed(field, "a branch name, which may have {slug} in it", func(text string) (string, bool) {
		name := strings.ReplaceAll(text, "{slug}", "task")
		bad := slices.ContainsFunc(strings.Split(name, "/"), badPart) || strings.ContainsFunc(name, badRune) ||
			strings.Contains(name, "..") || strings.HasPrefix(name, "-") || strings.HasSuffix(name, ".") || name == "@" || name == "HEAD"
		return text, !bad
	})
}

func webAddress(field *string) kind {
	return parsed(field, "the repository's web address with no credentials, such as https://example.com/team/shop", func(text string) (string, bool) {
		if text == "" {
			return "", true
		}
		address, err := url.Parse(text)
		return text, err == nil && (address.Scheme == "https" || address.Scheme == "http") && address.Host != "" && address.User == nil
	})
}

func (s *Settings) anyPath(field *string) kind {
	return parsed(field, "a path", func(text string) (string, bool) { return ExpandHome(s.Home, text), true })
}

func (s *Settings) directory(field *string) kind {
	return parsed(field, "an absolute path", func(text string) (string, bool) {
		if text == "" {
			return "", true
		}
		path := filepath.Clean(ExpandHome(s.Home, text))
		return path, filepath.IsAbs(path)
	})
}

func (s *Settings) directories(field *[]string) kind {
	return parsed(field, "absolute directories, separated by colons", func(text string) ([]string, bool) {
		paths := split(text)
		for i, path := range paths {
			if paths[i] = ExpandHome(s.Home, path); !filepath.IsAbs(paths[i]) {
				return nil, false
			}
		}
		return paths, true
	})
}

func (s *Settings) rootList(field *[]string) kind {
	return kind{wanted: "absolute directories or globs, separated by colons, with no $NAME left", emptyIsValue: true, store: func(text string) (good bool) {
		*field, good = s.parseRoots(text)
		return good
	}}
}

func globs(field *[]string) kind {
	return kind{wanted: "globs, separated by colons, with no $NAME left", emptyIsValue: true, store: func(text string) bool {
		*field = slices.DeleteFunc(split(text), func(glob string) bool { return !doublestar.ValidatePattern(glob) || isGarbled(glob) })
		return len(*field) == len(split(text))
	}}
}

// isGarbled reports whether a list's entry has a comma outside braces, or a variable that was not replaced. It would match nothing, in silence.
func isGarbled(entry string) bool {
	depth := 0
	for i := 0; i < len(entry); i++ {
		switch c := entry[i]; {
		case c == '\\':
			i++
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth <= 0, c == '$' && startsName(entry[i+1:]):
			return true
		}
	}
	return false
}

func startsName(text string) bool {
	return strings.IndexFunc(text, func(r rune) bool { return r == '{' || r == '_' || unicode.IsLetter(r) }) == 0
}

func logins(field *[]string) kind {
	return kind{wanted: "logins, separated by colons", emptyIsValue: true, store: func(text string) bool {
		// No login has a comma or a space, so those can only be meant to separate.
		*field = split(strings.NewReplacer(",", ":", " ", ":").Replace(text))
		return true
	}}
}

func split(list string) []string {
	var entries []string
	for entry := range strings.SplitSeq(list, ":") {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}
