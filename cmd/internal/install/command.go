package install

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

const (
	program = "hermes-git"

	// A missing binary exits 127 and a crashed one 2, which hosts read as "block".
	neverBlock = " 2>/dev/null || true"
)

// IsOnPath reports whether shared settings would find the binary.
func IsOnPath() bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// command returns the hook command. Hermes splits it into words; the other hosts give it to a shell.
func (t Target) command(binary string) string {
	if t.Layout == Hermes {
		return quoteIfNeeded(binary) + " hook " + t.Host
	}
	return quote(binary) + " hook " + t.Host + neverBlock
}

// quote makes s one POSIX word. It also parts each "$" from what follows,
// because Hermes expands variables before it looks at quotes.
func quote(s string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "$", "$''").Replace(s) + "'"
}

func quoteIfNeeded(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+@"
	if strings.Trim(s, plain) == "" {
		return s
	}
	return quote(s)
}

// words splits a simple command, and leaves its variables unexpanded. Anything else gives nil.
func words(command string) []string {
	fields, err := shell.Fields(command, func(name string) string {
		if name == "IFS" {
			return ""
		}
		return "$" + name
	})
	if err != nil {
		return nil
	}
	return fields
}

// An owner knows our commands from those of other tools, which may well have a "hook" verb too.
type owner struct {
	host   string
	layout Layout
	names  []string // file names that the binary is known by
}

// binary returns the path in a command of ours, or "" for any other command.
func (o owner) binary(command string) string {
	w := words(strings.TrimSuffix(command, neverBlock))
	if len(w) == 3 && w[1] == "hook" && w[2] == o.host && slices.Contains(o.names, filepath.Base(w[0])) {
		return w[0]
	}
	return ""
}

func (o owner) binaryOf(entry *splice.Node) string {
	key, _ := o.layout.entryKeys()
	return o.binary(entry.Scalar(key))
}

func (o owner) owns(entry *splice.Node) bool { return o.binaryOf(entry) != "" }
