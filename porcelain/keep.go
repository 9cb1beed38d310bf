package porcelain

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Keep says that the work of an interrupted or a destructive turn is wanted, and publishes it. With no name, the turn is the newest that waits.
// In an agent's shell it is all of that session's unfinished work, which joins the open turn.
func (e *Engine) Keep(ctx context.Context, c Caller, name string) (Result, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Result{}, err
	}
	agent, worktrees := w.caller("keep"), []*worktreeJob{w}
	if agent != nil {
		j.session.Session, j.session.Sessionless = agent.Session, false
		if name == "" {
			j.visited()
			worktrees = slices.Clone(j.worktrees)
		}
	}
	j.finalize(ctx, worktrees)
	chosen := map[*worktreeJob][]waitingTurn{}
	for _, in := range worktrees {
		if chosen[in], err = toKeep(ctx, in, agent, name, in == w); err != nil {
			return Result{}, err
		}
	}
	maps.DeleteFunc(chosen, func(_ *worktreeJob, turns []waitingTurn) bool { return len(turns) == 0 })
	if len(chosen) == 0 {
		w.reporter.Note(report.Noticef("no such work waits to be kept").Hint("see: " + w.reporter.Hints.Command("status")))
	}
	for _, w := range worktrees {
		err = errors.Join(err, decideOnKeeping(ctx, w, agent, chosen[w]))
	}
	for _, w := range worktrees {
		if err == nil && len(chosen[w]) > 0 {
			err = keepTurns(ctx, w, agent, chosen[w])
		}
	}
	return j.result(ctx), err
}

// waitingTurn is one that is not published until somebody keeps it.
type waitingTurn struct {
	*ledger.Turn
	paths       []string
	destructive bool
}

func (t waitingTurn) isCutShortOf(agent *callingAgent) bool {
	return agent != nil && t.State == ledger.Unfinished && t.Listener == agent.Listener()
}

// toKeep picks the turn that is named, or else an agent's own unfinished ones, or else in the caller's worktree the newest.
func toKeep(ctx context.Context, w *worktreeJob, agent *callingAgent, name string, isCallers bool) ([]waitingTurn, error) {
	waiting, err := waitingTurns(ctx, w)
	if err != nil {
		return nil, err
	}
	if name != "" {
		return waitingTurnsNamed(ctx, w, waiting, name)
	}
	own := slices.DeleteFunc(slices.Clone(waiting), func(turn waitingTurn) bool { return !turn.isCutShortOf(agent) })
	if len(own) > 0 || !isCallers {
		return own, nil
	}
	return waiting[:min(len(waiting), 1)], nil
}

// waitingTurnsNamed also finds a turn that has waited for longer than its record is kept.
func waitingTurnsNamed(ctx context.Context, w *worktreeJob, waiting []waitingTurn, name string) ([]waitingTurn, error) {
	withID := func(id string) []waitingTurn {
		isIt := func(record ledger.TurnID) bool { return string(w.recorder.Store.IDOf(record)) == id }
		return slices.DeleteFunc(slices.Clone(waiting), func(turn waitingTurn) bool { return !slices.ContainsFunc(turn.Records(), isIt) })
	}
	if turns := withID(strings.ToLower(name)); len(turns) > 0 {
		return turns, nil
	}
	entry, err := w.browser().Find(ctx, name, w.session.Key)
	if err != nil {
		return nil, err
	}
	return withID(string(entry.ID)), nil
}

// waitingTurns lists the newest first.
func waitingTurns(ctx context.Context, w *worktreeJob) (waiting []waitingTurn, err error) {
	l, _, err := w.tracker().DropStaleClaims(ctx)
	if err != nil {
		return nil, err
	}
	files := claims.FilesByTurn(l)
	for id, turn := range l.Turns {
		if turn.State == ledger.Open || len(files[id]) == 0 && !claims.HasWork(l, id) {
			continue
		}
		if destructive := w.wholeTurns().Destructive(ctx, l, []ledger.TurnID{id}) != nil; destructive || turn.State == ledger.Unfinished {
			waiting = append(waiting, waitingTurn{turn, files[id], destructive})
		}
	}
	slices.SortFunc(waiting, func(a, b waitingTurn) int { return b.Ended.Compare(a.Ended) })
	return waiting, nil
}

func decideOnKeeping(ctx context.Context, w *worktreeJob, agent *callingAgent, turns []waitingTurn) error {
	i := slices.IndexFunc(turns, func(turn waitingTurn) bool { return turn.destructive || !turn.isCutShortOf(agent) })
	if agent == nil || i < 0 {
		return nil
	}
	d := Decision{Command: "keep", Effect: "publish the unfinished work of " + phrase.Quote(turns[i].Name)}
	if turns[i].destructive {
		d.Effect = "publish a turn that destroyed uncommitted work"
	}
	var paths []string
	for _, turn := range turns {
		d.Covers, paths = append(d.Covers, string(turn.ID)), append(paths, turn.paths...)
	}
	if len(paths) > 0 {
		d.Effect += ": " + phrase.List(paths)
	}
	return w.decideOn(ctx, agent, d, paths)
}

func keepTurns(ctx context.Context, w *worktreeJob, agent *callingAgent, turns []waitingTurn) error {
	var open *ledger.Turn
	if turns[0].isCutShortOf(agent) && agent.OpenTurn() != nil {
		open = new(w.session.ForLedger(agent.OpenTurn()))
	}
	var ids []ledger.TurnID
	var paths []string
	for _, turn := range turns {
		ids, paths = append(ids, turn.ID), append(paths, turn.paths...)
	}
	if err := w.tracker().Keep(ctx, ids, open); err != nil {
		return err
	}
	if open == nil {
		return w.publish(ctx, publishing{})
	}
	w.reporter.Note(report.Successf("the unfinished work is now part of this turn, and is published with it: %s", cmp.Or(phrase.List(paths), "its commits")).Redacted())
	return w.session.WorkIn(ctx, w.tree.Repo.Top)
}
