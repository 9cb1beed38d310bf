package settings

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Hermes reads its .env with python-dotenv, and the webhook's secret is pasted from one file to the other.
// Go's dotenv libraries cut "a#b" or expand "$X", which that one does not, so the grammar is here.

const secretName = "GIT_HOOK_WEBHOOK_SECRET"

// In these, $NAME is a variable too, as in "$HOME/code".
var directorySettings = []string{rootsName, "PROJECTS_ROOT", "HERMES_HOME", "GIT_HOOK_COMMIT_PATH", "GIT_HOOK_DEFAULT_TARGET"}

// In these a variable with no value stays as it is written, which makes the list bad. Dropping it would drop a limit.
var limitingLists = []string{rootsName, "GIT_HOOK_EXCLUDE", "GIT_HOOK_PROTECTED", "GIT_HOOK_LOCAL_BRANCHES"}

type grammar struct{ assignment, comment, variable *regexp.Regexp }

// dotenv is compiled on first use, since most hooks find no file.
var dotenv = sync.OnceValue(func() grammar {
	return grammar{
		assignment: regexp.MustCompile(`^[ \t]*(?:export[ \t]+)?([\w.]+)[ \t]*(?:=|:[ \t])` +
			`(?:[ \t]*('(?s:\\.|[^'\\])*'|"(?s:\\.|[^"\\])*")[ \t]*(?:#.*)?|([ \t]*[^'" \t\n].*|[ \t]*))(?:\n|$)`),
		comment:  regexp.MustCompile(`\s#.*`),
		variable: regexp.MustCompile(`\\?\$(?:\{([^}:]*)(?::-([^}]*))?\}|(\w*))`),
	}
})

var (
	inSingleQuotes = strings.NewReplacer(`\\`, `\`, `\'`, `'`)
	inDoubleQuotes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\a`, "\a", `\b`, "\b", `\f`, "\f", `\n`, "\n", `\r`, "\r", `\t`, "\t", `\v`, "\v")
)

// parse reads dotenv text. A bad line costs only itself, so that a typo cannot switch back on what another line turns off.
// A variable in a value is looked up in env, and then on the lines above.
func parse(text string, env map[string]string) (values map[string]string, badLines []int) {
	values = map[string]string{}
	inCapitals := map[string]bool{}
	lookUp := func(name string) (string, bool) {
		if value, set := env[name]; set {
			return value, true
		}
		value, set := values[strings.ToUpper(name)]
		return value, set
	}
	text = withNewlines(text)
	for number := 1; text != ""; {
		line, rest, _ := strings.Cut(text, "\n")
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			text, number = rest, number+1
			continue
		}
		match := dotenv().assignment.FindStringSubmatch(text)
		if match == nil {
			text, number, badLines = rest, number+1, append(badLines, number)
			continue
		}
		text, number = text[len(match[0]):], number+strings.Count(match[0], "\n")
		// A name may have any letter case, but one in capitals wins.
		if name := strings.ToUpper(match[1]); name == match[1] || !inCapitals[name] {
			values[name], inCapitals[name] = valueOf(name, match[2], match[3], lookUp), name == match[1]
		}
	}
	return values, badLines
}

func withNewlines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// valueOf takes the text after "=", which is either quoted or bare.
func valueOf(name, quoted, bare string, lookUp func(string) (string, bool)) string {
	value := strings.TrimSpace(dotenv().comment.ReplaceAllString(bare, ""))
	likeHermes := name == secretName
	switch {
	case strings.HasPrefix(quoted, `"`):
		value = inDoubleQuotes.Replace(quoted[1 : len(quoted)-1])
	case quoted != "":
		if value = inSingleQuotes.Replace(quoted[1 : len(quoted)-1]); !likeHermes {
			return value
		}
	}
	return dotenv().variable.ReplaceAllStringFunc(value, func(written string) string {
		reference, escaped := strings.CutPrefix(written, `\`)
		if escaped && !likeHermes {
			return reference
		}
		parts := dotenv().variable.FindStringSubmatch(reference)
		braced, fallback, plain := parts[1], parts[2], parts[3]
		isVariable := strings.HasPrefix(reference, "${") || plain != "" && slices.Contains(directorySettings, name)
		if !isVariable {
			return written
		}
		value, set := lookUp(braced + plain)
		if !set && !strings.Contains(reference, ":-") && slices.Contains(limitingLists, name) {
			return written
		} else if !set {
			value = fallback
		}
		return strings.TrimSuffix(written, reference) + value
	})
}

// quote writes a value so that parse reads it back.
func quote(value string) string {
	if strings.ContainsAny(value, "\r\n") {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "\r", `\r`, "\n", `\n`).Replace(value) + `"`
	}
	if !strings.ContainsAny(value, " \t#$\"'\\") {
		return value
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "'"
}
