package scan_test

import (
	"fmt"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/filters/scan/internal/words"
)

// TestFindsAllThatGitleaksFinds draws samples from each of gitleaks' own
// expressions, so a new version's rules are covered without a change here.
func TestFindsAllThatGitleaksFinds(t *testing.T) {
	oracle, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	scanner := newScanner(t, scan.Options{})
	paths := map[string]string{
		"freemius-secret-key": "a.php", "hashicorp-tf-password": "a.tf", "kubernetes-secret-yaml": "a.yaml", "nuget-config-password": "nuget.config",
	}
	publicByDesign := []string{"flutterwave-public-key", "lob-pub-api-key", "mapbox-api-token", "new-relic-browser-api-token"}
	forms := []string{"%s", "%s\n", "x = '%s'", "\t%s \r", "é %s;", "one\n\n%s\ntwo"}
	for _, rule := range oracle.Config.GetOrderedRules() {
		// A sample of a private key has no key between its first and last lines.
		if rule.Regex == nil || rule.RuleID == "private-key" || slices.Contains(publicByDesign, rule.RuleID) {
			continue
		}
		re, err := syntax.Parse(rule.Regex.String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		path, confirmed := "src/"+paths[rule.RuleID], 0
		enough := 12
		if rule.RuleID == "generic-api-key" {
			// The scanner has a shortcut for this rule.
			enough = 500
		}
		for try := 0; try < 25*enough && confirmed < enough; try++ {
			text := fmt.Sprintf(forms[try%len(forms)], sample(re, random))
			if !slices.ContainsFunc(rule.Keywords, func(word string) bool { return strings.Contains(strings.ToLower(text), word) }) {
				text = rule.Keywords[0] + "\n\n" + text
			}
			// gitleaks miscounts the lines of a text that does not end with one.
			text += "\n"
			ours := added(t, scanner, path, "", text)
			for _, theirs := range oracle.Detect(detect.Fragment{Raw: text, FilePath: path, StartLine: 1}) { //nolint:staticcheck // Detect takes no other type.
				if theirs.RuleID == rule.RuleID {
					confirmed++
				}
				// A value made of words is no finding here, and a few samples happen to be.
				if words.Share(theirs.Secret) < 0.65 && !slices.ContainsFunc(ours, func(f scan.Finding) bool {
					return f.Category == scan.Secret && theirs.StartLine <= f.Line && f.Line <= theirs.StartLine+strings.Count(theirs.Match, "\n")+1
				}) {
					t.Errorf("%s at line %d of %q: we found %q", theirs.RuleID, theirs.StartLine, text, brief(ours))
				}
			}
		}
		if confirmed == 0 {
			t.Errorf("gitleaks found no sample of %s", rule.RuleID)
		}
	}
}

// sample returns a text that re matches, unless an assertion such as \b fails.
func sample(re *syntax.Regexp, random *rand.Rand) string {
	var text strings.Builder
	repeat := func(least, most int) {
		if most < 0 {
			most = least + 20
		}
		for range least + random.IntN(most-least+1) {
			text.WriteString(sample(re.Sub[0], random))
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 && random.IntN(2) == 0 {
			return strings.ToLower(string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpCharClass:
		var members []rune
		for bounds := range slices.Chunk(re.Rune, 2) {
			// The scanner reads a NUL as the end of a token.
			for r := max(bounds[0], 1); r <= min(bounds[1], unicode.MaxASCII); r++ {
				members = append(members, r)
			}
		}
		return string(members[random.IntN(len(members))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string("ab1 ./  "[random.IntN(8)])
	case syntax.OpAlternate:
		return sample(re.Sub[random.IntN(len(re.Sub))], random)
	case syntax.OpQuest:
		repeat(0, 1)
	case syntax.OpStar:
		repeat(0, -1)
	case syntax.OpPlus:
		repeat(1, -1)
	case syntax.OpRepeat:
		repeat(re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			text.WriteString(sample(sub, random))
		}
	}
	return text.String()
}
