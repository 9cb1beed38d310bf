package hold

import (
	"fmt"
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

// BySecret describes the first secret among findings.
func BySecret(findings []scan.Finding) *Hold {
	first, found := firstOf(findings, scan.Secret)
	if !found {
		return nil
	}
	where := fmt.Sprintf("line %d", first.Line)
	switch {
	case first.Line == 0 && first.Member != "":
		where = "the name of its member " + phrase.Quote(first.Member)
	case first.Line == 0:
		where = "its name"
	case first.Member != "":
		where += " of its member " + phrase.Quote(first.Member)
	}
	return New(SecretContent, where+" looks like "+first.Summary)
}

// ByMembers holds an archive for the name of a file in it, or because it could not be read.
func ByMembers(findings []scan.Finding) *Hold {
	switch first, found := firstOf(findings, scan.SecretFile); {
	case !found:
		return nil
	case first.Rule == scan.RuleUnreadArchive:
		return For(TooLarge, UnreadArchive, "it is "+first.Summary)
	case first.Member != "":
		return New(SecretName, "its member "+phrase.Quote(first.Member)+" looks like "+first.Summary)
	}
	return nil
}

// ByPeople holds an export of people.
func ByPeople(findings []scan.Finding) *Hold {
	for _, f := range findings {
		if f.Rule == scan.RulePersonalData && !f.Allowed {
			return New(PersonalData, "it looks like "+f.Summary)
		}
	}
	return nil
}

func firstOf(findings []scan.Finding, category scan.Category) (scan.Finding, bool) {
	i := slices.IndexFunc(findings, func(f scan.Finding) bool { return !f.Allowed && f.Category == category })
	if i < 0 {
		return scan.Finding{}, false
	}
	return findings[i], true
}

// ByMarkers holds a file in which a set of conflict markers begins on some line. Line 0 is none.
func ByMarkers(line int) *Hold {
	if line == 0 {
		return nil
	}
	return New(Conflict, fmt.Sprintf("line %d starts a set of conflict markers", line))
}

// AsArtifact holds what a command left behind. The kind is from filters.Artifact.
func AsArtifact(kind string) *Hold {
	return New(Artifact, "a command left it, and it looks like "+kind)
}
