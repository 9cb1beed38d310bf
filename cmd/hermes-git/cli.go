package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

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

	// The first twelve verbs are those that a person uses most, and fill the first screen of the help.
	Init initCmd `cmd:"" group:"Get started" help:"Set up your agents and this worktree."`

	Status statusCmd `cmd:"" group:"See what the agents did" help:"Show held work, unpushed commits and live sessions."`
	Turns  turnsCmd  `cmd:"" group:"See what the agents did" help:"List what each turn did."`
	Show   showCmd   `cmd:"" group:"See what the agents did" help:"Show a turn's diff."`
	Task   taskCmd   `cmd:"" group:"See what the agents did" help:"Show this task and its pull request, merge it, or go to another."`

	Restore restoreCmd `cmd:"" group:"Take work back" help:"Take a turn's changes out of the worktree."`
	Undo    undoCmd    `cmd:"" group:"Take work back" help:"Take back a turn's commits."`

	Keep    keepCmd    `cmd:"" group:"Let held work through" help:"Say that an interrupted or destructive turn's work is wanted, and publish it."`
	Allow   allowCmd   `cmd:"" group:"Let held work through" help:"Say that the findings in some files are false, and publish them."`
	Resolve resolveCmd `cmd:"" group:"Let held work through" help:"Bring in the remote's commits, with markers where they clash."`

	Pause  pauseCmd  `cmd:"" group:"Review each turn before it goes out" help:"Stop committing and pushing in this repository."`
	Resume resumeCmd `cmd:"" group:"Review each turn before it goes out" help:"End a pause, and publish the finished turns."`

	Doctor doctorCmd `cmd:"" group:"Look closer" help:"Say what is wrong, and how to fix it."`
	Log    logCmd    `cmd:"" group:"Look closer" help:"Show what hermes-git did and why."`
	Blame  blameCmd  `cmd:"" group:"Look closer" help:"Show which turn or person wrote each line of a file."`
	Scan   scanCmd   `cmd:"" group:"Look closer" help:"Look for secrets and personal data in added lines."`

	CommitTurn commitTurnCmd `cmd:"" group:"Publish by hand" help:"Finish the turn, commit its work and push."`
	Flush      flushCmd      `cmd:"" group:"Publish by hand" help:"Retry finished work and unpushed commits."`
	SafePush   safePushCmd   `cmd:"" group:"Publish by hand" help:"Scan everything, report, and publish it once confirmed."`
	Propose    proposeCmd    `cmd:"" group:"Publish by hand" help:"Move work to a new branch, and push that."`
	Next       nextCmd       `cmd:"" group:"Publish by hand" help:"Leave a task's branch for a fresh base."`

	Config     configCmd     `cmd:"" group:"Change the set-up" help:"List the settings, print one, or set one for this repository."`
	Install    installCmd    `cmd:"" group:"Change the set-up" help:"Add the hooks and the skill to an agent, or to all that are found."`
	Uninstall  uninstallCmd  `cmd:"" group:"Change the set-up" help:"Take the hooks and the skill out of an agent."`
	Enable     enableCmd     `cmd:"" group:"Change the set-up" help:"Sync the worktrees under a directory."`
	Disable    disableCmd    `cmd:"" group:"Change the set-up" help:"Stop syncing the worktrees under a directory."`
	Completion completionCmd `cmd:"" group:"Change the set-up" help:"Print a completion script."`
	Version    versionCmd    `cmd:"" group:"Change the set-up" help:"Print the version, and the commit that it was built from."`

	Run      runCmd      `cmd:"" group:"For hooks and scripts" help:"Make one turn of a command."`
	SyncRead syncReadCmd `cmd:"" group:"For hooks and scripts" help:"Pull, and open a turn that takes every change until commit-turn."`
	SyncBase syncBaseCmd `cmd:"" group:"For hooks and scripts" help:"Fast-forward the local default branch."`
	Hook     hookCmd     `cmd:"" group:"For hooks and scripts" help:"Handle one agent event from stdin."`
	Serve    serveCmd    `cmd:"" group:"For hooks and scripts" help:"Take Hermes' events as signed webhooks."`

	Reference referenceCmd `cmd:"" hidden:"" help:"Print the man page, or the command reference in Markdown."`
}

func (grammar) Help() string {
	return manual.Help("The exit status is 0 when done, 1 when something needs a person, and 3 when it could not run.",
		"hermes-git init", "hermes-git -C ~/code/shop status")
}

func newParser(g *grammar, exit func(int)) *kong.Kong {
	var categories []string
	for _, category := range scan.Categories() {
		categories = append(categories, string(category))
	}
	return kong.Must(g, kong.Name("hermes-git"), kong.Description("Keep the git worktrees of coding agents current and published."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}), kong.Help(printHelp), kong.Exit(exit),
		kong.Vars{"settings": strings.Join(settings.Names(), ", "), "hosts": strings.Join(hosts.Names(), ", "), "categories": strings.Join(categories, ", ")})
}

func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	if verb := parsed.Selected(); verb != nil {
		verb.Group = nil // Its title would head the list of its own commands.
		return kong.DefaultHelpPrinter(options, parsed)
	}
	_, err := fmt.Fprint(parsed.Stdout, manual.Read(parsed.Model).Overview())
	return err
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
		if err = errors.Join(parsed.BindToProvider(g.open), parsed.BindToProvider(g.openLeniently)); err == nil {
			err = parsed.Run(&g.globals)
		}
	}
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return status
	}
	if inHook {
		logFromHook(err)
		return done
	}
	err = withSandboxHint(err)
	styled(os.Stderr).Say("hermes-git: " + render.Error(err))
	if g.JSON {
		_ = render.JSON(os.Stdout, map[string]any{"error": render.Error(err)})
	}
	if errors.Is(err, porcelain.ErrUnanswered) {
		return needsPerson
	}
	return couldNotRun
}

// withSandboxHint is for Codex, in whose shell .git and the home directory are read-only. On macOS a write there is not permitted.
func withSandboxHint(err error) error {
	if !errors.Is(err, syscall.EROFS) && !errors.Is(err, syscall.EPERM) {
		return err
	}
	// A question in the chat would end the turn, and with it the user's answer to a decision.
	return fmt.Errorf("%w\nhint: if an agent's sandbox is the cause, run the same command again in this turn, and request escalated permissions for it", err)
}

func misusedCommand(err error) string {
	if usage, ok := errors.AsType[*kong.ParseError](err); ok && usage.Context != nil && usage.Context.Selected() != nil {
		return usage.Context.Selected().FullPath()
	}
	return "hermes-git"
}
