package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

type logCmd struct {
	Lines  int  `short:"n" default:"50" placeholder:"N" help:"How many of the latest entries to show. Default: ${default}."`
	Follow bool `short:"f" help:"Keep showing new entries. With --json, each is an object on its own line."`
	Here   bool `help:"Show only the entries about this repository and its worktrees."`
}

func (logCmd) Help() string {
	return manual.Help("With --session it shows only that session's entries.", "hermes-git log -n 10", "hermes-git log --here --follow")
}

func (c logCmd) Validate() error {
	if c.Lines < 0 {
		return errors.New("-n must not be negative")
	}
	return nil
}

// Run tolerates bad settings, since the log is where hooks report them.
func (c logCmd) Run(a lenientApp) error {
	isHere := func(string) bool { return true }
	if c.Here {
		var err error
		if isHere, err = a.engine.SameRepository(a.dir); err != nil {
			return err
		}
	}
	reader := a.engine.ReadLog()
	for first := true; first || c.Follow; first = false {
		entries, err := reader.Next()
		if err != nil {
			return err
		}
		entries = slices.DeleteFunc(entries, func(entry ledger.Entry) bool {
			return !isHere(string(entry.Worktree)) || a.Session != "" && !strings.HasSuffix("/"+entry.Session, "/"+a.Session)
		})
		if first {
			entries = entries[max(0, len(entries)-c.Lines):]
		}
		if err := c.print(a.globals, entries); err != nil {
			return err
		}
		if c.Follow {
			time.Sleep(200 * time.Millisecond)
		}
	}
	return nil
}

func (c logCmd) print(g *globals, entries []ledger.Entry) error {
	if g.JSON && !c.Follow {
		return render.JSON(os.Stdout, map[string]any{"entries": append([]ledger.Entry{}, entries...)})
	}
	for _, entry := range entries {
		if err := g.emit(entry, false, func() { render.LogEntry(os.Stdout, entry) }); err != nil {
			return err
		}
	}
	return nil
}
