package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
)

func TestCommandReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	if string(page) != referencePage(newParser(&grammar{}, nil).Model) {
		t.Error("docs/commands.md differs from the grammar; run: go generate ./...")
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	model := newParser(&grammar{}, nil).Model
	for _, node := range append(model.Leaves(true), model.Node) {
		_, examples, _ := strings.Cut(node.Detail, "Examples:")
		shown := []string{}
		for _, args := range callsIn(t, examples) {
			if parsed, err := newParser(&grammar{}, nil).Parse(args); err != nil {
				t.Errorf("%s: the example %q: %v", node.Name, args, err)
			} else {
				shown = append(shown, parsed.Selected().Name, model.Name)
			}
		}
		if !slices.Contains(shown, node.Name) {
			t.Errorf("the help of %s has no example of it", node.Name)
		}
	}
}

// callsIn returns the arguments of each call of hermes-git in a shell script.
func callsIn(t *testing.T, script string) (calls [][]string) {
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatal(err)
	}
	for node := range syntax.Preorder(parsed) {
		if call, ok := node.(*syntax.CallExpr); ok && call.Args[0].Lit() == "hermes-git" {
			args, err := expand.Fields(nil, call.Args[1:]...)
			if err != nil {
				t.Fatal(err)
			}
			calls = append(calls, args)
		}
	}
	return calls
}

func TestTheFirstScreenOfHelpHasAPersonsVerbs(t *testing.T) {
	const screenLines = 24
	lines := strings.Split(manual.Read(newParser(&grammar{}, nil).Model).Overview(), "\n")
	var verbs []string
	for _, line := range lines[:screenLines] {
		if strings.HasPrefix(line, "  ") {
			verbs = append(verbs, strings.Fields(line)[0])
		}
	}
	if got, want := strings.Join(verbs, " "), "init status turns show task restore undo keep allow resolve pause resume"; got != want {
		t.Errorf("it has %q, want %q", got, want)
	}
}
