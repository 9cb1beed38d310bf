package install

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff shows the plan as a unified diff. Settings files hold API keys, so it
// has no context lines, and masks what looks like a credential on a changed one.
func (p *Plan) Diff() string {
	var b strings.Builder
	for _, c := range p.changes {
		from, to := c.old.path, c.old.path
		if !c.old.exists {
			from = os.DevNull
		} else if c.remove {
			to = os.DevNull
		}
		fmt.Fprintf(&b, "--- %s\n+++ %s\n%s", from, to, maskCredentials(hunks(c.old.text, c.text)))
	}
	return b.String()
}

// hunks prints udiff's hunks itself, because udiff's header is wrong for a side with no lines.
func hunks(before, after string) string {
	// This fails only on edits that do not fit the text.
	diff, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), 0)
	var b strings.Builder
	for _, hunk := range diff.Hunks {
		var removed, added []string
		for _, line := range hunk.Lines {
			text := line.Content
			if !strings.HasSuffix(text, "\n") {
				text += "\n\\ No newline at end of file\n"
			}
			if line.Kind != udiff.Insert {
				removed = append(removed, "-"+text)
			}
			if line.Kind != udiff.Delete {
				added = append(added, "+"+text)
			}
		}
		fmt.Fprintf(&b, "@@ -%s +%s @@\n%s%s", lineRange(hunk.FromLine, len(removed)), lineRange(hunk.ToLine, len(added)),
			strings.Join(removed, ""), strings.Join(added, ""))
	}
	return b.String()
}

func lineRange(first, count int) string {
	if count == 0 {
		first--
	}
	return fmt.Sprintf("%d,%d", first, count)
}

func maskCredentials(s string) string {
	named := regexp.MustCompile(`(?i)((?:key|token|secret|password|passwd|authorization|credential)s?["']?[ \t]*[:=][ \t]*)` +
		`("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s,"'{}\[\]][^\r\n,"}\]]*)`)
	inURL := regexp.MustCompile(`://[^/\s@"]+@`)
	return inURL.ReplaceAllString(named.ReplaceAllString(s, `$1"***"`), "://***@")
}
