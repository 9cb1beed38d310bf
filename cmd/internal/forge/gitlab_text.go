package forge

import "strings"

// withoutQuickActions escapes each line that GitLab could run as a command, such as /merge. It then reads the same.
// GitLab takes those that it runs out of the text, so the lines of what it has stored are left alone.
func withoutQuickActions(text, stored string) string {
	var safe strings.Builder
	lines, old := strings.SplitAfter(text, "\n"), strings.SplitAfter(stored, "\n")
	unchanged := 0
	for unchanged < min(len(lines), len(old)) && lines[unchanged] == old[unchanged] {
		unchanged++
	}
	for i, line := range lines {
		// A later line may have been in a block of code that the change has ended.
		rest := strings.TrimLeft(line, " \t\r")
		if i >= unchanged && isCommand(rest) {
			line = line[:len(line)-len(rest)] + `\` + rest
		}
		safe.WriteString(line)
	}
	return safe.String()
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
