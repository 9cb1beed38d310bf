package record

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Command is a shell call that has ended, and whose changes are not claimed yet.
type Command struct {
	Turn          ledger.Turn
	Call          *ledger.Call
	Ledger        *ledger.Ledger
	Before, After *ledger.Snapshot
	// Edits are the changes to files that were or are dirty, and Made the command's own commits, newest first.
	Edits []claims.Edit
	Made  []git.Commit
}

// AfterCommand records what a command did to files, to the index and to history.
func (r *Recorder) AfterCommand(ctx context.Context, command Command) {
	if r.off() {
		return
	}
	// The ledger has the latest word on what others did during the call.
	if i := slices.IndexFunc(command.Ledger.Calls, func(call *ledger.Call) bool { return call.Snapshot == command.Call.Snapshot }); i >= 0 {
		command.Call = command.Ledger.Calls[i]
	}
	c := &commandCopier{copier: r.copier(command.Turn, command.Ledger), Command: command, room: newAllowance(), edits: ledger.ByPath[timeline.Edit]{}}
	c.secrets = r.Store.Secrets(r.Tree, func() []*ledger.Snapshot { return []*ledger.Snapshot{command.Before, command.After} })
	made := command.Made
	r.Failed(c.readHistory(ctx))
	c.addEdits()
	r.Failed(c.addCommitted(ctx))
	c.addIndexChanges()
	c.addLostSecrets()
	step := timeline.Step{Kind: timeline.ByCommand, Made: git.IDs(made), Left: leftBehind(command)}
	for _, path := range c.edits.Paths() {
		step.Edits = append(step.Edits, c.edits[path])
	}
	if len(step.Edits)+len(step.Left)+len(made) > 0 {
		r.write(command.Turn, command.After.Head.Branch, step)
		// A hook that ran out of time leaves its command to be read after the turn.
		if turn := command.Turn; turn.State != ledger.Open {
			r.close(turn.ID, timeline.Ending{At: turn.Ended, Finished: turn.State == ledger.Finished}, unseen)
		}
	}
	if len(made) > 0 {
		fact := timeline.Fact{}
		for _, commit := range slices.Backward(made) {
			fact.Commits = append(fact.Commits, timeline.Commit{ID: commit.ID, Subject: subjectOf(commit.Message)})
		}
		r.Failed(r.Store.Add(c.draft.ID, fact))
	}
}

type commandCopier struct {
	*copier
	Command
	room *allowance
	// committed has the files that the command's commits changed, or those that it dropped, as they were before.
	committed ledger.ByPath[timeline.Source]
	edits     ledger.ByPath[timeline.Edit]
}

// addEdits takes the changes to dirty files that are not another's.
func (c *commandCopier) addEdits() {
	book := c.Tree.Book(c.Ledger)
	byNewest := slices.SortedStableFunc(slices.Values(c.Edits), func(a, b claims.Edit) int { return cmp.Compare(b.After.Stamp.Modified, a.After.Stamp.Modified) })
	for _, e := range byNewest {
		namedByAnother := slices.ContainsFunc(book.Writers(e.Path, e.After), func(other *ledger.Call) bool {
			return other.Kind == ledger.FileCall && c.Ledger.Turns[other.Turn].Session != c.Turn.Session
		})
		if !namedByAnother {
			c.add(e.Path, e.After, e.Head.Commit)
		}
	}
}

// addCommitted takes the files that were clean before and after, but not the same.
func (c *commandCopier) addCommitted(ctx context.Context) error {
	for path := range c.committed {
		_, wasDirty := c.Before.Dirty[path]
		if _, taken := c.edits[path]; taken || wasDirty {
			continue
		}
		now, err := c.Tree.ReadFile(ctx, path, ledger.Image{}, timeline.LargestCopy)
		if err != nil {
			return err
		}
		c.add(path, now, c.Before.Head.Commit)
	}
	return nil
}

func (c *commandCopier) add(path string, now ledger.Image, head git.ID) {
	was, wasDirty := c.Before.Dirty[path]
	is, isDirty := c.After.Dirty[path]
	explained, isExplained := c.Call.Explained[path]
	if now.Mode == git.Gitlink || was.Image.Mode == git.Gitlink || isExplained && explained.Same(now) && !c.Call.Touched[path] {
		return
	}
	ch := change{path: path, committed: c.asCommitted(path, head), noCopy: timeline.Unreadable, head: c.Before.Head.Commit}
	switch {
	case isExplained && !c.Call.Touched[path] && c.canFind(path, explained):
		ch.before = &explained
	case wasDirty:
		if ch.before = &was.Image; !was.Tracked {
			ch.noCopy = timeline.TooMany
		}
	case c.Before.WasIgnored(path) && (c.Before.Ignored[path].Exists() || !is.Tracked):
		ch.before, ch.noCopy = &ledger.Image{Mode: git.Regular, Size: -1}, timeline.Ignored
	}
	edit := c.begin(ch)
	after := c.describe(path, now)
	if isDirty && !is.Tracked {
		after = c.room.limit(after, now.Size)
	}
	edit.After, _ = c.keepPresent(path, after)
	edit.Clean = !isDirty || !now.Exists()
	c.edits[path] = edit
}

func (c *commandCopier) canFind(path string, image ledger.Image) bool {
	_, found := c.earlier(path, image)
	return found || !image.Exists()
}

// asCommitted is what a file was without anyone's uncommitted lines, and without the command's commits.
func (c *commandCopier) asCommitted(path string, head git.ID) timeline.Source {
	if was, dirty := c.Before.Dirty[path]; dirty {
		return timeline.Source{Blob: was.Head}
	}
	if source, changed := c.committed[path]; changed {
		return source
	}
	if is, dirty := c.After.Dirty[path]; dirty && head == c.After.Head.Commit {
		return timeline.Source{Blob: is.Head}
	}
	return timeline.Source{Commit: head}
}

