package ledger

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Path is a file name that survives JSON. One that is not UTF-8 is written as a quoted Go string.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(p)) && !isQuoted(string(p)) {
		return []byte(p), nil
	}
	return []byte(strconv.Quote(string(p))), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) error {
	*p = Path(text)
	if isQuoted(string(text)) {
		unquoted, _ := strconv.Unquote(string(text))
		*p = Path(unquoted)
	}
	return nil
}

func isQuoted(text string) bool {
	if !strings.HasPrefix(text, `"`) {
		return false
	}
	_, err := strconv.Unquote(text)
	return err == nil
}

// ByPath is a map whose keys survive JSON, as a Path does.
type ByPath[T any] map[string]T

// Paths returns the keys in order.
func (m ByPath[T]) Paths() []string { return slices.Sorted(maps.Keys(m)) }

// MarshalJSON implements json.Marshaler.
func (m ByPath[T]) MarshalJSON() ([]byte, error) {
	encoded := make(map[string]T, len(m))
	for path, value := range m {
		key, _ := Path(path).MarshalText()
		encoded[string(key)] = value
	}
	return json.Marshal(encoded)
}

// UnmarshalJSON implements json.Unmarshaler.
func (m *ByPath[T]) UnmarshalJSON(data []byte) error {
	var decoded map[Path]T
	err := json.Unmarshal(data, &decoded)
	*m = make(ByPath[T], len(decoded))
	for path, value := range decoded {
		(*m)[string(path)] = value
	}
	return err
}

// Printable is the path itself, or a quoted form if it has bytes that a terminal would act on or could not show.
func (p Path) Printable() string {
	if !utf8.ValidString(string(p)) || strings.ContainsFunc(string(p), func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(string(p))
	}
	return string(p)
}
