package record

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Command is a shell call that has ended, and whose changes are not claimed yet.
type Command struct {
	Turn          ledger.Turn
	Call          *ledger.Call
	Ledger        *ledger.Ledger
	Before, After *ledger.Snapshot
	// Started is when the command itself began, if the host says so.
	Started time.Time
	// Saves tells what a person saved from an editor meanwhile.
	Saves origin.Saves
	// Edits are the changes to files that were or are dirty, and Made the command's own commits, newest first.
	Edits []claims.Edit
	Made  []git.Commit
}

// AfterCommand records what a command did to files, to the index and to history.
func (r *Recorder) AfterCommand(ctx context.Context, command Command) {
	if r.off() {
		return
	}
	c := r.commandCopier(command)
	c.secrets = r.Store.Secrets(r.Tree, func() []*ledger.Snapshot { return []*ledger.Snapshot{command.Before, command.After} })
	c.began = r.turnsStart(command)
	var err error
	c.history, err = readHistory(ctx, r.Tree, command, c.turnsCommits)
	r.Failed(err)
	c.addHidden(ctx)
	c.addEdits()
	c.addPermissions()
	if c.Call.Reach.CanMoveGit() {
		c.addCommitted(ctx)
		c.addIndexChanges()
	}
	c.addRemade()
	c.addUncopied()
	made := command.Made
	step := timeline.Step{Kind: timeline.ByCommand, Edits: c.listEdits(), Made: git.IDs(made), Left: leftBehind(command)}
	if len(step.Edits)+len(step.Left)+len(made) > 0 {
		step.Merging, err = unfinishedMerge(ctx, r.Tree, command.After.Head.Commit)
		r.Failed(err)
		c.write(r.Tree.WorkBranch(command.After.Head), step)
		// A hook that ran out of time leaves its command to be read after the turn.
		if turn := command.Turn; turn.State != ledger.Open {
			r.close(turn.ID, timeline.Ending{At: turn.Ended, Finished: turn.State == ledger.Finished}, unseen)
		}
	}
	if len(made) > 0 {
		fact := timeline.Fact{}
		for _, commit := range slices.Backward(made) {
			fact.Commits = append(fact.Commits, timeline.Commit{ID: commit.ID, Subject: subjectOf(r.Tree.Mask(commit.Message)), Branch: ledger.Path(command.After.Head.Branch)})
		}
		r.Failed(r.Store.Add(c.draft.ID, fact))
	}
}

// commandCopier makes the step of one command. After is nil for one with no after-event.
type commandCopier struct {
	*copier
	Command
	history
	room  *allowance
	edits ledger.ByPath[timeline.Edit]
	// began is when the turn did, by the file system's clock.
	began time.Time
	// arrivals and departed are found on first use.
	arrivals map[identity]string
	departed *departures
}

func (r *Recorder) commandCopier(command Command) *commandCopier {
	return &commandCopier{copier: r.copier(command.Turn, command.Ledger), Command: command, room: newAllowance(), edits: ledger.ByPath[timeline.Edit]{}}
}

func (c *commandCopier) turnsCommits() []git.ID {
	record, err := c.Store.Read(c.draft.ID)
	if err != nil {
		return git.IDs(c.Made)
	}
	return append(record.CommitIDs(), git.IDs(c.Made)...)
}

func (c *commandCopier) listEdits() (edits []timeline.Edit) {
	for _, path := range c.edits.Paths() {
		edit := c.edits[path]
		edit.Brought, edit.Named = c.brought[path], c.Call.Reach.NamesItself(path)
		edits = append(edits, edit)
	}
	return edits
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
			c.add(e.Path, e.After)
		}
	}
}

// addPermissions takes the dirty files of which nothing else has changed, as after git stash and git stash pop.
func (c *commandCopier) addPermissions() {
	for path, was := range c.Before.Dirty {
		now := c.After.Dirty[path].Image
		if timeline.VersionOf(now).OtherPerm(timeline.VersionOf(was.Image)) && now.Same(was.Image) && (c.Call.Reach.Class == ledger.Anything || c.Call.Reach.Covers(path)) {
			c.add(path, now)
		}
	}
}

