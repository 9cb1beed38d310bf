package install

import (
	"slices"
	"strings"
)

const (
	allButStart = "^(?!("
	allButEnd   = ")$).*$"
)

// AllBut returns a matcher for every tool but these. The host's regular expressions must have a lookahead.
func AllBut(tools []string) string { return allButStart + strings.Join(tools, "|") + allButEnd }

// covers reports whether the first matcher is sure to pick every tool that the second does.
func covers(wide, narrow string) bool {
	if wide == "" || wide == narrow {
		return true
	}
	few, many := leftOut(wide), leftOut(narrow)
	return len(few) > 0 && !slices.ContainsFunc(few, func(tool string) bool { return !slices.Contains(many, tool) })
}

// leftOut returns the tools that AllBut was given, or nil for any other matcher.
func leftOut(matcher string) []string {
	rest, starts := strings.CutPrefix(matcher, allButStart)
	tools, ends := strings.CutSuffix(rest, allButEnd)
	if !starts || !ends {
		return nil
	}
	return strings.Split(tools, "|")
}
