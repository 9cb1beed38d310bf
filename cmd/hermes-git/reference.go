package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/alecthomas/kong"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
)

//go:generate sh -c "go run . reference markdown >../../docs/commands.md"

// referenceCmd is hidden, since it serves the release script and go generate.
type referenceCmd struct {
	Format string `arg:"" enum:"man, markdown" help:"One of ${enum}."`
}

func (c referenceCmd) Run(parsed *kong.Context) error {
	page := referencePage
	if c.Format == "man" {
		page = manPage
	}
	_, err := fmt.Print(page(parsed.Model))
	return err
}

func manPage(model *kong.Application) string {
	return manual.Read(model).Man(cmp.Or(thisBuild().date, time.Now()),
		"git(1). Settings, promises and limits are in the manual: the docs folder of the release archive, or of /usr/share/doc/hermes-git.")
}

func referencePage(model *kong.Application) string {
	return "<!-- Made from the command-line grammar by `go generate ./...`. Do not edit. -->\n\n# Commands\n\n" +
		"`hermes-git COMMAND --help` and the man page explain each flag, with examples. " +
		manual.Read(model).Markdown()
}

type completionCmd struct {
	Shell string `arg:"" enum:"bash, zsh, fish" help:"One of ${enum}."`
}

func (completionCmd) Help() string {
	return manual.Help("Put your shell's line in its start-up file. The Debian package needs none.",
		"source <(hermes-git completion bash)", "source <(hermes-git completion zsh)", "hermes-git completion fish | source")
}

func (c completionCmd) Run(parsed *kong.Context) error {
	scripts := map[string]func(manual.Program) string{"bash": manual.Program.Bash, "zsh": manual.Program.Zsh, "fish": manual.Program.Fish}
	_, err := fmt.Print(scripts[c.Shell](manual.Read(parsed.Model)))
	return err
}
