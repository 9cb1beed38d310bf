package install

import (
	_ "embed"
	"path/filepath"
	"strings"
)

//go:embed SKILL.md
var skillBody string

// The skill ends with the binary's path. That serves the agent, and tells a
// later run under which name an earlier one wrote its entries.
const (
	skillMark   = "<!-- Written by hermes-git install. Delete this line to keep your own changes. -->"
	skillBinary = "If `hermes-git` is not on PATH, run it as: "
)

func (t Target) skillPath() string { return filepath.Join(t.SkillDir, program, "SKILL.md") }

func (t Target) readSkill() (file, error) {
	if t.SkillDir == "" {
		return file{}, nil
	}
	return readFile(t.skillPath())
}

func skillText(binary string) string {
	if binary == program {
		return skillBody + skillMark + "\n"
	}
	return skillBody + skillBinary + quoteIfNeeded(binary) + "\n\n" + skillMark + "\n"
}

func isOurSkill(text string) bool { return strings.Contains(text, skillMark) }

// binaryInSkill returns the path that skillText recorded, or "".
func binaryInSkill(text string) string {
	_, rest, _ := strings.Cut(text, skillBinary)
	line, _, _ := strings.Cut(rest, "\n")
	if w := words(strings.TrimSpace(line)); len(w) == 1 {
		return w[0]
	}
	return ""
}
