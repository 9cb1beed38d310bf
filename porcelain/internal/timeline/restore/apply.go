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
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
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
	if err := r.Mover.Finish(ctx, r.move(&p)); err != nil {
		return err
	}
	return r.discardPlan(p.Origin.Turn.ID)
}

// move turns a stored plan into the Mover's.
func (r *Restorer) move(p *plan) move.Plan {
	step := &rawFiles{Restorer: r, plan: p}
	planned := move.Plan{Verb: "restore", Files: step, Index: move.Transitions{}}
	planned.Conclude = func(ctx context.Context) (move.Record, error) { return r.conclude(ctx, p, step.left) }
	for path, pair := range p.Index {
		planned.Index[path] = ledger.Transition{From: pair[0], To: pair[1]}
	}
	if p.Rewind != nil {
		planned.MoveIntent = ledger.MoveIntent{Branch: string(p.Rewind.Branch), From: p.Rewind.To, To: p.Rewind.From}
	}
	return planned
}

// rawFiles is the step that writes bytes from the shelf, which must stay out of git's objects.
type rawFiles struct {
	*Restorer
	plan *plan
	// left are the files that someone changed after a kill.
	left []string
}

func (s *rawFiles) Forward(ctx context.Context, resumed bool) (err error) {
	s.left, err = s.write(ctx, s.plan.Changes.Files)
	if err == nil && !resumed && len(s.left) > 0 {
		return move.Changed(s.left)
	}
	return err
}

func (s *rawFiles) Back(ctx context.Context) error {
	_, err := s.write(ctx, reversed(s.plan.Changes.Files))
	return err
}

func reversed(files []timeline.File) []timeline.File {
	files = slices.Clone(files)
	for i, file := range files {
		files[i].Before, files[i].After = file.After, file.Before
	}
	return files
}

// write takes each file from its Before to its After, and returns those that are neither.
// Deletions go first, to make room where a file becomes a folder.
func (s *rawFiles) write(ctx context.Context, changes []timeline.File) (changed []string, err error) {
	root, err := os.OpenRoot(s.Tree.Repo.Top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	f := files{root, s.Tree.Worktree, s.Dir}
	for _, writing := range []bool{false, true} {
		s.Tree.Forget()
		for _, file := range changes {
			if file.After.Exists() != writing {
				continue
			}
			path := string(file.Path)
			image, err := s.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
			switch now := timeline.VersionOf(image); {
			case err != nil:
				return changed, err
			case now.Same(file.After) && !now.OtherPerm(file.After):
			case !now.Same(file.Before) && !now.Same(file.After):
				changed = append(changed, path)
			default:
				content, intact := s.placeFor(s.plan, file).Get(file.After.Digest)
				if writing && !intact {
					return changed, fmt.Errorf("the copy of %s is %w", phrase.Quote(path), timeline.ErrDamaged)
				}
				if err := f.set(path, timeline.Content{Mode: file.After.Mode, Data: content, Perm: file.After.Perm}); err != nil {
					return changed, err
				}
			}
		}
	}
	return changed, nil
}

// conclude records the restore, and makes what it wrote nobody's claim. Each step can be repeated.
func (r *Restorer) conclude(ctx context.Context, p *plan, left []string) (move.Record, error) {
	if len(left) > 0 {
		p.Changes.Files = slices.DeleteFunc(slices.Clone(p.Changes.Files), func(file timeline.File) bool { return slices.Contains(left, string(file.Path)) })
		r.Reporter.Note(report.Problemf("the interrupted restore of turn %s has left %s alone, which someone has changed since", p.Target.Turn, phrase.List(left)).
			Hint(r.Reporter.Hints.Command("restore " + string(p.Target.Turn))))
	}
	// The plan has the only copy of what was replaced, so it stays until the record has one.
	if err := errors.Join(r.record(ctx, p), r.markTarget(ctx, p)); err != nil {
		return nil, fmt.Errorf("the files are restored, but that is not recorded yet, which the next flush tries again: %w", err)
	}
	target, _ := r.Store.Read(p.Target.Turn)
	return func(l *ledger.Ledger) error {
		for _, file := range p.Changes.Files {
			if err := r.settle(ctx, l, p, file); err != nil {
				return err
			}
		}
		if p.Rewind != nil {
			return r.rewindLedger(l, p.Rewind)
		}
		released := p.Paths.Paths()
		if p.Changes.Restores != nil {
			for _, path := range p.Inside {
				released = append(released, string(path))
			}
		}
		for _, path := range released {
			if claim := l.Claims[path]; claim != nil && target != nil && !p.Target.In {
				claim.Release(target.Turn.ID)
			}
		}
		claims.ForgetSolvedProblem(l)
		return nil
	}, nil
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
	case claim.Conflict == ledger.InConflict && rebased != nil && rebased.Same(file.After):
		claims.KeepInConflict(claim, now) // To take the markers out settles nothing.
	case claim.Whole || rebased != nil && rebased.Same(file.After):
		delete(l.Claims, path)
	case claim.After.Digest != file.Before.Digest && !l.HasOpenOwner(claim):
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

// record moves a plan's contents to the archive, and writes its record.
func (r *Restorer) record(ctx context.Context, p *plan) error {
	if len(p.Changes.Files)+len(p.Inside) == 0 && p.Changes.Move == nil {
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
	if err := r.Store.Write(p.Origin, p.Changes, time.Now(), total); err != nil || len(p.Inside) == 0 {
		return err
	}
	return r.Store.Add(r.Store.IDOf(p.Origin.Turn.ID), timeline.Fact{Submodules: p.Inside})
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
