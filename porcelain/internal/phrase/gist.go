package phrase

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

var (
	// A line that says what failed has a telling word or mark, or names a place in a file.
	saysFailure = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)fail|error|fatal|panic|exception|assert|denied|refus|reject|cannot|invalid|not found|must |may not|[✖✗✘❌×]|\.\w+[:(]\d+|^\s*\d+:\d+\s`)
	})
	saysSuccess = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(passed|skipped|\bok|success)\W*$|^\W*(ok\b|pass\b|started|completed|skipped)|^\s*[✔✓]`)
	})
)

// gist picks from a program's output the lines that say what failed. If it
// recognises none, it keeps all that do not speak of success.
func gist(output string) string {
	var failures, others []string
	for line := range strings.Lines(output) {
		switch line = strings.TrimSpace(line); {
		case saysSuccess().MatchString(line):
		case saysFailure().MatchString(line):
			failures = append(failures, squeezeLeaders(line))
			fallthrough
		default:
			others = append(others, squeezeLeaders(line))
		}
	}
	if rest := strings.Join(others, "\n"); len(failures) == 0 || len(rest) <= maxExcerpt {
		return cmp.Or(strings.TrimSpace(rest), output)
	}
	return strings.Join(failures, "\n")
}

// squeezeLeaders shortens the rows of dots that lead from a check's name to its result.
func squeezeLeaders(line string) string {
	for strings.Contains(line, "....") {
		line = strings.ReplaceAll(line, "....", "...")
	}
	return line
}