// addIndexChanges notes what the command staged or unstaged. Our own commits move the index too, and are left out.
func (c *commandCopier) addIndexChanges() {
	paths := ledger.ByPath[bool]{}
	for _, snapshot := range []*ledger.Snapshot{c.Before, c.After} {
		for path, file := range snapshot.Dirty {
			if isStaged(file) && file.Index.Mode != git.Gitlink && file.Head.Mode != git.Gitlink {
				paths[path] = true
			}
		}
	}
	for path := range paths {
		was := c.Before.Dirty[path]
		index := timeline.IndexChange{Before: stagedIn(c.Before, path), After: stagedIn(c.After, path)}
		edit, edited := c.edits[path]
		_, explained := c.Call.Explained[path]
		_, committed := c.committed[path]
		if same := index.Before != nil && index.After != nil && *index.Before == *index.After; same {
			continue
		}
		if !edited {
			dropped := index.Before != nil && !explained && !committed && c.Before.Head == c.After.Head
			if !dropped || c.Tree.IsBlob(path, was.Image, index.Before.ID) {
				continue
			}
			// The file itself is as it was, and only the staged copy has gone.
			edit = c.begin(change{path: path, before: &was.Image, committed: timeline.Source{Blob: was.Head}, noCopy: timeline.Unreadable, head: c.Before.Head.Commit})
			edit.After, _ = c.keepPresent(path, c.describe(path, was.Image))
		}
		if index.Before != nil && index.Before.Exists() && !c.keepStaged(path, index.Before.ID) {
			index.Before = nil
		}
		edit.Index = &index
		c.edits[path] = edit
	}
}

func stagedIn(snapshot *ledger.Snapshot, path string) *git.Entry {
	if file := snapshot.Dirty[path]; isStaged(file) {
		return &file.Index
	}
	return nil
}

// keepStaged keeps what was staged before the turn. What the turn itself has staged since is of no use.
func (c *commandCopier) keepStaged(path string, id git.ID) bool {
	marker := "staged-" + timeline.Slot(path)
	if c.draft.Has(marker) {
		return true
	}
	content, ok := c.earlier(path, ledger.Image{Digest: id})
	if !ok || len(content) > timeline.LargestCopy || timeline.IsSecret(c.Tree, path) {
		return false
	}
	c.Failed(c.draft.Put(id, content))
	c.Failed(c.draft.Put(marker, nil))
	return true
}

// addLostSecrets names the ignored secrets that the command deleted, such as .env after git clean -x. Nothing can bring them back.
func (c *commandCopier) addLostSecrets() {
	for path, image := range c.Before.Ignored {
		_, still := c.After.Ignored[path]
		if _, dirty := c.After.Dirty[path]; still || dirty || !image.Exists() || !timeline.IsSecret(c.Tree, path) {
			continue
		}
		if now, err := ledger.Capture(c.Tree.File(path), ledger.Image{}, 0); err == nil && !now.Exists() && !c.wasMoved(image) {
			lost := timeline.Version{Mode: image.Mode, NoCopy: timeline.Secret}
			c.edits[path] = timeline.Edit{Path: ledger.Path(path), Before: timeline.Source{Version: lost}, Theirs: &timeline.Theirs{With: lost}, Ignored: true, Clean: true}
		}
	}
}

func (c *commandCopier) wasMoved(image ledger.Image) bool {
	for _, now := range timeline.UncommittedIn(c.After) {
		if now.Stamp.Inode == image.Stamp.Inode && now.Stamp.Modified == image.Stamp.Modified {
			return true
		}
	}
	return false
}

// leftBehind lists the tips of branches and stashes that may no longer be reachable.
func leftBehind(command Command) []git.ID {
	var left []git.ID
	for ref, tip := range command.Before.Refs {
		builtUpon := slices.ContainsFunc(command.Made, func(commit git.Commit) bool { return commit.Parent() == tip })
		if ref != git.StashRef && command.After.Refs[ref] != tip && !builtUpon {
			left = lists.AppendNew(left, tip)
		}
	}
	if command.Before.Refs[git.StashRef] != command.After.Refs[git.StashRef] {
		for _, stash := range command.Before.Stashes {
			left = lists.AppendNew(left, stash.ID)
		}
	}
	return left
}

// unanswered records the uncommitted files that have changed since a command with no after-event began.
func (r *Recorder) unanswered(ctx context.Context, l *ledger.Ledger, call *ledger.Call) {
	before, err := r.Tree.LoadSnapshot(call.Snapshot)
	if err != nil {
		return
	}
	c, step := r.copier(*l.Turns[call.Turn], l), timeline.Step{Kind: timeline.Unanswered}
	for _, path := range before.Dirty.Paths() {
		was := before.Dirty[path]
		if _, explained := call.Explained[path]; explained || !isCopyable(was.Image) || c.draft.Has(timeline.Slot(path)) {
			continue
		}
		now, err := r.Tree.ReadUnstashed(ctx, l, path, was.Image)
		if err != nil || now.Same(was.Image) || now.Mode == git.Gitlink {
			continue
		}
		edit := c.begin(change{path: path, before: &was.Image, committed: timeline.Source{Blob: was.Head}, noCopy: timeline.TooMany})
		edit.After, _ = c.keepPresent(path, c.describe(path, now))
		edit.Clean = !now.Exists()
		step.Edits = append(step.Edits, edit)
	}
	if len(step.Edits) > 0 {
		r.write(c.turn, before.Head.Branch, step)
	}
}
