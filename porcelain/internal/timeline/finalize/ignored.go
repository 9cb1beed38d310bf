package finalize

import (
	"context"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/hidden"
)

// findIgnored marks the ignored files among those that only file tools wrote, which could not ask git at the time.
// It drops what is nobody's work.
func (n *NetChanges) findIgnored(ctx context.Context) error {
	named := map[string]bool{}
	for path, edits := range n.files {
		if edits.firstByTool {
			named[path] = true
		}
	}
	if len(named) == 0 {
		return nil
	}
	tracked, err := n.tree.Repo.LookUp(ctx, named)
	maps.DeleteFunc(named, func(path string, _ bool) bool { return tracked[path].Exists() })
	// git refuses the whole question over one path beyond a link, and then nothing is left out.
	matched, _ := n.tree.Repo.Ignored(ctx, slices.Collect(maps.Keys(named)))
	ignored := lists.Set(matched)
	for path := range named {
		switch edits := n.files[path]; {
		case !ignored[path] && !filters.Litter(path, false), n.wasCommitted(ctx, path):
		case filters.Disposable(path):
			delete(n.files, path)
		default:
			edits.ignored, edits.private = true, true
		}
	}
	return err
}

// wasCommitted is true for a file that the turn went on to take out of the index.
func (n *NetChanges) wasCommitted(ctx context.Context, path string) bool {
	edits := n.files[path]
	if edits.only(timeline.ByTool) || edits.theirs == nil {
		return false
	}
	entries, _ := n.tree.Repo.EntriesAt(ctx, edits.theirs.Committed.Commit, []string{path})
	return len(entries) > 0
}

// dropHarmless keeps an ignored file only if it was deleted, even to be made anew, or, being text, lost lines.
// So a database that a test wrote to is never rolled back.
func (n *NetChanges) dropHarmless(context.Context) error {
	maps.DeleteFunc(n.files, func(path string, edits *fileEdits) bool {
		if edits.before.NoCopy == timeline.Unnamed {
			madeAgain := n.present(path).Mode != 0 || hidden.Sample(n.tree, path) != ""
			return madeAgain
		}
		if !edits.ignored || !edits.after.Exists() {
			return false
		}
		before, hasBefore := n.Content(path, edits.before.Version)
		after, _ := n.Content(path, edits.after)
		if !hasBefore {
			return !edits.clean
		}
		return timeline.IsBinary(before.Data) && !edits.discarded || len(timeline.Gained(after.Data, before.Data)) == 0
	})
	return nil
}
