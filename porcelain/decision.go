package porcelain

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Decision is a call that is a person's to decide on. Notes end in commands, and models run them.
type Decision struct {
	// Verb is what an agent's command would name, such as "flush" or "task merge".
	Verb string
	// Command is the call as a person would type it, less the program's name.
	Command string
	// Effect completes "it would".
	Effect string
	// Covers has one item for each thing that the answer is given for, such as a file with its digest.
	Covers []string
}

// ErrUnanswered means that an agent has made a call that is a person's decision, and must ask first.
var ErrUnanswered = errors.New("nothing was changed, since that is the user's decision")

// Decide returns nil if a call in dir may go on: it is a person's, or an agent made the same
// one before the prompt that opened its present turn. Otherwise the person is shown what was asked.
func (e *Engine) Decide(ctx context.Context, dir string, d Decision) error {
	if repo, ok := e.opts.Git.Discover(filters.StoredPath(dir)); ok {
		dir = repo.Top
	}
	return e.agentCalling(d.Verb, dir).decide(ctx, d)
}

// callingAgent is an agent whose command is running the present call. It is nil if the call is a person's.
type callingAgent struct {
	*session.Agent
	engine *Engine
	// dir is the top of the worktree, if the call is in one.
	dir    string
	redact func(string) string
}

func (e *Engine) agentCalling(verb, dir string) *callingAgent {
	if e.opts.Git.Interactive && !e.opts.InAgentsShell {
		return nil
	}
	now := time.Now()
	agent := session.Calling(e.state.SeenSince(now.Add(-session.SilenceLimit)), verb, dir, now)
	if agent == nil {
		return nil
	}
	return &callingAgent{agent, e, dir, scan.Redact}
}

func (a *callingAgent) decide(ctx context.Context, d Decision) error {
	if a == nil {
		return nil
	}
	switch answer, err := a.ask(ctx, d); {
	case err != nil:
		return err
	case answer == session.Answered:
		a.tellPerson(report.Successf("after your answer, the agent ran hermes-git %s, to %s", d.Command, d.Effect))
		return nil
	}
	remedy := "ask the user, and end your turn. If they agree, run the same command in your next turn"
	if a.Parent != "" {
		remedy = "a sub-agent cannot ask the user, so end your turn, and put the question in your result"
	}
	return phrase.Problemf("%w: it would %s", ErrUnanswered, a.redact(d.Effect)).Hint(remedy)
}

// ask puts the question to the person, unless they have had it.
func (a *callingAgent) ask(ctx context.Context, d Decision) (answer session.Answer, err error) {
	err = a.engine.state.Update(ctx, func(tx *ledger.Tx) { answer = a.Ask(tx, a.dir+"\x00"+d.Command, d.Covers) })
	if err == nil && answer == session.JustAsked {
		a.tellPerson(report.Successf("the agent asks to run hermes-git %s, which would %s", d.Command, d.Effect).
			Hint("tell it yes or no; it can run that after your next prompt"))
	}
	return answer, err
}

func (a *callingAgent) tellPerson(m report.Message) {
	current := &session.Current{Session: a.Session, State: a.engine.state}
	reporter := report.New(phrase.Hints{Top: a.dir}, current, true, nil)
	reporter.Mask = a.redact
	reporter.Note(m)
}

// caller is agentCalling for this worktree.
func (w *worktreeJob) caller(verb string) *callingAgent {
	agent := w.job.agentCalling(verb, w.tree.Repo.Top)
	if agent != nil {
		agent.redact = w.tree.Redact
	}
	return agent
}

// decideOn is decide for a call whose answer holds only for some files as they now are.
func (w *worktreeJob) decideOn(ctx context.Context, agent *callingAgent, d Decision, paths []string) error {
	if agent == nil {
		return nil
	}
	for _, path := range paths {
		now, err := w.tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
		if err != nil {
			return err
		}
		if now.Digest != "" {
			now.Stamp = ledger.Stamp{}
		}
		d.Covers = append(d.Covers, fmt.Sprint(path, now.Mode, now.Digest, now.Stamp))
	}
	return agent.decide(ctx, d)
}

// decideOnAllWork is for a call that would publish whatever waits in the worktree.
func decideOnAllWork(ctx context.Context, w *worktreeJob, verb, command, effect string) error {
	agent := w.caller(verb)
	if agent == nil {
		return nil
	}
	l, err := w.tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	d, paths := Decision{Command: command, Effect: effect}, l.Claims.Paths()
	if len(paths) > 0 {
		d.Effect += ": " + phrase.List(paths)
	}
	for _, commit := range l.Unpushed() {
		if !commit.Own {
			d.Covers = append(d.Covers, string(commit.ID))
		}
	}
	return w.decideOn(ctx, agent, d, paths)
}
