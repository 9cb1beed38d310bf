package forge

import (
	"slices"
	"strings"
)

// withoutQuickActions escapes each line that GitLab could run as a command, such as /merge. It then reads the same.
// GitLab takes those that it runs out of the text, so what it has stored is left alone where that is safe.
func withoutQuickActions(text, stored string) string {
	lines := strings.SplitAfter(text, "\n")
	from, to := changedPart(lines, strings.SplitAfter(stored, "\n"))
	for i, line := range lines[from:to] {
		if rest := strings.TrimLeft(line, " \t\r"); isCommand(rest) {
			lines[from+i] = line[:len(line)-len(rest)] + `\` + rest
		}
	}
	return strings.Join(lines, "")
}

// changedPart reaches to the end unless only a list has changed, since a later line may have been in a block of code that is gone.
func changedPart(lines, old []string) (from, to int) {
	same := func(a, b string) bool { return strings.TrimRight(a, "\r\n") == strings.TrimRight(b, "\r\n") }
	shorter, after := min(len(lines), len(old)), 0
	for from < shorter && same(lines[from], old[from]) {
		from++
	}
	for from+after < shorter && same(lines[len(lines)-1-after], old[len(old)-1-after]) {
		after++
	}
	changed := slices.Concat(lines[from:len(lines)-after], old[from:len(old)-after])
	if slices.ContainsFunc(changed, func(line string) bool { return !strings.HasPrefix(line, "- ") }) {
		return from, len(lines)
	}
	return from, len(lines) - after
}

// isCommand is false for a path such as /usr/bin. GitLab drops carriage returns before it looks.
func isCommand(line string) bool {
	words := strings.Fields(strings.ReplaceAll(line, "\r", ""))
	if len(words) == 0 {
		return false
	}
	name, hasSlash := strings.CutPrefix(words[0], "/")
	return hasSlash && name != "" && !strings.ContainsAny(name, "/.*")
}
