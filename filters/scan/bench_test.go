package scan_test

import (
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
)

func BenchmarkAdded(b *testing.B) {
	const code = "token := s.credentials.Token // the API's access key\nreturn internal.Get(\"https://example.com/\", key, nil)\n"
	for name, size := range map[string]int{"small": 2 << 10, "large": 2 << 20} {
		b.Run(name, func(b *testing.B) {
			scanner, text := newScanner(b, scan.Options{}), strings.Repeat(code, size/len(code))
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				added(b, scanner, "a.go", "", text)
			}
		})
	}
}
