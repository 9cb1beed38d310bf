package restore

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Finish takes the restore that a killed run had begun to its end. A file that someone has changed since stays as it is.
func (r *Restorer) Finish(ctx context.Context) error {
	var p plan
	data, err := os.ReadFile(r.shelf().File(planName))
	if err != nil || json.Unmarshal(data, &p) != nil || p.Version != planVersion || p.Origin == nil {
		r.Reporter.Note(report.Problemf("a restore was interrupted, and its plan cannot be read").Hint("run that restore again"))
		return r.Tree.ClearIntent(ctx)
	}
	changed, err := r.apply(ctx, &p, true)
	if len(changed) > 0 {
		r.Reporter.Note(report.Problemf("the interrupted restore of turn %s has left %s alone, which someone has changed since", p.Target.Turn, phrase.List(changed)).
			Hint(r.Reporter.Hints.Command("restore " + string(p.Target.Turn))))
	}
	return err
}

// apply carries out a plan whose intent is recorded. If a step fails, or unless it is resumed
// if a file has changed, it takes the others back. It returns the files that had changed.
func (r *Restorer) apply(ctx context.Context, p *plan, resumed bool) (changed []string, err error) {
	root, err := os.OpenRoot(r.Tree.Repo.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	worktreeFiles := files{root, r.Tree.Worktree, r.Dir}
	changed, failure := r.move(ctx, worktreeFiles, p.Changes.Files)
	if failure == nil && (resumed || len(changed) == 0) {
		if failure = r.moveIndex(ctx, p.Index, 0, 1); failure == nil {
			if failure = r.moveBranch(ctx, p.Rewind); failure != nil {
				failure = errors.Join(failure, r.moveIndex(ctx, p.Index, 1, 0))
			}
		}
		if failure == nil {
			p.Changes.Files = slices.DeleteFunc(p.Changes.Files, func(file timeline.File) bool { return slices.Contains(changed, string(file.Path)) })
			return changed, r.conclude(ctx, p)
		}
	}
	if _, err := r.move(ctx, worktreeFiles, reversed(p.Changes.Files)); err != nil {
		return nil, fmt.Errorf("the restore is half done, and the next flush finishes it: %w", errors.Join(failure, err))
	}
	if failure != nil {
		failure = fmt.Errorf("nothing was restored: %w", failure)
	}
	return changed, errors.Join(failure, r.Tree.ClearIntent(ctx), r.discardPlan())
}

func reversed(files []timeline.File) []timeline.File {
	files = slices.Clone(files)
	for i, file := range files {
		files[i].Before, files[i].After = file.After, file.Before
	}
	return files
}

// move takes each file from its Before to its After, and returns those that are neither.
// Deletions go first, to make room where a file becomes a folder.
func (r *Restorer) move(ctx context.Context, f files, changes []timeline.File) (changed []string, err error) {
	for _, writing := range []bool{false, true} {
		r.Tree.Forget()
		for _, file := range changes {
			if file.After.Exists() != writing {
				continue
			}
			path := string(file.Path)
			image, err := r.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
			switch now := (timeline.Version{Mode: image.Mode, Digest: image.Digest}); {
			case err != nil:
				return changed, err
			case now.Same(file.After):
			case !now.Same(file.Before):
				changed = append(changed, path)
			default:
				content, intact := r.shelf().Get(file.After.Digest)
				if writing && !intact {
					return changed, fmt.Errorf("the copy of %s is %w", phrase.Quote(path), timeline.ErrDamaged)
				}
				if err := f.set(path, timeline.Content{Mode: file.After.Mode, Data: content}); err != nil {
					return changed, err
				}
			}
		}
	}
	return changed, nil
}

// moveIndex takes the planned entries from one side of their pairs to the other, except any that someone has staged since.
func (r *Restorer) moveIndex(ctx context.Context, planned ledger.ByPath[[2]git.Entry], from, to int) error {
	if len(planned) == 0 {
		return nil
	}
	wanted, entries := map[string]bool{}, map[string]git.Entry{}
	for path := range planned {
		wanted[path] = true
	}
	now, err := r.Tree.Repo.LookUp(ctx, wanted)
	if err != nil {
		return err
	}
	for path, change := range planned {
		if now[path].Entry == change[from] {
			entries[path] = change[to]
		}
	}
	if err := worktree.RetryOnLock(func() error { return r.Tree.Repo.SetEntries(ctx, entries) }); err != nil {
		return err
	}
	_ = r.Tree.Repo.RefreshIndex(ctx) // That only spares the next status some reading.
	return nil
}

// conclude records the restore, and makes what it wrote nobody's claim. Each step can be repeated.
func (r *Restorer) conclude(ctx context.Context, p *plan) error {
	// The plan has the only copy of what was replaced, so it stays until the record has one.
	if err := errors.Join(r.record(ctx, p), r.markTarget(ctx, p)); err != nil {
		return fmt.Errorf("the files are restored, but that is not recorded yet, which the next flush tries again: %w", err)
	}
	target, _ := r.Store.Read(p.Target.Turn)
	r.Tree.Forget()
	_, err := r.Tree.Store.Update(ctx, func(l *ledger.Ledger) error {
		l.Intent = nil
		for _, file := range p.Changes.Files {
			if err := r.settle(ctx, l, p, file); err != nil {
				return err
			}
		}
		if p.Rewind != nil {
			return r.rewindLedger(l, p.Rewind)
		}
		if target != nil && !p.Target.In {
			dropWork(l, target.Turn.ID, p.Paths)
		}
		claims.ForgetSolvedProblem(l)
		return nil
	})
	if err != nil {
		return err
	}
	return r.discardPlan()
}

// settle tells the running calls that a file is not their work, and leaves in its claim only what other turns did.
func (r *Restorer) settle(ctx context.Context, l *ledger.Ledger, p *plan, file timeline.File) error {
	path := string(file.Path)
	now, err := r.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
	if err != nil {
		return err
	}
	claims.MarkAccountedFor(l, path, now)
	claim := l.Claims[path]
	rebased, planned := p.Rebased[path]
	switch {
	case claim == nil || file.Before.Same(file.After):
	case claim.Whole || rebased != nil && rebased.Same(file.After):
		delete(l.Claims, path)
	case claim.After.Digest != file.Before.Digest && len(l.OwnersIn(claim, ledger.Open)) == 0:
		// A person had changed it already, which drops the claim with a note.
	case !planned || rebased == nil:
		claim.After, claim.Mixed = now, hold.ChangedByPerson
	default:
		claim.After, claim.Before = now, &ledger.Image{}
		if content, ok := r.shelf().Get(rebased.Digest); ok {
			*claim.Before, err = r.Tree.Store.Keep(content, rebased.Mode)
		}
	}
	if claim != nil && claim.Hold != nil {
		claim.Hold.At = git.Head{}
	}
	if _, unstaged := p.Index[path]; unstaged && claim != nil {
		claim.Staged = nil
	}
	return err
}

func dropWork(l *ledger.Ledger, turn ledger.TurnID, paths ledger.ByPath[bool]) {
	for path := range paths {
		if claim := l.Claims[path]; claim != nil {
			claim.Release(turn)
		}
	}
}

// record moves a plan's contents to the archive, and writes its record.
func (r *Restorer) record(ctx context.Context, p *plan) error {
	if len(p.Changes.Files) == 0 && p.Changes.Move == nil {
		return nil
	}
	unlock, err := r.Store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	var total int64
	for _, name := range p.Changes.Contents() {
		if content, intact := r.shelf().Get(name); intact {
			added, err := r.Store.Archive.Keep(name, content)
			if total += added; err != nil {
				return err
			}
		}
	}
	return r.Store.Write(p.Origin, p.Changes, time.Now(), total)
}

// markTarget notes what has become of the restored turn, and of the one that it had restored in its turn.
func (r *Restorer) markTarget(ctx context.Context, p *plan) error {
	target, err := r.Store.Read(p.Target.Turn)
	if err != nil {
		return nil
	}
	if p.Target.In {
		waiting := []ledger.Path{}
		for _, path := range r.Browser.Stranded(ctx, target) {
			if !p.Paths[path] {
				waiting = append(waiting, ledger.Path(path))
			}
		}
		if r.Browser.LostItsWorktree(ctx, target) {
			err = r.Store.Add(target.ID, timeline.Fact{Waiting: &waiting, Rescued: true})
		}
	}
	for restored := p.Changes.Restores; restored != nil && err == nil; {
		err = r.Store.Add(restored.Turn, timeline.Fact{Undone: new(!restored.In)})
		record, missing := r.Store.Read(restored.Turn)
		if missing != nil || record.Changes == nil || record.Changes.Restores == nil {
			break
		}
		restored = &timeline.Restored{Turn: record.Changes.Restores.Turn, In: record.Changes.Restores.In == restored.In}
	}
	return err
}
