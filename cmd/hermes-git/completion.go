package main

import (
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
)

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
