package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
)

type globals struct {
	Dir     string `short:"C" name:"directory" placeholder:"DIR" help:"Run as if started in DIR."`
	Session string `placeholder:"ID" help:"The session that the call belongs to (or GIT_HOOK_SESSION)."`
	JSON    bool   `help:"Print one JSON object."`
}

type grammar struct {
	globals
	ShowVersion kong.VersionFlag `name:"version" help:"Print the version."`

	SyncRead   syncReadCmd   `cmd:"" group:"Sync" help:"Pull, and open a turn that takes every change until commit-turn."`
	CommitTurn commitTurnCmd `cmd:"" group:"Sync" help:"Finish the turn, commit its work and push."`
	Flush      flushCmd      `cmd:"" group:"Sync" help:"Retry finished work and unpushed commits."`
	Run        runCmd        `cmd:"" group:"Sync" help:"Make one turn of a command."`
	SyncBase   syncBaseCmd   `cmd:"" group:"Sync" help:"Fast-forward the local default branch."`
	Propose    proposeCmd    `cmd:"" group:"Sync" help:"Move work that a protected branch refused to a new branch, and push that."`
	Undo       undoCmd       `cmd:"" group:"Sync" help:"Take back HEAD, if hermes-git made it."`

	Status   statusCmd   `cmd:"" group:"Inspect" help:"Show held work, unpushed commits and live sessions."`
	Log      logCmd      `cmd:"" group:"Inspect" help:"Show what hermes-git did and why."`
	Scan     scanCmd     `cmd:"" group:"Inspect" help:"Look for secrets and personal data in added lines."`
	SafePush safePushCmd `cmd:"" group:"Inspect" help:"Scan everything, report, and publish it once confirmed."`
	Doctor   doctorCmd   `cmd:"" group:"Inspect" help:"Say what is wrong, and how to fix it."`

	Install    installCmd    `cmd:"" group:"Set up" help:"Add the hooks and the skill to an agent."`
	Uninstall  uninstallCmd  `cmd:"" group:"Set up" help:"Take them out again."`
	Enable     enableCmd     `cmd:"" group:"Set up" help:"Sync the worktrees under a directory."`
	Disable    disableCmd    `cmd:"" group:"Set up" help:"Stop syncing the worktrees under a directory."`
	Hook       hookCmd       `cmd:"" group:"Set up" help:"Handle one agent event from stdin."`
	Serve      serveCmd      `cmd:"" group:"Set up" help:"Take Hermes' events as signed webhooks."`
	Completion completionCmd `cmd:"" group:"Set up" help:"Print a completion script."`
	Version    versionCmd    `cmd:"" group:"Set up" help:"Print the version."`
}

const description = `Keeps the git worktrees of coding agents current and published.

Exit status: 0 done, 1 something needs a person, 3 could not run.`

func runCommand(args []string, inHook bool) exitStatus {
	var g grammar
	helped := false
	parser := kong.Must(&g, kong.Name("hermes-git"), kong.Description(description),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.Exit(func(int) { helped = true }),
		kong.Vars{"version": "hermes-git " + buildVersion(), "hosts": strings.Join(hosts.Names(), ", ")})
	if len(args) == 0 || inHook && !isTerminal(os.Stdin) {
		parser.Stdout = os.Stderr // A host would read help as a reply.
	}
	if len(args) == 0 {
		_, _ = parser.Parse([]string{"--help"})
		return couldNotRun
	}
	parsed, err := parser.Parse(args)
	switch {
	case helped:
		return done
	case err != nil:
		g.JSON = slices.Contains(args, "--json")
		err = fmt.Errorf("%w\nhint: hermes-git --help", err)
	default:
		parsed.BindTo(context.Background(), (*context.Context)(nil))
		err = parsed.Run(&g.globals)
	}
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return status
	}
	if inHook {
		logFromHook(err)
		return done
	}
	fmt.Fprintln(os.Stderr, "hermes-git:", render.Error(err))
	if g.JSON {
		_ = render.JSON(os.Stdout, struct {
			Error string `json:"error"`
		}{render.Error(err)})
	}
	return couldNotRun
}

type versionCmd struct{}

func (versionCmd) Run(g *globals) error {
	if g.JSON {
		return render.JSON(os.Stdout, struct {
			Version string `json:"version"`
		}{buildVersion()})
	}
	_, err := fmt.Println("hermes-git", buildVersion())
	return err
}