// addCommitted takes the files that have changed with the branch: by the command's commits, by those
// that it dropped, or by those that it merged into a file of the turn.
func (c *commandCopier) addCommitted(ctx context.Context) {
	for path := range c.moved {
		_, wasDirty := c.Before.Dirty[path]
		known := c.draft.Has(timeline.Slot(path))
		merged := known && len(c.brought[path]) > 0 && (!wasDirty || len(c.Made) > 0)
		// A draft that the turn commits is unchanged so far, but git will not know its permissions.
		if merged || c.isOwn(path) && (!wasDirty || !known && len(c.Made) > 0) {
			c.addVisible(ctx, path)
		}
	}
	if c.Before.Rebasing && !c.After.Rebasing {
		// The picks may have changed any of the turn's files since it was last dirty.
		steps, _, _ := c.draft.Steps()
		for _, step := range steps {
			for _, edit := range step.Edits {
				c.addVisible(ctx, string(edit.Path))
			}
		}
	}
}

func (c *commandCopier) addVisible(ctx context.Context, path string) {
	if _, taken := c.edits[path]; taken {
		return
	}
	now, err := c.Tree.ReadFile(ctx, path, ledger.Image{}, timeline.LargestCopy)
	if c.Failed(err); err == nil {
		c.add(path, now)
	}
}

// isExplained reports whether a file is as another session's tool, or one of our verbs, has left it during the call.
func (c *commandCopier) isExplained(path string, now ledger.Image) bool {
	explained, isExplained := c.Call.Explained[path]
	return isExplained && explained.Same(now) && !c.Call.Touched[path]
}

func (c *commandCopier) add(path string, now ledger.Image) {
	was, wasDirty := c.Before.Dirty[path]
	is, isDirty := c.After.Dirty[path]
	if _, taken := c.edits[path]; taken || now.Mode == git.Gitlink || was.Image.Mode == git.Gitlink || c.isExplained(path, now) {
		return
	}
	ch := change{path: path, committed: c.asCommitted(path), noCopy: timeline.Unreadable, continues: c.Before.Rebasing}
	isNew := ch.committed.Commit == "" && !ch.committed.Blob.Exists()
	explained, isExplained := c.Call.Explained[path]
	switch covered := c.Before.Hidden[path]; {
	case isExplained && !c.Call.Touched[path] && c.canFind(path, explained):
		ch.before = &explained
	case covered.Image.Digest != "" && !isAsCommitted(covered):
		ch.before, c.private[path] = &covered.Image, true
	case wasDirty:
		ch.before = &was.Image
		if !was.Tracked {
			ch.noCopy = timeline.TooMany
		}
	case c.Before.Ignored[path].Exists():
		ch.before, ch.noCopy = unknownFile(), timeline.Ignored
	case isNew && now.Exists() && c.cameFromHiding(path, now):
		ch.before, ch.noCopy = unknownFile(), timeline.Unseen
	case isNew && c.Before.WasIgnored(path) && !is.Tracked:
		ch.before, ch.noCopy = unknownFile(), timeline.Ignored
	default:
		ch.committed.Perm = covered.Image.Perm
	}
	edit := c.begin(ch)
	after := c.describe(path, now)
	if isDirty && !is.Tracked {
		after = c.room.limit(after, now.Size)
	}
	edit.After, _ = c.keepVersion(path, after)
	edit.Clean = !isDirty || !now.Exists()
	settlesConflict := isUnmerged(was) && (isDirty || len(c.Made) > 0)
	if ch.noCopy == timeline.Unseen || settlesConflict {
		edit.Theirs = nil
	}
	c.edits[path] = edit
}

