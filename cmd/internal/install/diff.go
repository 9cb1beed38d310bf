package install

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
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

// hunks takes the context out of a unified diff, so that each run of changed lines is a hunk.
func hunks(before, after string) string {
	_, body, _ := strings.Cut(string(diff.Diff("a", []byte(before), "b", []byte(after))), "+++ b\n")
	var out, run strings.Builder
	var oldLine, newLine, removed, added int
	for line := range strings.Lines(body + " ") {
		switch line[0] {
		case '-':
			removed++
		case '+':
			added++
		case '\\':
			if run.Len() == 0 {
				continue
			}
		default:
			if run.Len() > 0 {
				fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", lineRange(oldLine, removed), lineRange(newLine, added), run.String())
			}
			oldLine, newLine, removed, added = oldLine+removed+1, newLine+added+1, 0, 0
			run.Reset()
			if line[0] == '@' {
				_, _ = fmt.Sscanf(line, "@@ -%d,%d +%d", &oldLine, new(int), &newLine)
			}
			continue
		}
		run.WriteString(line)
	}
	return out.String()
}

// lineRange names the line before, for a side with no lines.
func lineRange(first, count int) string {
	if count == 0 {
		first = max(first-1, 0)
	}
	return fmt.Sprintf("%d,%d", first, count)
}

func maskCredentials(s string) string {
	named := regexp.MustCompile(`(?i)((?:key|token|secret|password|passwd|authorization|credential)s?["']?[ \t]*[:=][ \t]*)` +
		`("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s,"'{}\[\]][^\r\n,"}\]]*)`)
	inURL := regexp.MustCompile(`://[^/\s@"]+@`)
	return inURL.ReplaceAllString(named.ReplaceAllString(s, `$1"***"`), "://***@")
}
