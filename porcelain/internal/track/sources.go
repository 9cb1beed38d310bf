package track

import (
	"io/fs"
	"path/filepath"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/editor"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func (t *Tracker) saves(earliest time.Time) origin.Saves {
	if t.traces == nil {
		// The files of a turn are asked about in any order.
		t.traces = editor.NewTraces(t.Editors, earliest.Add(-time.Hour))
	}
	return origin.Saves{Tree: t.Tree, Traces: t.traces}
}

// listNamedIgnored adds the files that a command names in ignored folders, which a snapshot lists only as
// folders. A copy of one is then known for a person's. What the turn has put there itself is no source.
func (t *Tracker) listNamedIgnored(snapshot *ledger.Snapshot, turn ledger.Turn, mentions []ledger.Path) {
	room := 2000
	for _, mention := range mentions {
		if !snapshot.WasIgnored(string(mention)) {
			continue
		}
		_ = filepath.WalkDir(t.Tree.File(string(mention)), func(file string, entry fs.DirEntry, err error) error {
			path, inside := t.Tree.Relative(file)
			switch room--; {
			case room < 0:
				return fs.SkipAll
			case err != nil:
			case entry.IsDir() && (!inside || filters.Disposable(path+"/")):
				return fs.SkipDir
			case inside && !entry.IsDir() && !filters.Disposable(path):
				if image, err := ledger.Capture(file, ledger.Image{}, 0); err == nil && !changedSince(image, turn.Started) {
					snapshot.Ignored[path] = image
				}
			}
			return nil
		})
	}
}
