package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/hermes-git/hermes-git/cmd/internal/hosts"
	"github.com/hermes-git/hermes-git/cmd/internal/manual"
	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// However small the budget, a hook gets this long to record an event and start its worker.
const shortestBudget = time.Second

type hookCmd struct {
	Host string `arg:"" choices:"hosts" help:"One of ${hosts}."`
}

func (hookCmd) Help() string {
	return manual.Help("This is what install has agents call. It always exits 0, and logs what goes wrong.", "hermes-git hook claude <event.json")
}

func (c hookCmd) Run(g *globals) error { return serveHook(c.Host, g.Dir, handleEvent) }

// hookCall is one call from an agent.
type hookCall struct {
	engine *porcelain.Engine
	hosts.Message
}

// hookWork returns the notes for the reply.
type hookWork func(context.Context, hookCall) (person, model string, err error)

// serveHook reads a payload, does work within the budget, and prints the reply.
// Whatever goes wrong is logged, so its error is always nil.
func serveHook(hostName, dir string, work hookWork) error {
	if nested() {
		return nil
	}
	warmUpSessions()
	s, err := loadSettings()
	if err != nil {
		return nil
	}
	engine := porcelain.New(s.Options)
	// The last tenth is for stopping git, and for the notes.
	ctx, cancel := context.WithTimeout(context.Background(), s.HookBudget*9/10)
	defer cancel()

	// The work stays on this goroutine, whose stack has grown already.
	watchdog := time.AfterFunc(max(s.HookBudget, shortestBudget), func() {
		// A git that is writing the worktree has no pipe to us, and finishes alone.
		engine.Log("hook " + hostName + ": the budget ran out")
		os.Exit(int(done))
	})
	for _, problem := range s.Problems {
		engine.Log(s.Options.Consequence(problem))
	}
	reply, err := answer(ctx, s, engine, hostName, dir, work)
	if err != nil {
		engine.Log("hook " + hostName + ": " + err.Error())
	}
	if watchdog.Stop() && len(reply) > 0 {
		outlastListener()
		for _, line := range reply {
			_ = render.JSON(os.Stdout, line)
		}
	}
	return nil
}

// outlastListener keeps a host that has stopped listening from turning a write into a failure.
// It takes two threads, so it is for the few calls that have something to say.
func outlastListener() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func answer(ctx context.Context, s *settings.Settings, engine *porcelain.Engine, hostName, dir string, work hookWork) ([]any, error) {
	payload, err := io.ReadAll(io.LimitReader(os.Stdin, hosts.MaxPayload+1))
	if err != nil {
		return nil, err
	}
	if len(payload) > hosts.MaxPayload {
		_, _ = io.Copy(io.Discard, os.Stdin) // Spares the host a broken pipe.
		return nil, errors.New("dropped a payload of over 64 MiB")
	}
	host, err := hosts.Find(hostName)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		dir = "/"
	}
	env := hostEnv(s, dir)
	env.DirOf = engine.DirOf
	message, err := host.Decode(payload, env)
	if message.Stray != "" {
		if stray := (hosts.Stray{Sender: message.Stray, Named: host.Name}); stray.Record(s.Options.StateDir) {
			engine.Log(stray.String() + "; see hermes-git doctor")
		}
		// Cursor may take an empty reply for a refusal.
		return []any{struct{}{}}, nil
	}
	if err != nil || message.Ignore {
		return nil, err
	}
	person, model, err := work(ctx, hookCall{engine, message})
	return host.Reply(message, person, model), err
}

// handleEvent is `hook HOST`.
func handleEvent(ctx context.Context, call hookCall) (person, model string, err error) {
	if call.Event.Kind == "" || call.Event.Session == "" {
		return "", "", nil
	}
	if call.Event.Tool.Kind != porcelain.ReadTool && call.Event.Kind != porcelain.Replied {
		warmUpLedgers()
	}
	recording, worker := ctx, sync.OnceValues(startPublisher)
	if call.Event.Kind == porcelain.TurnFinished {
		recording = context.WithoutCancel(ctx)
		go func() { _, _ = worker() }()
	}
	outcome, err := call.engine.Handle(recording, call.Event)
	if err != nil {
		return call.breakdown(err)
	}
	if len(outcome.Fetch) > 0 {
		// The turn's first read fetches in its place.
		if err := fetchInWorker(ctx, call, outcome); err != nil {
			call.engine.Log("cannot fetch ahead of the turn: " + err.Error())
		}
	}
	call.listen(outcome)
	if len(outcome.Due) > 0 || outcome.Recorded {
		publisher, err := worker()
		if err == nil {
			err = publisher.publish(ctx, outcome)
		}
		if err != nil {
			return call.breakdown(noWorker(err))
		}
	}
	call.Readers.Person = call.Readers.Person && !outcome.Hidden
	// A sub-agent's notes are its parent's.
	call.Readers.Model = call.Readers.Model && !outcome.Hidden && outcome.Listener == outcome.Session
	return call.notes(ctx, outcome.Listener)
}

// listen leaves the forge to a worker that nobody waits for.
func (call hookCall) listen(outcome porcelain.Outcome) {
	if len(outcome.Listen) == 0 {
		return
	}
	if err := startWorker(append([]string{listenVerb, string(outcome.Session), outcome.Dir}, outcome.Listen...)); err != nil {
		call.engine.Log("cannot ask the forge: " + err.Error())
	}
}

// breakdown puts a failure into the reply, since no note can be left. It speaks at the edges of a turn, and only where work is synced.
func (call hookCall) breakdown(failure error) (person, model string, err error) {
	if kind := call.Event.Kind; kind != porcelain.TurnStart && kind != porcelain.TurnFinished || !call.engine.Enabled(call.Event.Dir) {
		return "", "", failure
	}
	text := "hermes-git cannot do its work, so this turn may not be published: " + render.Error(failure) + "\nhint: " + commandLine([]string{program(), "doctor"})
	if call.Readers.Person {
		person = text
	}
	if call.Readers.Model {
		model = text
	}
	return person, model, failure
}

func (call hookCall) notes(ctx context.Context, listener ledger.SessionKey) (person, model string, err error) {
	person, model, err = call.engine.TakeNotes(context.WithoutCancel(ctx), listener, call.Readers)
	if strings.Contains(person, " && ") {
		person = briefIn(call.Event.Dir).Replace(person)
	}
	return person, model, err
}

func logFromHook(failure error) {
	if s, err := loadSettings(); err == nil {
		porcelain.New(s.Options).Log("hook: " + failure.Error())
	}
}
