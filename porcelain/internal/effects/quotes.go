package effects

import (
	"bytes"
	"context"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// This many new files are compared with as many sources, each up to this size. Beyond that, only exact copies are recognised.
const (
	mostQuoted    = 32
	largestQuoted = 1 << 20
)

// findQuotes marks the new files that have most of a person's uncommitted lines from a file which the
// command has read, as after `git diff >saved.patch` or `cat notes.txt draft.txt >all.txt`.
func (x *examiner) findQuotes(ctx context.Context) error {
	var created []*claims.Edit
	for i, e := range x.Edits {
		isNew := e.Before == nil && !x.After.Dirty[e.Path].Head.Exists()
		if isNew && e.CopyOf == "" && isQuotable(e.After) && len(created) < mostQuoted {
			created = append(created, &x.Edits[i])
		}
	}
	if len(created) == 0 {
		return nil
	}
	savesGitsOutput := x.RanGit && slices.ContainsFunc(created, func(e *claims.Edit) bool { return x.Call.Reach.NamesItself(e.Path) })
	sources, err := x.personsChanges(ctx, savesGitsOutput)
	if err != nil || len(sources) == 0 {
		return err
	}
	for _, e := range created {
		content, _ := os.ReadFile(x.tree.File(e.Path))
		asPatch := bytes.ReplaceAll(content, []byte("\n+"), []byte("\n"))
		quoted := origin.Diff{New: origin.LinesOf(content, asPatch)}
		for _, path := range sources.Paths() {
			if e.CopyOf == "" && origin.Carries(quoted, sources[path], false) {
				e.CopyOf = path
			}
		}
	}
	return nil
}

// personsChanges returns a person's uncommitted changes in the files that the command names and, if asked, in all tracked ones.
func (x *examiner) personsChanges(ctx context.Context, allTracked bool) (ledger.ByPath[origin.Diff], error) {
	if len(x.Call.Mentions) == 0 && !allTracked {
		return nil, nil
	}
	var paths []string
	var committed []git.Entry
	for _, path := range x.Before.Dirty.Paths() {
		file := x.Before.Dirty[path]
		wasRead := allTracked && file.Tracked || slices.Contains(x.Call.Mentions, ledger.Path(path))
		if !wasRead || !isQuotable(file.Image) || len(paths) == mostQuoted {
			continue
		}
		if authors, err := x.authorsOf(ctx, path); err != nil {
			return nil, err
		} else if len(authors) == 0 {
			paths, committed = append(paths, path), append(committed, file.Head)
		}
	}
	old, err := origin.StoredLines(ctx, x.tree.Repo, committed...)
	changes := ledger.ByPath[origin.Diff]{}
	for i, path := range paths {
		before := x.Before.Dirty[path].Image
		content, kept := x.tree.Store.Content(before)
		if !kept && x.After.Dirty[path].Image.Same(before) {
			content, _ = os.ReadFile(x.tree.File(path))
		}
		changes[path] = origin.Diff{Old: old[i], New: origin.LinesOf(content)}
	}
	return changes, err
}

func isQuotable(file ledger.Image) bool { return file.Mode.IsFile() && file.Size <= largestQuoted }
