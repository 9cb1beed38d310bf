package phrase

import (
	"strings"
	"testing"
)

func TestExcerptIsOneShortQuotedLine(t *testing.T) {
	got := Excerpt("\x1b[31mfirst\x1b[m \"said\"\r\n\x07", strings.Repeat("and more ", 200), "last")
	if !strings.HasPrefix(got, `"first 'said' and`) || !strings.HasSuffix(got, `more last"`) || len(got) > maxExcerpt+10 {
		t.Errorf("got %q", got)
	}
}
