package track

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/check"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/effects"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/record"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// BeginShell snapshots the worktree for a call that may change anything in it. If that
// fails, the call stays, so that what the command changes is held and not missed.
func (t *Tracker) BeginShell(ctx context.Context, turn ledger.Turn, call *ledger.Call) (err error) {
	call.Head, err = t.enter(ctx)
	if err != nil {
		return err
	}
	call.Snapshot = session.NewName()
	atStart, err := t.updateView(ctx, ledger.View{}, func(b *claims.Book) error { b.OpenCall(turn, call); return nil })
	if err != nil {
		return err
	}
	return t.Tree.SaveSnapshot(ctx, call.Snapshot, func(snapshot *ledger.Snapshot) error {
		l, err := t.completeSnapshot(ctx, atStart, snapshot, ledger.View{Active: true})
		if err != nil {
			return err
		}
		if err := t.settle(ctx, l, changedSinceClaimed(l, snapshot), moment{}); err != nil {
			return err
		}
		t.listNamedIgnored(snapshot, turn, call.Mentions)
		t.Recorder.BeforeCommand(ctx, turn, call.Reach, snapshot)
		if mayUseStashes := call.Reach.RunsGit || call.Reach.Class == ledger.Anything; !mayUseStashes || snapshot.Refs[git.StashRef] == "" {
			return nil
		}
		snapshot.Stashes, err = t.Tree.Repo.Stashes(ctx, effects.MostStashes)
		return err
	})
}

func changedSinceClaimed(l *ledger.Ledger, snapshot *ledger.Snapshot) (paths []string) {
	for path, claim := range l.Claims {
		if file, dirty := snapshot.Dirty[path]; dirty && !file.Image.Same(claim.After) {
			paths = append(paths, path)
		}
	}
	return paths
}

// completeSnapshot adds what tells an agent's commits from older ones, and returns the ledger as it is now.
func (t *Tracker) completeSnapshot(ctx context.Context, atStart *ledger.Ledger, snapshot *ledger.Snapshot, view ledger.View) (*ledger.Ledger, error) {
	refs, err := t.Tree.Repo.Refs(ctx, "refs/heads/", git.StashRef)
	if err != nil {
		return nil, err
	}
	snapshot.Refs = ledger.ByPath[git.ID]{}
	for _, ref := range refs {
		snapshot.Refs[ref.Name] = ref.ID
	}
	operation, err := t.Tree.Repo.Operation(ctx)
	if err != nil {
		return nil, err
	}
	snapshot.Rebasing, snapshot.HeadLog = operation == "rebase", t.Tree.Repo.HeadLogMark(ctx)
	l, err := t.Tree.Store.ReadView(ctx, view)
	if err == nil {
		t.Tree.Unstash(atStart, snapshot)
		t.Tree.Unstash(l, snapshot)
	}
	return l, err
}

// Ran is what a host says of a command that has returned.
type Ran struct {
	// Git is true if its command line runs git.
	Git bool
	// Started is when it began, if the host says so.
	Started time.Time
	// InBackground is true if it goes on.
	InBackground bool
}

// RanAs reads a tool's after-event, which has just come.
func RanAs(tool session.Tool, now time.Time) Ran {
	// The host takes a while to start its hook.
	const hookStart = 2 * time.Second
	ran := Ran{Git: tool.Reach.RunsGit, InBackground: tool.Background && !tool.Failed}
	if tool.Duration > 0 {
		ran.Started = now.Add(-tool.Duration - hookStart)
	}
	return ran
}

