package git

import (
	"strconv"
	"strings"
)

func splitNUL(data []byte) []string {
	if len(data) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
}

func joinNUL(items []string) []byte {
	var data []byte
	for _, item := range items {
		data = append(append(data, item...), 0)
	}
	return data
}

// quote writes a path in git's C style.
func quote(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			quoted.WriteString(`\` + strconv.FormatInt(0o1000+int64(b), 8)[1:])
		} else {
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
