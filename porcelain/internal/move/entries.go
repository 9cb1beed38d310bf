package move

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Transitions are paths as they are before a move, and after it.
type Transitions map[string]ledger.Transition

// TransitionsOf takes a comparison of two trees for a move from one to the other.
func TransitionsOf(changes ledger.ByPath[git.Change]) Transitions {
	steps := Transitions{}
	for path, change := range changes {
		steps[path] = ledger.Transition{From: change.Old, To: change.New}
	}
	return steps
}

// Reversed is the way back.
func (t Transitions) Reversed() Transitions {
	back := Transitions{}
	for path, step := range t {
		back[path] = ledger.Transition{From: step.To, To: step.From}
	}
	return back
}

// Objects lists the blobs of both sides. git need not have the empty one, by which it announces a file.
func (t Transitions) Objects() (ids []git.ID) {
	for _, step := range t {
		for _, entry := range []git.Entry{step.From, step.To} {
			if entry.Exists() && entry.Mode != git.Gitlink && !entry.Empty() {
				ids = append(ids, entry.ID)
			}
		}
	}
	return ids
}

func (t Transitions) paths() []string { return slices.Sorted(maps.Keys(t)) }

// Changed is the cause of a Failure where someone's change to these paths clashes with the move.
type Changed []string

func (c Changed) Error() string { return "someone has changed " + phrase.List(c) + " meanwhile" }

// onClash is what becomes of a move where a later change cannot be merged.
type onClash bool

const (
	refuseClashes onClash = true
	leaveClashes  onClash = false
)

// carry returns what each path that is not at its goal must become. A change that was made since the plan is merged.
func (m *Mover) carry(ctx context.Context, steps Transitions, found map[string]git.Entry, clashes onClash) (map[string]git.Entry, error) {
	wanted := map[string]git.Entry{}
	var changed Changed
	for _, path := range steps.paths() {
		switch merged, err := m.Tree.Repo.MergeEntries(ctx, found[path], steps[path].From, steps[path].To); {
		case errors.Is(err, git.ErrConflict):
			changed = append(changed, path)
		case err != nil:
			return nil, err
		case merged != found[path]:
			wanted[path] = merged
		}
	}
	if len(changed) > 0 && clashes == refuseClashes {
		return nil, changed
	}
	return wanted, nil
}

func (m *Mover) setIndex(ctx context.Context, steps Transitions, clashes onClash) error {
	if len(steps) == 0 {
		return nil
	}
	staged, stagedErr := m.InIndex(ctx, steps.paths())
	config, err := m.Tree.Config(ctx)
	if err = errors.Join(stagedErr, err); err != nil {
		return err
	}
	// An entry that only announces a new file counts as none.
	maps.DeleteFunc(staged, func(path string, entry git.Entry) bool {
		return entry.Empty() && !steps[path].From.Exists() && steps[path].To.Exists()
	})
	entries, err := m.carry(ctx, steps, staged, clashes)
	if err != nil || len(entries) == 0 && clashes == leaveClashes {
		return err
	}
	return git.RetryOnLock(func() error {
		if err := m.Tree.Repo.SetEntries(ctx, entries); err != nil {
			return err
		}
		return errors.Join(m.Tree.Repo.RefreshIndex(ctx), m.Tree.Repo.ReapplySparse(ctx, config))
	})
}

// Entries is the FileStep that writes entries through the user's filters, and leaves the index alone.
func (m *Mover) Entries(files Transitions) FileStep { return entries{m, files} }

type entries struct {
	*Mover
	files Transitions
}

func (e entries) Forward(ctx context.Context, resumed bool) error {
	found, err := e.OnDisk(ctx, e.files.paths())
	if err != nil {
		return err
	}
	// Whoever is writing a file right now would write over a merge.
	changed := slices.DeleteFunc(e.files.paths(), func(path string) bool { return found[path] == e.files[path].From })
	if len(changed) > 0 && !resumed {
		return Changed(changed)
	}
	return e.write(ctx, e.files, found, refuseClashes)
}

func (e entries) Back(ctx context.Context) error {
	found, err := e.OnDisk(ctx, e.files.paths())
	if err != nil {
		return err
	}
	return e.write(ctx, e.files.Reversed(), found, leaveClashes)
}

func (e entries) write(ctx context.Context, steps Transitions, found map[string]git.Entry, clashes onClash) error {
	steps = maps.Clone(steps)
	for path, step := range steps {
		now := found[path]
		if now != step.From && now != step.To && (e.Tree.OnItsWay(ctx, now, step.From) || e.Tree.OnItsWay(ctx, now, step.To)) {
			steps[path] = ledger.Transition{From: now, To: step.To}
		}
	}
	wanted, err := e.carry(ctx, steps, found, clashes)
	if err != nil {
		return err
	}
	changes := ledger.ByPath[git.Change]{}
	for path, entry := range wanted {
		changes[path] = git.Change{Path: path, Old: found[path], New: entry}
	}
	// git would overwrite an ignored file without a word.
	hidden := e.Tree.InTheWay(changes, git.Status{})
	if len(hidden) > 0 && clashes == refuseClashes {
		return Changed(hidden)
	}
	for _, path := range hidden {
		delete(changes, path)
	}
	return e.checkOut(ctx, changes)
}

// checkOut works from a private index that has the files as they are, so git applies its filters and its own checks.
func (m *Mover) checkOut(ctx context.Context, changes ledger.ByPath[git.Change]) error {
	if len(changes) == 0 {
		return nil
	}
	staged, err := m.InIndex(ctx, changes.Paths())
	if err != nil {
		return err
	}
	present, wanted := map[string]git.Entry{}, map[string]git.Entry{}
	for path, change := range changes {
		wanted[path] = change.New
		// An entry that is set anew loses the flag by which a sparse checkout leaves its file out.
		if staged[path] != change.Old {
			present[path] = change.Old
		}
	}
	index, indexErr := m.Tree.Repo.CopyIndex(m.Tree.Scratch("present"))
	target, err := m.Tree.Repo.CopyIndex(m.Tree.Scratch("wanted"))
	if err = errors.Join(indexErr, err); err != nil {
		return err
	}
	from, fromErr := index.TreeWith(ctx, present)
	to, err := target.TreeWith(ctx, wanted)
	if err = errors.Join(fromErr, err); err != nil {
		return err
	}
	return index.SwitchFiles(ctx, from, to)
}

// InIndex returns what is staged for some paths.
func (m *Mover) InIndex(ctx context.Context, paths []string) (map[string]git.Entry, error) {
	staged := map[string]git.Entry{}
	listed, err := m.Tree.Repo.LookUp(ctx, lists.Set(paths))
	for path, entry := range listed {
		staged[path] = entry.Entry
	}
	return staged, err
}

// OnDisk returns files, given in order, as git would store them. A submodule goes by its pointer.
func (m *Mover) OnDisk(ctx context.Context, paths []string) (map[string]git.Entry, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	found, indexErr := m.InIndex(ctx, paths)
	status, err := m.Tree.Repo.Status(ctx)
	if err = errors.Join(indexErr, err); err != nil {
		return nil, err
	}
	var dirty []string
	for _, file := range status.Dirty {
		if _, wanted := slices.BinarySearch(paths, file.Path); wanted && file.Index.Mode != git.Gitlink {
			dirty = append(dirty, file.Path)
		}
	}
	stored, err := m.Tree.AsStored(ctx, dirty)
	for _, path := range dirty {
		found[path] = stored[path]
	}
	return found, err
}
