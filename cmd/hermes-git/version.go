package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"golang.org/x/mod/module"

	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
)

// version may be set with -ldflags=-X.
var version string

const unstamped = "0.1.0-dev"

// build says which source a binary was made from.
type build struct {
	Version string `json:"version"`
	// Commit is empty where Go records none: for a tag fetched as a module, in a linked worktree, and with -buildvcs=false.
	Commit   string `json:"commit"`
	Modified bool   `json:"modified"`
	date     time.Time
}

func thisBuild() build {
	info, _ := debug.ReadBuildInfo()
	return describeBuild(version, cmp.Or(info, &debug.BuildInfo{}))
}

func describeBuild(linked string, info *debug.BuildInfo) build {
	b := build{Version: unstamped}
	if strings.HasPrefix(info.Main.Version, "v") {
		b.Version = info.Main.Version
	}
	// `go install MODULE@BRANCH` records the commit only inside the version.
	b.Commit, _ = module.PseudoVersionRev(b.Version)
	b.date, _ = module.PseudoVersionTime(b.Version)
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			b.Commit = setting.Value
		case "vcs.modified":
			b.Modified = setting.Value == "true"
		case "vcs.time":
			b.date, _ = time.Parse(time.RFC3339, setting.Value)
		}
	}
	b.Version = cmp.Or(linked, b.Version)
	return b
}

func (b build) String() string {
	switch {
	case b.Commit == "" && b.Version == unstamped:
		return "hermes-git " + b.Version + " (no commit recorded; build a clone with -buildvcs=true)"
	case b.Commit == "":
		return "hermes-git " + b.Version
	case b.Modified:
		return fmt.Sprintf("hermes-git %s (commit %.12s, modified)", b.Version, b.Commit)
	}
	return fmt.Sprintf("hermes-git %s (commit %.12s)", b.Version, b.Commit)
}

// versionFlag reads the build only when it is given. kong's own needs the text on every call, a hook's too.
type versionFlag bool

func (versionFlag) BeforeReset(parser *kong.Kong) error {
	_, err := fmt.Fprintln(parser.Stdout, thisBuild())
	parser.Exit(0)
	return err
}

type versionCmd struct{}

func (versionCmd) Help() string { return manual.Help("", "hermes-git version --json") }

func (versionCmd) Run(g *globals) error {
	if g.JSON {
		return render.JSON(os.Stdout, thisBuild())
	}
	_, err := fmt.Println(thisBuild())
	return err
}