// unknownFile stands for a file that was there, but that nobody looked at.
func unknownFile() *ledger.Image { return &ledger.Image{Mode: git.Regular, Size: -1} }

func (c *commandCopier) canFind(path string, image ledger.Image) bool {
	_, found := c.earlier(path, image)
	return found || !image.Exists()
}

// asCommitted is what a file was without anyone's uncommitted lines, and without the command's commits.
func (c *commandCopier) asCommitted(path string) timeline.Source {
	was, wasDirty := c.Before.Dirty[path]
	is, isDirty := c.After.Dirty[path]
	change, moved := c.moved[path]
	switch {
	case wasDirty && !isUnmerged(was):
		return timeline.Source{Blob: was.Head}
	case moved:
		return timeline.Source{Blob: change.Old}
	case isDirty && !isUnmerged(is) && !c.After.Rebasing:
		return timeline.Source{Blob: is.Head}
	}
	return timeline.Source{Commit: c.start}
}

// isUnmerged is true for a file in conflict, of which a snapshot has no entries.
func isUnmerged(file ledger.DirtyFile) bool {
	return file.Tracked && !file.Head.Exists() && !file.Index.Exists()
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
		index := timeline.IndexChange{Before: stagedIn(c.Before, path), After: stagedIn(c.After, path)}
		if !index.Changes() {
			continue
		}
		if now, byCommand := c.onlyRestaged(path, index); byCommand {
			c.add(path, now)
		}
		edit, edited := c.edits[path]
		if !edited {
			continue
		}
		if index.Before != nil && index.Before.Exists() && !c.keepStaged(path, index.Before.ID) {
			index.Before = nil
		}
		edit.Index = &index
		c.edits[path] = edit
	}
}

// onlyRestaged reports whether the command has changed a file's staged copy and left the file, which it returns, as it was.
// A person may stage during a script, so there only a copy that is lost counts.
func (c *commandCopier) onlyRestaged(path string, index timeline.IndexChange) (ledger.Image, bool) {
	was, wasDirty := c.Before.Dirty[path]
	is, isDirty := c.After.Dirty[path]
	if _, explained := c.Call.Explained[path]; explained || c.Before.Head != c.After.Head || isUnmerged(was) || isUnmerged(is) {
		return ledger.Image{}, false
	}
	if !wasDirty {
		return is.Image, c.Call.Reach.RunsGit && c.Tree.IsEntry(path, is.Image, is.Head)
	}
	isLost := index.Before != nil && !c.Tree.IsBlob(path, was.Image, index.Before.ID)
	return was.Image, isLost || c.Call.Reach.RunsGit && isDirty && is.Image.Same(was.Image)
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
	c := r.commandCopier(Command{Turn: *l.Turns[call.Turn], Call: call, Ledger: l, Before: before})
	c.addHidden(ctx)
	for _, path := range before.Dirty.Paths() {
		was := before.Dirty[path]
		if _, explained := call.Explained[path]; explained || !isCopyable(was.Image) || c.draft.Has(timeline.Slot(path)) {
			continue
		}
		if call.Reach.Class != ledger.Anything && !call.Reach.Covers(path) {
			continue
		}
		now, err := r.Tree.ReadUnstashed(ctx, l, path, was.Image)
		if err != nil || now.Same(was.Image) || now.Mode == git.Gitlink {
			continue
		}
		if secret := before.Hidden[path]; secret.Kind == ledger.SecretFile {
			was.Image, c.private[path] = secret.Image, true
		}
		edit := c.begin(change{path: path, before: &was.Image, committed: timeline.Source{Blob: was.Head}, noCopy: timeline.TooMany})
		edit.After, _ = c.keepPresent(path, now)
		edit.Clean = !now.Exists()
		c.edits[path] = edit
	}
	if len(c.edits) > 0 {
		c.write(before.Head.Branch, timeline.Step{Kind: timeline.Unanswered, Edits: c.listEdits()})
	}
}
