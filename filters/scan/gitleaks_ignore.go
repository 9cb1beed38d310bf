package scan

import (
	"strconv"
	"strings"
)

// fingerprints are the lines of .gitleaksignore: "FILE:RULE:LINE", or "COMMIT:FILE:RULE:LINE".
type fingerprints map[string]bool

// parseFingerprints keeps a line of any other form too, since it matches nothing. gitleaks only warns of one.
func parseFingerprints(text string) (fingerprints, error) {
	all := fingerprints{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			all[strings.ReplaceAll(line, `\`, "/")] = true
		}
	}
	return all, nil
}

func (all fingerprints) has(src Source, rule string, line int) bool {
	if len(all) == 0 {
		return false
	}
	anywhere := src.Path + ":" + rule + ":" + strconv.Itoa(line)
	return all[anywhere] || src.Commit != "" && all[src.Commit+":"+anywhere]
}
