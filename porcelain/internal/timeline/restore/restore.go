// Package restore takes a recorded turn's changes out of a worktree, or puts them in. It plans all of
// it first, changes everything or nothing, and records what it replaces.
package restore

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	planVersion = 1
	planName    = "plan.json"
)

// Restorer restores turns in one worktree.
type Restorer struct {
	Tree     *worktree.Locked
	Store    *timeline.Store
	Browser  *browse.Browser
	Mover    *move.Mover
	Reporter *report.Reporter
	// Dir is where the caller is.
	Dir string
}

// Request says what to restore, and how.
type Request struct {
	Turn *browse.Entry
	// Paths, from the top, limit it to some files or folders.
	Paths []string
	// After puts the turn's changes in. Force replaces a file whole where a later change clashes.
	After, Force bool
	// As is the turn under which the restore itself is recorded.
	As ledger.Turn
	// Submodules are those that are restored along with it.
	Submodules []ledger.Path
}

func (r *Restorer) shelf() blob.Dir {
	return blob.Dir(filepath.Join(r.Tree.Repo.Dir, "hermes-git", "restoring"))
}

// discardPlan leaves of a restore's contents only what its record needs.
func (r *Restorer) discardPlan(as ledger.TurnID) error {
	r.Store.ReleaseVault(as)
	return os.RemoveAll(string(r.shelf()))
}

// Prepare works out a request, and changes nothing. It returns nil if it refuses, and a note says why.
func (r *Restorer) Prepare(ctx context.Context, request Request) (*Prepared, error) {
	turn := request.Turn
	if turn.Ended == nil {
		r.Reporter.Note(report.Problemf("turn %s of %s is still open, so nothing was restored", turn.ID, phrase.Quote(turn.Turn.Name)).
			Hint("once it has ended, or that session has had a new prompt, run: " + r.command(request)))
		return nil, nil
	}
	if turn.Changes == nil {
		return nil, phrase.Problemf("turn %s is not fully recorded yet", turn.ID).Hint("run hermes-git flush in " + phrase.ShellWord(string(turn.Top)) + ", then try again")
	}
	for _, path := range request.Paths {
		if !turn.MayHaveChanged(path) {
			return nil, phrase.Problemf("turn %s did not change %s", turn.ID, phrase.Quote(path)).Hint(r.Reporter.Hints.Command("show --stat " + string(turn.ID)))
		}
	}
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	if move := turn.Changes.Move; request.rewinds() && head != (git.Head{Branch: string(move.Branch), Commit: move.To}) {
		r.Reporter.Note(report.Problemf("nothing was restored, since HEAD has moved: turn %s left %s at %s, and had found it at %s", turn.ID, phrase.Quote(string(move.Branch)), move.To.Short(), move.From.Short()).
			Hint("to take back what came after it, see: " + r.Reporter.Hints.Command("turns")))
		return nil, nil
	}
	p, err := r.prepare(ctx, request, head)
	if err != nil || r.refuse(p) {
		return nil, errors.Join(err, r.discardPlan(request.As.ID))
	}
	return p, nil
}

// Discard gives the restore up.
func (p *Prepared) Discard() error { return p.discardPlan(p.As.ID) }

// Apply changes the files, and reports whether it could.
func (p *Prepared) Apply(ctx context.Context) (done bool, err error) {
	data, err := json.Marshal(p.plan)
	if err == nil {
		err = atomicfile.WriteDurably(p.shelf().File(planName), data)
	}
	if err != nil {
		return false, errors.Join(err, p.Discard())
	}
	err = p.Mover.Run(ctx, ledger.Intent{Restore: true}, p.move(&p.plan))
	if failure, refused := errors.AsType[*move.Failure](err); refused {
		p.Reporter.Note(report.Problemf("nothing was restored: %s", failure).Hint("once that is over, run: " + p.command(p.Request)).Redacted())
		return false, p.Discard()
	} else if err != nil {
		return false, err // The intent needs the plan.
	}
	p.tell(ctx)
	p.tellUnfinished(ctx)
	return true, p.Discard()
}

func (r *Restorer) prepare(ctx context.Context, request Request, head git.Head) (*Prepared, error) {
	if err := r.discardPlan(request.As.ID); err != nil {
		return nil, err
	}
	p := &Prepared{Restorer: r, Request: request, plan: plan{
		Version: planVersion, Inside: request.Submodules, Origin: r.Store.Origin(request.As, head.Branch), Target: timeline.Restored{Turn: request.Turn.ID, In: request.After},
		Index: ledger.ByPath[[2]git.Entry]{}, Paths: ledger.ByPath[bool]{}, Rebased: ledger.ByPath[*timeline.Version]{},
	}}
	if err := p.run(ctx, request.Turn.Files); err != nil {
		return nil, err
	}
	if request.rewinds() {
		if err := p.planRewind(ctx, head, request.Turn.Changes.Move); err != nil {
			return nil, err
		}
	}
	p.Changes.Subject = "restore " + string(request.Turn.ID)
	if request.After {
		p.Changes.Subject += " --after"
	}
	if len(p.plan.Paths) == len(request.Turn.Files) && (len(request.Paths) == 0 || len(request.Turn.Submodules) == 0) {
		p.Changes.Restores = &p.Target
	}
	return p, nil
}

