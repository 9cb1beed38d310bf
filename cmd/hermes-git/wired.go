package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/hermes-git/hermes-git/cmd/internal/render"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

type hookFlag struct {
	Hook string `placeholder:"HOST" choices:"hosts" help:"Take the session and directory from HOST's payload on stdin, and always exit 0."`
}

func (call hookCall) rootSession() ledger.SessionKey {
	return ledger.SessionKey(call.Event.Host + "/" + call.Event.Session)
}

func (call hookCall) caller() porcelain.Caller {
	caller := porcelain.Caller{Dir: call.Event.Dir, Hook: true}
	if call.Event.Session != "" {
		caller.Session = string(call.rootSession())
	}
	return caller
}

// passOnWords gives the open turn the event's prompt or reply, for its commit's subject.
func (call hookCall) passOnWords(ctx context.Context) {
	ev := call.Event
	if ev.Session == "" || ev.Prompt+ev.Reply == "" {
		return
	}
	ev.Kind, ev.Turn = porcelain.Replied, ""
	if _, err := call.engine.Handle(ctx, ev); err != nil {
		call.engine.Log("cannot keep the turn's subject: " + err.Error())
	}
}

// inHookProcess runs a verb that was wired by hand, and is quick enough to wait for.
func inHookProcess(verb func(*porcelain.Engine, context.Context, porcelain.Caller) (porcelain.Result, error)) hookWork {
	return func(ctx context.Context, call hookCall) (person, model string, err error) {
		result, err := verb(call.engine, ctx, call.caller())
		if errors.Is(err, porcelain.ErrNotEnabled) || errors.Is(err, porcelain.ErrNotWorktree) {
			return "", "", nil
		}
		if err == nil && call.Event.Session != "" {
			call.passOnWords(ctx)
			call.listen(porcelain.Outcome{Session: call.rootSession(), Dir: call.Event.Dir, Listen: result.Listen})
			call.Readers.Model = call.Readers.Model && !call.Event.Hidden
			return call.notes(ctx, call.rootSession())
		}
		// With no session to keep them in, the notes are for now or never.
		var notes strings.Builder
		render.Notes(render.Writer{Out: &notes}, render.Writer{Out: &notes}, result)
		if person = strings.TrimSpace(notes.String()); call.Readers.Model {
			model = person
		}
		if call.Readers.NoPerson {
			outlastListener()
			fmt.Fprint(os.Stderr, notes.String())
		}
		return person, model, err
	}
}

// inWorkerProcess runs a command that was wired by hand, and may commit and push.
func inWorkerProcess(command []string) hookWork {
	return func(ctx context.Context, call hookCall) (person, model string, err error) {
		caller := call.caller()
		if call.Event.Kind == porcelain.TurnCutShort && command[0] == "commit-turn" {
			call.Event.Turn = "" // sync-read knows no turn ids.
			return handleEvent(ctx, call)
		}
		if !call.engine.Enabled(caller.Dir) {
			return "", "", nil
		}
		call.passOnWords(ctx)
		if err := awaitWorker(ctx, append([]string{"-C", caller.Dir, "--session=" + caller.Session}, command...)); err != nil {
			return "", "", err
		}
		return call.notes(ctx, call.rootSession())
	}
}
