package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A turn end runs in a worker that no host can kill with its hook: the worker has
// its own session, none of the hook's pipes, and a parent that has already exited.
// The hook starts "--detach ARGS", which starts "--worker ARGS" and exits. A shell
// would do that faster, but drops the variables whose names it cannot spell.
const (
	detachFlag  = "--detach"
	workerFlag  = "--worker"
	publishVerb = "publish"
	fetchVerb   = "fetch"
	listenVerb  = "listen"
	// The hook waits for the end of a pipe that the worker holds as this descriptor.
	doneDescriptor = 3
)

// inWorker makes a command follow a hook's rules: a bad setting is no error.
var inWorker bool

// releaseHook ends the hook's wait, in a worker.
var releaseHook func()

// The start that begins a fetch waits this long, so that a near remote's changes are there for the prompt.
// With the hook's own work, that stays under a quarter of a second.
const fetchPatience = 200 * time.Millisecond

// fetchInWorker starts the fetches of a session's or a turn's start, and moves the files if they end in time.
func fetchInWorker(ctx context.Context, call hookCall, outcome porcelain.Outcome) error {
	args := append([]string{fetchVerb, string(outcome.Session), outcome.Dir}, outcome.Fetch...)
	if outcome.Background {
		return startWorker(args)
	}
	brief, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	// A fetch that a host kills with its hook is made again by the first read, so it needs no second fork.
	fetcher, err := startStage(workerFlag, args, nil)
	if err != nil {
		return err
	}
	if err := fetcher.await(brief); err != nil || brief.Err() != nil {
		return err
	}
	return call.engine.Pull(ctx, outcome)
}

// startWorker is for a hook that is about to exit, which detaches the worker without a second fork.
func startWorker(args []string) error {
	nobody, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer nobody.Close()
	_, err = startSelf(workerFlag, args, nil, nobody)
	return err
}

// awaitWorker starts a worker that outlives the hook, and waits for it while there is time.
func awaitWorker(ctx context.Context, args []string) error {
	w, err := startStage(detachFlag, args, nil)
	if err == nil {
		err = w.await(ctx)
	}
	return noWorker(err)
}

func noWorker(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("cannot start the worker, so the turn stays queued for hermes-git flush: %w", cause)
}

func runWorker(stage string, args []string) exitStatus {
	// git and its hooks' background jobs must not keep the hook waiting.
	syscall.CloseOnExec(doneDescriptor)
	finished := os.NewFile(doneDescriptor, "done")
	defer finished.Close()
	if stage == detachFlag {
		if _, err := startSelf(workerFlag, args, os.Stdin, finished); err != nil {
			return couldNotRun
		}
		return done
	}
	collectLater()
	warmUpSessions()
	warmUpLedgers()
	inWorker, releaseHook = true, func() { finished.Close() }
	defer func() {
		if failure := recover(); failure != nil {
			logFromHook(fmt.Errorf("panic in the worker: %v %s", failure, debug.Stack()))
		}
	}()
	if !slices.Contains([]string{publishVerb, fetchVerb, listenVerb}, args[0]) {
		return runCommand(args, true)
	}
	if args[0] == publishVerb {
		args = append(args, readOrders()...)
	}
	if len(args) < 3 {
		return done
	}
	s, err := loadSettings()
	if err != nil {
		return couldNotRun
	}
	s.LookUpUsername()
	engine, ctx := porcelain.New(s.Options), context.Background()
	outcome := porcelain.Outcome{Session: ledger.SessionKey(args[1]), Dir: args[2]}
	if args[0] != publishVerb {
		outcome.Listen = args[3:]
		if args[0] == fetchVerb {
			outcome.Fetch = args[3:]
			outcome.Listen, err = engine.Fetch(ctx, outcome)
			if err != nil {
				engine.Log("cannot fetch: " + err.Error())
			}
		}
		finished.Close()
		if err := engine.Listen(ctx, outcome); err != nil {
			engine.Log("cannot ask the forge: " + err.Error())
		}
		return done
	}
	outcome.Due = args[3:]
	if len(outcome.Due) > 0 {
		go scan.LoadRules()
	}
	if err := engine.Publish(ctx, outcome); err != nil {
		engine.Log("cannot publish the turn: " + err.Error())
	}
	finished.Close()
	engine.TrimTimelines(ctx, outcome)
	engine.Prune(ctx)
	return done
}
