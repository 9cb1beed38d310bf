package search

import (
	"reflect"
	"regexp"
	"testing"
)

func TestOpening(t *testing.T) {
	for expr, want := range map[string]opening{
		`\b(?:sk|rk)_\w+`: {literals: []string{"sk_", "rk_"}, atWord: true},
		`(?i)SK[-_]?\d+`:  {literals: []string{"sk-", "sk_", "sk"}, atKeywords: true},
		`\d+sk`:           {},
		`sk|\w+`:          {},
		`sk.*end`:         {},
	} {
		if got := openingOf(expr, []string{"sk"}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", expr, got, want)
		}
	}
}

func TestMatchesAgreeWithRegexp(t *testing.T) {
	const text = "sk_1 task_2 SK_3 é rk_4,sk_sk_5 6sk z"
	for expr, keywords := range map[string][]string{
		`\b(?:sk|rk)_(\w+)`: {"SK_"},
		`(?i)sk_(\d)?`:      {"sk"},
		`\d+sk`:             {"z"},
		`é \w`:              {"é"},
	} {
		pattern := AtLiterals(expr, keywords)
		var loaded Text
		loaded.Load([]byte(text), NewIndex([]*Pattern{pattern}))
		got, want := loaded.Matches(0, pattern), regexp.MustCompile(expr).FindAllStringSubmatchIndex(text, -1)
		if !loaded.Mentions(0, pattern) || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", expr, got, want)
		}
	}
}
