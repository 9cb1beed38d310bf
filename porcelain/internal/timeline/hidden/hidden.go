// Package hidden finds the files that a command can destroy without git status showing it.
package hidden

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Files have their paths from the top of the worktree. Those of another worktree may start with "..".
type Files = ledger.ByPath[ledger.HiddenFile]

// Find lists the hidden files within a command's reach. It reads none of them.
func Find(ctx context.Context, tree *worktree.Worktree, turn ledger.Turn, reach ledger.Reach, snapshot *ledger.Snapshot) (Files, error) {
	f := &finder{tree: tree, turn: turn, found: Files{}}
	for name, image := range snapshot.Ignored {
		if isSettings(name) && image.Exists() && (reach.Class != ledger.Reading || reach.Wipes) {
			f.add(name, ledger.HiddenFile{Kind: ledger.IgnoredFile, Image: image})
		}
	}
	places := Expand(tree, reach.Writes, reach.Removes)
	folders, inside := f.addNamed(places, snapshot)
	if reach.Wipes {
		folders, inside = append(folders, "."), true
	}
	var err error
	if inside {
		err = f.addInside(ctx, folders, snapshot)
	}
	if reach.Wipes || reach.RemovesWorktree {
		err = errors.Join(err, f.addLinked(ctx, reach))
	}
	if reach.SetsModes {
		err = errors.Join(err, f.addTracked(ctx, folders, reach))
	}
	if reach.Class == ledger.Anything {
		f.addSamples(snapshot)
		err = errors.Join(err, f.addOverlooked(ctx, snapshot))
	}
	for name, file := range f.found {
		if file.Kind == ledger.IgnoredFile && filters.LooksBuilt(snapshot.IgnoredAt(name)) && !filters.SecretName(name) {
			file.Unowned = true
			f.found[name] = file
		}
	}
	return f.found, err
}

// isSettings reports whether a path is that of a .env file at the top, which any script may write.
func isSettings(name string) bool {
	return strings.HasPrefix(name, ".env") && !strings.Contains(name, "/")
}

type finder struct {
	tree  *worktree.Worktree
	turn  ledger.Turn
	found Files
}

func (f *finder) add(name string, file ledger.HiddenFile) {
	if !file.Image.Exists() {
		file.Image, _ = ledger.Capture(f.tree.File(name), ledger.Image{}, 0)
	}
	if !file.Image.Exists() || f.tree.Rules.Scope.AgentState(f.tree.File(name)) {
		return
	}
	// Nothing else shows who made a file that git has never seen.
	if file.Kind != ledger.OverlookedFile && file.Kind != ledger.PlainFile && !f.turn.Started.IsZero() {
		file.Unowned = file.Unowned || Born(f.tree.File(name)).After(f.turn.Started)
	}
	file.Image.Digest = ""
	f.found[name] = file
}

// addNamed takes the places that are files or are ignored, and returns the other folders.
// It reports whether the index may hide anything at one of the places.
func (f *finder) addNamed(places []string, snapshot *ledger.Snapshot) (folders []string, inside bool) {
	for _, place := range places {
		_, isOurs := f.tree.Relative(f.tree.File(place))
		switch folder := isFolder(f.tree.File(place)); {
		case !isOurs || f.tree.InNested(place):
			// Another worktree sees the command for itself.
		case folder && snapshot.WasIgnored(place+"/"):
			f.addIgnored(place+"/", nil)
		case folder:
			folders, inside = append(folders, place), true
		case snapshot.WasIgnored(place):
			f.addIgnored(place, nil)
		default:
			f.add(place, ledger.HiddenFile{Kind: ledger.PlainFile})
			_, isDirty := snapshot.Dirty[place]
			inside = inside || !isDirty && f.found[place].Image.Exists()
		}
	}
	return folders, inside
}

// addInside takes what is hidden under some folders, and finds out which of the named files git overlooks.
func (f *finder) addInside(ctx context.Context, folders []string, snapshot *ledger.Snapshot) error {
	var failure error
	if len(folders) > 0 {
		for name := range snapshot.Ignored {
			if filters.Covers(name, folders...) {
				f.addIgnored(name, nil)
			}
		}
		for name, file := range snapshot.Dirty {
			if file.Image.Mode == git.Gitlink && !file.Tracked && filters.Covers(name, folders...) {
				failure = errors.Join(failure, f.addNested(ctx, name))
			}
		}
	}
	unwatched, err := f.tree.Repo.Unwatched(ctx)
	for name, entry := range unwatched {
		switch _, named := f.found[name]; {
		case !named && !filters.Covers(name, folders...):
		case entry.Mode == git.Gitlink:
			failure = errors.Join(failure, f.addNested(ctx, name))
		default:
			f.add(name, ledger.HiddenFile{Kind: ledger.OverlookedFile, Committed: entry})
		}
	}
	return errors.Join(failure, err)
}

// addOverlooked takes the hidden edits that a script may write to. It holds no turn for one, since people mark the files that each build rewrites.
func (f *finder) addOverlooked(ctx context.Context, snapshot *ledger.Snapshot) error {
	if len(snapshot.Overlooked) == 0 {
		return nil
	}
	entries, err := f.tree.Repo.LookUp(ctx, lists.Set(snapshot.Overlooked.Paths()))
	for name, entry := range entries {
		if f.found[name].Kind != ledger.OverlookedFile {
			f.add(name, ledger.HiddenFile{Kind: ledger.OverlookedFile, Committed: entry.Entry, Unowned: true})
		}
	}
	return err
}

// addTracked takes the files whose permissions a command may set, since git does not know those.
func (f *finder) addTracked(ctx context.Context, folders []string, reach ledger.Reach) error {
	if reach.Class == ledger.Anything {
		folders = []string{"."}
	}
	if len(folders) == 0 {
		return nil
	}
	names, err := f.tree.Repo.TrackedIn(ctx, folders)
	for _, name := range names[:min(len(names), mostPerFolder)] {
		if f.found[name].Kind == "" {
			f.add(name, ledger.HiddenFile{Kind: ledger.PlainFile})
		}
	}
	return err
}

// addIgnored takes a file, or a folder with a slash at its end.
func (f *finder) addIgnored(name string, in *ledger.OtherWorktree) {
	// Only the names inside its own worktree say what a file is.
	within := name
	if in != nil {
		within = in.Inside(name)
	}
	place, isFolder := strings.CutSuffix(name, "/")
	if filters.Disposable(within) && (isFolder || !filters.SecretName(within)) {
		return
	}
	for file := range Walk(f.tree, place) {
		f.add(file, ledger.HiddenFile{Kind: ledger.IgnoredFile, In: in})
		if f.found[file].Image.Mode == git.Executable && filters.Artifact(f.tree.Repo.Top, file) != "" {
			delete(f.found, file)
		}
	}
}

// addLinked takes the repository's other worktrees that the command can remove.
func (f *finder) addLinked(ctx context.Context, reach ledger.Reach) (err error) {
	for _, other := range f.tree.Repo.OtherWorktrees() {
		top, _ := filepath.Rel(f.tree.Repo.Top, filters.RealPath(other.Top))
		if reach.RemovesWorktree || filepath.IsLocal(top) {
			err = errors.Join(err, f.addWorktree(ctx, other, top))
		}
	}
	return err
}