// EndShell claims what changed during a call, and the commits that were made in it.
// If it fails or is killed, the call stays, and CatchUp reads its changes later.
func (t *Tracker) EndShell(ctx context.Context, turn ledger.Turn, id string, ran Ran) error {
	if !t.Tree.Store.Exists() {
		return nil
	}
	var call *ledger.Call
	atStart, err := t.updateView(ctx, ledger.View{}, func(b *claims.Book) error {
		if call = claims.FindCall(b.Ledger, id); call == nil {
			return nil
		}
		// The after-event of a turn that was cut short belongs to the turn that is open now.
		if call.Over {
			call.Turn = claims.MarkOpen(b.Ledger, turn).ID
		}
		call.Returned, b.Turns[call.Turn].State = b.Now, ledger.Open
		return nil
	})
	if err != nil || call == nil {
		return err
	}
	t.Reporter.Failed("tell git of a rename", t.Tree.StageRecased(ctx, call.Reach.Removes))
	if err := t.readCommand(ctx, atStart, call, ran, nil); err != nil || !ran.InBackground {
		return err
	}
	return t.watchBackground(ctx, turn, call.Reach)
}

// watchBackground has the rest of a turn judged as a command's, since no host says when that ends.
func (t *Tracker) watchBackground(ctx context.Context, turn ledger.Turn, reach ledger.Reach) error {
	// Naming the whole worktree, as tar -x does, says nothing of any one change.
	if slices.Contains(reach.Writes, ".") {
		reach.Class, reach.Writes = ledger.Anything, nil
	}
	var watch *ledger.Call
	_, err := t.updateView(ctx, ledger.View{}, func(b *claims.Book) error {
		if watch = claims.FindCall(b.Ledger, claims.BackgroundID(turn.ID)); watch != nil {
			watch.Reach = watch.Reach.With(reach)
		}
		return nil
	})
	if err != nil || watch != nil {
		return err
	}
	return t.BeginShell(ctx, turn, &ledger.Call{ID: claims.BackgroundID(turn.ID), Kind: ledger.WatchCall, Reach: reach})
}

// doubt says why an edit may not be a command's, or is empty.
type doubt func(claims.Edit) string

