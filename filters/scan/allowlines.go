package scan

import (
	"bytes"
	"slices"
	"strings"
)

// NarrowestLines returns the lines of .pre-push-allowlist that allow the findings and
// as little else as can be. If the scanner kept digests, a line allows one value in one file.
func NarrowestLines(findings []Finding) []string {
	// A file with more values than this is full of test data, and gets one line.
	const mostValues = 20
	var wide []string
	digests, exports := map[string][]string{}, map[string]bool{}
	for _, f := range findings {
		exports[f.Path] = exports[f.Path] || f.Rule == RulePersonalData
	}
	for _, f := range findings {
		glob := "/" + globFor(f.Path)
		line := rulePrefix + ruleWord(f.Rule) + " " + glob
		if f.Rule == RuleSecretName && f.Member == "" {
			line, f.digest = pathPrefix+glob, ""
		} else if f.Category == SecretFile && f.Member == "" || exports[f.Path] && (f.Category == Email || f.Category == Phone) {
			f.digest = ""
		}
		if _, known := digests[line]; !known {
			wide = append(wide, line)
		}
		if !slices.Contains(digests[line], f.digest) {
			digests[line] = append(digests[line], f.digest)
		}
	}
	var lines []string
	for _, line := range wide {
		if len(digests[line]) > mostValues || slices.Contains(digests[line], "") {
			lines = append(lines, line)
			continue
		}
		for _, sum := range digests[line] {
			lines = append(lines, line+digestMark+sum)
		}
	}
	return lines
}

// WithLines returns an allowlist with those of the lines at its end that it lacks. It keeps the file's kind of line end.
func WithLines(allowlist []byte, lines []string) []byte {
	lineEnd := "\n"
	if isUTF16(allowlist) {
		allowlist = []byte(decode(allowlist))
	}
	if bytes.Contains(allowlist, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	text := string(allowlist)
	for _, line := range LinesBeyond(allowlist, []byte(strings.Join(lines, "\n"))) {
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += lineEnd
		}
		text += line + lineEnd
	}
	return []byte(text)
}

// LinesBeyond lists the lines that the second file of settings has and the first lacks, whatever their order and spacing.
func LinesBeyond(first, second []byte) (lines []string) {
	known := map[string]bool{"": true}
	for line := range bytes.Lines(first) {
		known[string(bytes.TrimSpace(line))] = true
	}
	for line := range bytes.Lines(second) {
		if text := string(bytes.TrimSpace(line)); !known[text] {
			known[text], lines = true, append(lines, text)
		}
	}
	return lines
}
