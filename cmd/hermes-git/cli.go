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
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain"
)

type globals struct {
	Dir     string `short:"C" name:"directory" placeholder:"DIR" complete:"dir" help:"Run as if started in DIR."`
	Session string `placeholder:"ID" help:"The session that the call belongs to; HOST/ID names an agent's. Default: GIT_HOOK_SESSION."`
	JSON    bool   `help:"Print one JSON object."`
}

type grammar struct {
	globals
	ShowVersion versionFlag `name:"version" help:"Print the version."`

	SyncRead   syncReadCmd   `cmd:"" group:"Sync" help:"Pull, and open a turn that takes every change until commit-turn."`
	CommitTurn commitTurnCmd `cmd:"" group:"Sync" help:"Finish the turn, commit its work and push."`
	Flush      flushCmd      `cmd:"" group:"Sync" help:"Retry finished work and unpushed commits."`
	Run        runCmd        `cmd:"" group:"Sync" help:"Make one turn of a command."`
	SyncBase   syncBaseCmd   `cmd:"" group:"Sync" help:"Fast-forward the local default branch."`
	Resolve    resolveCmd    `cmd:"" group:"Sync" help:"Bring in the remote's commits under everyone's changes, with markers where they clash."`
	Propose    proposeCmd    `cmd:"" group:"Sync" help:"Move work that a protected branch refused to a new branch, and push that."`
	Allow      allowCmd      `cmd:"" group:"Sync" help:"Say that the findings in some files are false, and publish them."`
	Keep       keepCmd       `cmd:"" group:"Sync" help:"Say that an interrupted or destructive turn's work is wanted, and publish it."`
	Pause      pauseCmd      `cmd:"" group:"Sync" help:"Stop committing and pushing in this repository."`
	Resume     resumeCmd     `cmd:"" group:"Sync" help:"End a pause, and publish the finished turns."`
	Next       nextCmd       `cmd:"" group:"Sync" help:"Leave a task's branch for a fresh base."`
	Task       taskCmd       `cmd:"" group:"Sync" help:"Show this task, list the open ones, or go to another."`

	Turns   turnsCmd   `cmd:"" group:"Timeline" help:"List what each turn did."`
	Show    showCmd    `cmd:"" group:"Timeline" help:"Show a turn's diff."`
	Blame   blameCmd   `cmd:"" group:"Timeline" help:"Show which turn or person wrote each line of a file."`
	Restore restoreCmd `cmd:"" group:"Timeline" help:"Take a turn's changes out of the worktree."`
	Undo    undoCmd    `cmd:"" group:"Timeline" help:"Take back a turn's commits."`

	Status   statusCmd   `cmd:"" group:"Inspect" help:"Show held work, unpushed commits and live sessions."`
	Log      logCmd      `cmd:"" group:"Inspect" help:"Show what hermes-git did and why."`
	Scan     scanCmd     `cmd:"" group:"Inspect" help:"Look for secrets and personal data in added lines."`
	SafePush safePushCmd `cmd:"" group:"Inspect" help:"Scan everything, report, and publish it once confirmed."`
	Doctor   doctorCmd   `cmd:"" group:"Inspect" help:"Say what is wrong, and how to fix it."`

	Init       initCmd       `cmd:"" group:"Set up" help:"Set up your agents and this worktree."`
	Install    installCmd    `cmd:"" group:"Set up" help:"Add the hooks and the skill to an agent, or to every one that is found."`
	Uninstall  uninstallCmd  `cmd:"" group:"Set up" help:"Take the hooks and the skill out of an agent."`
	Enable     enableCmd     `cmd:"" group:"Set up" help:"Sync the worktrees under a directory."`
	Disable    disableCmd    `cmd:"" group:"Set up" help:"Stop syncing the worktrees under a directory."`
	Config     configCmd     `cmd:"" group:"Set up" help:"List the settings, print one, or set one for this repository."`
	Hook       hookCmd       `cmd:"" group:"Set up" help:"Handle one agent event from stdin."`
	Serve      serveCmd      `cmd:"" group:"Set up" help:"Take Hermes' events as signed webhooks."`
	Completion completionCmd `cmd:"" group:"Set up" help:"Print a completion script."`
	Version    versionCmd    `cmd:"" group:"Set up" help:"Print the version, and the commit that it was built from."`

	Reference referenceCmd `cmd:"" hidden:"" help:"Print the man page, or the command reference in Markdown."`
}

func (grammar) Help() string {
	return manual.Help("The flags go before or after any command. The exit status is 0 when done, 1 when something needs a person, and 3 when it could not run.",
		"hermes-git install claude", "hermes-git enable ~/code/shop", "hermes-git -C ~/code/shop status")
}

func newParser(g *grammar, exit func(int)) *kong.Kong {
	var categories []string
	for _, category := range scan.Categories() {
		categories = append(categories, string(category))
	}
	return kong.Must(g, kong.Name("hermes-git"), kong.Description("Keep the git worktrees of coding agents current and published."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}), kong.Exit(exit),
		kong.Vars{"settings": strings.Join(settings.Names(), ", "), "hosts": strings.Join(hosts.Names(), ", "), "categories": strings.Join(categories, ", ")})
}

func runCommand(args []string, inHook bool) exitStatus {
	var g grammar
	helped := false
	parser := newParser(&g, func(int) { helped = true })
	if len(args) == 0 || inHook && !isTerminal(os.Stdin) {
		parser.Stdout = os.Stderr // A host would read help as a reply.
	}
	if len(args) == 0 {
		_, _ = parser.Parse([]string{"--help"})
		return couldNotRun
	}
	if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	parsed, err := parser.Parse(args)
	switch {
	case helped:
		return done
	case err != nil:
		g.JSON = slices.Contains(args, "--json")
		err = fmt.Errorf("%w\nhint: %s --help", err, misusedCommand(err))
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
	styled(os.Stderr).Say("hermes-git: " + render.Error(err))
	if g.JSON {
		_ = render.JSON(os.Stdout, struct {
			Error string `json:"error"`
		}{render.Error(err)})
	}
	if errors.Is(err, porcelain.ErrUnanswered) {
		return needsPerson
	}
	return couldNotRun
}

func misusedCommand(err error) string {
	if usage, ok := errors.AsType[*kong.ParseError](err); ok && usage.Context != nil && usage.Context.Selected() != nil {
		return usage.Context.Selected().FullPath()
	}
	return "hermes-git"
}