// readCommand compares the worktree with a call's snapshot, claims the difference, and removes the call.
func (t *Tracker) readCommand(ctx context.Context, atStart *ledger.Ledger, call *ledger.Call, ran Ran, inDoubt doubt) (err error) {
	command := effects.Command{Turn: *atStart.Turns[call.Turn], RanGit: ran.Git, Started: ran.Started}
	before, missing := t.Tree.LoadSnapshot(call.Snapshot)
	command.After, err = t.Tree.Snapshot(ctx, cmp.Or(before, &ledger.Snapshot{}))
	if err != nil {
		return err
	}
	// A commit or a switch may concern any file.
	view := ledger.View{Active: true, Oversized: missing != nil || before.Head != command.After.Head}
	command.Ledger, err = t.completeSnapshot(ctx, atStart, command.After, view)
	if err != nil {
		return err
	}
	command.Before, command.Blind = before, missing != nil
	if command.Blind {
		command.Before = guessSnapshot(call, command.After)
	}
	// The ledger has the latest word on what others did during the call.
	if i := slices.IndexFunc(command.Ledger.Calls, func(other *ledger.Call) bool { return other.Snapshot == call.Snapshot }); i >= 0 {
		call = command.Ledger.Calls[i]
	}
	command.Call, command.CheckRuns, command.Saves = call, check.RunsSince(t.Tree.Store, call.Started), t.saves(call.Started)
	did, err := effects.Of(ctx, t.Tree, command)
	if err != nil {
		return err
	}
	if call.ID == claims.BackgroundID(call.Turn) {
		did = t.inBackground(command, did)
	}
	for i, e := range did.Edits {
		view.Paths = append(view.Paths, e.Path)
		if inDoubt != nil {
			did.Edits[i].Mixed = cmp.Or(e.Mixed, inDoubt(e))
		}
	}
	t.Recorder.AfterCommand(ctx, record.Command{
		Turn: command.Turn, Call: call, Ledger: command.Ledger, Before: command.Before, After: command.After, Edits: did.Edits, Made: did.Made, Saves: t.saves(command.Before.Taken), Started: ran.Started,
	})
	l, err := t.updateView(ctx, view, func(b *claims.Book) error {
		if i := slices.IndexFunc(b.Calls, func(other *ledger.Call) bool { return other.Snapshot == call.Snapshot }); i >= 0 {
			call := b.Calls[i]
			b.Calls = slices.Delete(b.Calls, i, i+1)
			t.recordEffects(b, call, command, did)
			t.Tree.Store.Supersede(b.Ledger, command.Before.Images())
			return t.keepEdited(did.Edits)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !command.Blind {
		t.Tree.Store.RetireSnapshot(call.Snapshot)
	}
	return t.leaveOut(ctx, l, call, command.Turn, did.LeftOut)
}

// inBackground keeps, of a whole turn's changes, those that no other call accounts for.
func (t *Tracker) inBackground(command effects.Command, did effects.Effects) effects.Effects {
	book := t.Tree.Book(command.Ledger)
	isAccountedFor := func(e claims.Edit) bool {
		claim := book.Claims[e.Path]
		return claim != nil && !command.Call.Touched[e.Path] && len(book.OwnersIn(claim, ledger.Open))+len(book.Writers(e.Path, e.After)) > 0
	}
	return effects.Effects{Edits: slices.DeleteFunc(did.Edits, isAccountedFor), LeftOut: slices.DeleteFunc(did.LeftOut, isAccountedFor)}
}

// keepEdited keeps the first of a command's files as it left them. One that copies a person's file, or a secret, is held anyway.
func (t *Tracker) keepEdited(edits []claims.Edit) error {
	const mostKept = 500
	for _, e := range edits[:min(len(edits), mostKept)] {
		if e.CopyOf != "" || e.Mixed != "" {
			continue
		}
		if err := t.keepAsLeft(e.Path, e.After); err != nil {
			return err
		}
	}
	return nil
}

// guessSnapshot stands in for a snapshot that could not be taken, with the files that are older than the call.
func guessSnapshot(call *ledger.Call, after *ledger.Snapshot) *ledger.Snapshot {
	guess := *after
	guess.Taken, guess.Head, guess.Dirty, guess.Refs = call.Started, cmp.Or(call.Head, after.Head), maps.Clone(after.Dirty), maps.Clone(after.Refs)
	guess.Refs[git.BranchRef(guess.Head.Branch)] = guess.Head.Commit
	maps.DeleteFunc(guess.Dirty, func(_ string, file ledger.DirtyFile) bool { return changedSince(file.Image, call.Started) })
	return &guess
}

// changedSince takes a deletion for recent, since that has no time.
func changedSince(file ledger.Image, when time.Time) bool {
	return !file.Exists() || file.Stamp.Changed > when.UnixNano()
}

func (t *Tracker) recordEffects(b *claims.Book, call *ledger.Call, command effects.Command, did effects.Effects) {
	b.ClaimCommand(call, did.Edits)
	if call.ID == claims.BackgroundID(call.Turn) {
		return
	}
	before, after, session := command.Before, command.After, b.Turns[call.Turn].Session
	for path, claim := range b.Claims {
		if !slices.ContainsFunc(claim.Owners, func(o ledger.Owner) bool { return b.Turns[o.Turn].Session == session }) {
			continue
		}
		if switched := before.Head.Branch != after.Head.Branch; switched && claim.Head.Branch == before.Head.Branch {
			claim.Head.Branch = t.Tree.WorkBranch(after.Head)
		}
		earlier, wasDirty := before.Dirty[path]
		now := after.Dirty[path]
		stagedMeanwhile := now.Index != now.Head && (!wasDirty || now.Index != earlier.Index || now.Head != earlier.Head && earlier.Index == earlier.Head)
		if stagedMeanwhile && call.Reach.CanMoveGit() && !did.Persons[path] {
			claim.Staged = &now.Index
		}
	}
	maps.DeleteFunc(b.Withheld, func(path string, _ *ledger.Hold) bool { _, dirty := after.Dirty[path]; return !dirty })
	maps.Copy(b.Rewritten, did.Rewritten)
	b.Retired = append(b.Retired, did.Retired...)
	claims.RecordAgentCommits(b.Ledger, call, did.Commits, b.Now)
}
