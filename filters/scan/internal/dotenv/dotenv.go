// Package dotenv lists what a .env file assigns. Programs disagree about its grammar, so this
// one is lenient: it expands nothing, and it also reads assignments that are commented out.
package dotenv

import (
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// Assignment is a name, and one way to read its value.
type Assignment struct{ Name, Value string }

var (
	assignment = search.Lazy(`(?m)^[ \t#]*(?:(?:export|declare -x|set|readonly)[ \t]+|\$env:)?"?([\w.-]+)"?[ \t]*(?:=|:[ \t])[ \t]*` +
		`(?:"((?s:\\.|[^"\\])*)"|'([^']*)'|\x60([^\x60]*)\x60|(.*))`)
	comment = search.Lazy(`(?:^|\s)#.*`)
	// A shell takes a variable's default and stops at a semicolon, and some libraries start a comment at any "#".
	shorter   = search.Lazy(`^\$\{\w+:?[-=](.+)\}$|^([^#;]+)(?:#|;$)`)
	unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, `$`, `\n`, "\n", "$$", "$")
)

// Assignments yields a value as it is written, and again for each other way to read it.
func Assignments(text string) (all []Assignment) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	for _, match := range assignment().FindAllStringSubmatch(text, -1) {
		name, written := match[1], match[2]+match[3]+match[4]+strings.TrimSpace(comment().ReplaceAllString(match[5], ""))
		all = append(all, Assignment{name, written})
		if plain := unescaper.Replace(written); plain != written {
			all = append(all, Assignment{name, plain})
		}
		if part := shorter().FindStringSubmatch(written); part != nil && (part[1] != "" || match[5] != "") {
			all = append(all, Assignment{name, part[1] + part[2]})
		}
	}
	return all
}
