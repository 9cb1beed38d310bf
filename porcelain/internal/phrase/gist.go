package phrase

import (
	"cmp"
	"regexp"
	"slices"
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

const (
	// A compiler names the cause first, and a test runner sums up last.
	firstFailures, lastFailures = 5, 13
	linesOfWhy                  = 30
	longestLineOfWhy            = 200
)

// Why picks from a long output the lines that say what failed, with those around them as far as there is room.
// If it recognises none, it keeps the end.
func Why(lines []string) string {
	var failures []int
	for i, line := range lines {
		// A test runner may print its progress after a verdict.
		if saysFailure().MatchString(line) && !saysSuccess().MatchString(strings.TrimRight(line, " 0123456789%[]")) {
			failures = append(failures, i)
		}
	}
	if len(failures) > firstFailures+lastFailures {
		failures = slices.Delete(failures, firstFailures, len(failures)-lastFailures)
	}
	picked := map[int]bool{}
	pick := func(i int) {
		if i >= 0 && i < len(lines) && len(picked) < linesOfWhy {
			picked[i] = true
		}
	}
	for _, distance := range []int{0, 1, -1, 2, -2, 3, -3} {
		for _, i := range slices.Backward(failures) {
			pick(i + distance)
		}
	}
	for i := range linesOfWhy {
		pick(len(lines) - 1 - i)
	}
	var why []string
	for i, line := range lines {
		if picked[i] {
			why = append(why, Shorten(squeezeLeaders(line), longestLineOfWhy))
		} else if picked[i-1] {
			why = append(why, "…")
		}
	}
	return strings.Join(why, "\n")
}

// Shorten cuts a text to a number of characters, of which the last then marks the cut.
func Shorten(text string, length int) string {
	if letters := []rune(text); len(letters) > length {
		return string(letters[:length-1]) + "…"
	}
	return text
}
