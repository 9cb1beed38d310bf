// Command hermes-git keeps the git worktrees of coding agents current and published.
package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

// exitStatus is never 2, which agents read as "block this tool".
type exitStatus int

const (
	done        exitStatus = 0
	needsPerson exitStatus = 1
	couldNotRun exitStatus = 3
)

// Error lets a command end with a status, once it has said all there is to say.
func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	// A fatal error of the runtime would exit 2. This makes it end by a signal instead.
	debug.SetTraceback("crash")
	debug.SetPanicOnFault(true)
	os.Exit(int(dispatch(os.Args[1:])))
}

func dispatch(args []string) (status exitStatus) {
	inHook := calledAsHook(args)
	defer func() {
		if failure := recover(); failure != nil && inHook {
			logFromHook(fmt.Errorf("panic: %v\n%s", failure, debug.Stack()))
		} else if failure != nil {
			fmt.Fprintf(os.Stderr, "hermes-git: this is a bug: %v\n%s", failure, debug.Stack())
			status = couldNotRun
		}
		if inHook {
			status = done
		}
	}()
	// These run on every tool call or turn end, and do without the cost of the grammar.
	switch {
	case len(args) == 2 && args[0] == "hook" && !strings.HasPrefix(args[1], "-"):
		_ = serveHook(args[1], "", handleEvent)
		return done
	case len(args) > 1 && (args[0] == detachFlag || args[0] == workerFlag):
		return runWorker(args[0], args[1:])
	}
	return runCommand(args, inHook)
}

// calledAsHook tells, without parsing, whether even a bad flag must exit 0.
func calledAsHook(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	verb := ""
	for i, arg := range args {
		if i > 0 && slices.Contains([]string{"-C", "--session", "-m", "--message"}, args[i-1]) {
			continue
		}
		if verb == "" && !strings.HasPrefix(arg, "-") {
			verb = arg
		}
		if verb == "hook" || verb != "run" && (arg == "--hook" || strings.HasPrefix(arg, "--hook=")) {
			return true
		}
	}
	return false
}
