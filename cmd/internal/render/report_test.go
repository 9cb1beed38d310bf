package render

import (
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain"
)

func TestANameStaysText(t *testing.T) {
	report := porcelain.ScanReport{Findings: []scan.Finding{{Category: scan.Email, Rule: "email", Path: "`a|b\x1b #1.md", Line: 2}}}
	var text, markdown, sarif strings.Builder
	Report{Writer: Writer{Out: &text}}.Scan(report)
	Report{Writer: Writer{Out: &markdown}, Markdown: true}.Scan(report)
	if err := SARIF(&sarif, report, "1"); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ got, want string }{
		{text.String(), "\"`a|b\\x1b #1.md\":2"},
		{markdown.String(), "| ``\"`a\\|b\\x1b #1.md\":2`` |"},
		{sarif.String(), `"uri":"%60a%7Cb%1B%20%231.md"`},
	} {
		if !strings.Contains(tt.got, tt.want) {
			t.Errorf("want %s in:\n%s", tt.want, tt.got)
		}
	}
}
