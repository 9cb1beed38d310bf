package phrase

import (
	"slices"
	"strings"
)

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
