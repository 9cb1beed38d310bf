package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hermes-git/hermes-git/cmd/internal/forge"
	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// app is what a command by hand works with. A Run method that takes one gets it from open.
type app struct {
	*globals
	// settings hold for every repository, and here for the one that holds dir.
	settings, here *settings.Settings
	engine         *porcelain.Engine
	// dir is the absolute form of -C.
	dir string
}

// open loads the settings, and refuses bad ones.
func (g *globals) open() (*app, error) {
	a, err := g.openLeniently()
	if err == nil && len(a.here.Problems) > 0 && !inWorker {
		return nil, fmt.Errorf("%w\nhint: correct that; hermes-git doctor checks every setting", errors.Join(a.here.Problems...))
	}
	return a.app, err
}

// lenientApp is for the commands that work despite bad settings.
type lenientApp struct{ *app }

func (g *globals) openLeniently() (lenientApp, error) {
	s, err := loadSettings()
	if err != nil {
		return lenientApp{}, err
	}
	s.LookUpUsername()
	// A person's shell has just found us by name, so it will again. An agent's may have another PATH.
	if os.Args[0] == "hermes-git" && !inWorker {
		s.Options.Program = ""
	}
	s.Options.Git.Interactive, s.Options.InAgentsShell = isTerminal(os.Stdin), hosts.InAgentsShell(s.Getenv)
	if !g.JSON && isScreen(os.Stderr) {
		s.Options.Progress = render.NewMeter(os.Stderr, width(os.Stderr)).Show
	}
	dir, err := filepath.Abs(g.Dir)
	if err == nil {
		_, err = os.Stat(dir)
	}
	if err != nil {
		return lenientApp{}, fmt.Errorf("cannot work in that directory: %w\nhint: name another with the flag -C", err)
	}
	return lenientApp{&app{globals: g, settings: s, here: s.At(context.Background(), dir), engine: porcelain.New(s.Options), dir: dir}}, nil
}

func loadSettings() (*settings.Settings, error) {
	s, err := settings.Load(hosts.WithoutBlanks(os.Environ()))
	if err == nil {
		s.Options.ConnectForge = forge.Connector{Env: os.Environ(), StateDir: s.Options.StateDir}.Connect
		s.Options.Scope.HostFolders = sync.OnceValue(func() []string { return hosts.Folders(hostEnv(s, "/"), s.Options.Scope.Resolver()) })
		s.Options.Hosts, s.Options.Program, s.Options.Committed = hosts.Names(), program(), releaseHook
	}
	return s, err
}

// program is the path by which a note's commands call us.
func program() string {
	if filepath.IsAbs(os.Args[0]) {
		return os.Args[0]
	}
	path, _ := os.Executable()
	return path
}

func hostEnv(s *settings.Settings, dir string) hosts.Env {
	return hosts.Env{Home: s.Home, HermesHome: s.HermesHome, Dir: dir, Parent: os.Getppid(), Getenv: s.Getenv}
}

func (a *app) caller() porcelain.Caller {
	return porcelain.Caller{Dir: a.dir, Session: cmp.Or(a.Session, a.settings.Session)}
}

func (a *app) path(name string) string { return filters.Absolute(a.dir, name) }

// top returns the top of the worktree that holds dir, or dir if there is none, with symlinks resolved.
func (a *app) top(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if repo, ok := a.settings.Options.Git.Discover(resolved); ok && err == nil {
		return repo.Top, nil
	}
	return resolved, err
}

// nested reports whether a git hook has called us from inside our own commit or push.
func nested() bool { return os.Getenv(git.NestedVariable) != "" }

// sync runs a verb by hand, and prints its result. If that has no notes, it prints idle.
func (g *globals) sync(idle string, verb func(*app) (porcelain.Result, error)) error {
	if nested() {
		return g.print(os.Stdout, porcelain.Result{Worktrees: []*porcelain.Report{}})
	}
	a, err := g.open()
	if err != nil {
		return err
	}
	result, err := verb(a)
	if err != nil {
		printAside(result)
		return err
	}
	if idle != "" && !g.JSON && !slices.ContainsFunc(result.Worktrees, func(r *porcelain.Report) bool { return len(r.Notes) > 0 }) {
		fmt.Println(idle)
	}
	return g.print(os.Stdout, result)
}

func (g *globals) print(news *os.File, result porcelain.Result) error {
	return g.emit(result, result.NeedsPerson(), func() { render.Notes(styled(news), styled(os.Stderr), result) })
}

// emit ends a command: it prints a value as JSON, or else has it printed as text, and returns the exit status.
func (g *globals) emit(value any, needsPerson bool, asText func()) error {
	if !g.JSON {
		asText()
	} else if err := render.JSON(os.Stdout, value); err != nil {
		return err
	}
	return needsPersonIf(needsPerson)
}

// printAside prints a result's notes where stdout has something else, or the verb has failed.
func printAside(result porcelain.Result) { render.Notes(styled(os.Stderr), styled(os.Stderr), result) }

func needsPersonIf(needed bool) error {
	if needed {
		return needsPerson
	}
	return nil
}