func (r *Restorer) command(request Request, flags ...string) string {
	return r.Reporter.Hints.Command(request.arguments(flags...))
}

func (r Request) arguments(flags ...string) string {
	line := "restore " + string(r.Turn.ID)
	if r.After {
		line += " --after"
	}
	for _, flag := range flags {
		line += " " + flag
	}
	if len(r.Paths) > 0 {
		line += " " + phrase.PathArguments(r.Paths)
	}
	return line
}

// refuse reports what keeps a plan from being carried out, if anything does.
func (r *Restorer) refuse(p *Prepared) bool {
	var why report.Message
	switch {
	case len(p.submoduleMoves) > 0:
		why = report.Problemf("nothing was restored, since a submodule has to be moved first").
			Hint("run: " + r.Reporter.Hints.Shell(strings.Join(p.submoduleMoves, " && ")+" && "+r.Reporter.Hints.Call(p.arguments())))
	case len(p.blocked) > 0:
		why = report.Problemf("nothing was restored, since a link, a file, a folder or another repository is in the way of %s", phrase.List(p.blocked)).
			Hint("move that away, then run: " + r.command(p.Request))
	case len(p.damaged) > 0:
		why = report.Problemf("nothing was restored, since the copy of %s is damaged", phrase.List(p.damaged)).
			Hint("name the other files after the id; this lists them: " + r.Reporter.Hints.Command("show --stat "+string(p.Turn.ID)))
	case len(p.clashing) > 0:
		why = report.Problemf("nothing was restored, since a later change clashes in %s", phrase.List(p.clashing)).
			Hint("to put back the whole file, which can be restored in its turn, run: " + r.command(p.Request, "--force"))
	case len(p.noCopy) > 0 && len(p.Changes.Files) == 0:
		why = report.Problemf("nothing was restored, since there is no copy of %s: %s", phrase.List(p.noCopy), p.why.Explain())
	default:
		return false
	}
	r.Reporter.Note(why.Redacted())
	return true
}

func (p *Prepared) tell(ctx context.Context) {
	r := p.Restorer
	var paths []string
	for _, file := range p.Changes.Files {
		paths = append(paths, string(file.Path))
	}
	id, again := p.Turn.ID, "to take that back, run: "+r.Reporter.Hints.Command("restore "+string(r.Store.IDOf(p.As.ID)))
	switch {
	case len(paths) == 0 && len(p.Inside) > 0:
	case len(paths) == 0:
		r.Reporter.Note(report.Noticef("no file had to change for turn %s", id))
	case p.After:
		r.Reporter.Note(report.Noticef("put turn %s into %s, and committed nothing", id, phrase.List(paths)).Hint(again).Redacted())
	default:
		r.Reporter.Note(report.Noticef("took turn %s out of %s, and committed nothing", id, phrase.List(paths)).Hint(again).Redacted())
	}
	if p.Rewind != nil {
		r.Reporter.Note(report.Noticef("put %s back at %s, with the index and the unpushed commits", phrase.Quote(string(p.Rewind.Branch)), p.Rewind.From.Short()))
	}
	if len(p.noCopy) > 0 {
		r.Reporter.Note(report.Noticef("left %s alone, of which there is no copy: %s", phrase.List(p.noCopy), p.why.Explain()).Redacted())
	}
	if commits := r.Browser.Commits(p.Turn.Record); len(commits) > 0 && !p.After && !p.Turn.Reverted {
		note := report.Noticef("the turn's commits stay, up to %s", commits[len(commits)-1].ID.Short())
		if r.canUndo(ctx, commits) {
			note = note.Hint("to take those back too, run: " + r.Reporter.Hints.Command("undo "+string(id)))
		}
		r.Reporter.Note(note)
	}
}

// canUndo is false if each of the commits is a merge, or is not in HEAD's history.
func (r *Restorer) canUndo(ctx context.Context, commits []timeline.Commit) bool {
	head, _ := r.Tree.Repo.Head(ctx)
	return slices.ContainsFunc(commits, func(commit timeline.Commit) bool {
		there, _ := r.Tree.Repo.Contains(ctx, head.Commit, commit.ID)
		found, _ := r.Tree.Repo.Commits(ctx, []git.ID{commit.ID})
		return there && !slices.ContainsFunc(found, git.Commit.IsMerge)
	})
}

// tellUnfinished names what the files alone do not put right.
func (p *Prepared) tellUnfinished(ctx context.Context) {
	repo, hints := p.Tree.Repo, p.Reporter.Hints
	// To commit now would record the merge without the changes that were just taken out.
	if operation, _ := repo.Operation(ctx); operation == "merge" && !p.After && len(p.Changes.Files) > 0 {
		p.Reporter.Note(report.Noticef("a merge is still in progress").Hint("to give that up too, run: " + hints.Shell("git merge --abort")))
	}
	p.tellMissingSubmodules(ctx)
}
