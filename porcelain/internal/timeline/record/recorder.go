// Package record writes the drafts of turns, as their tool calls go by. A call costs what its own files cost, and
// no failure here reaches the caller: it costs the record alone.
package record

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Recorder records the turns of one worktree.
type Recorder struct {
	Tree     *worktree.Worktree
	Store    *timeline.Store
	Reporter *report.Reporter
	// Closed is set once a turn has ended whose draft is now to be sealed.
	Closed bool
	failed bool
}

func (r *Recorder) off() bool { return r.Store.Off() || r.Tree.Store.IsDryRun() }

// Failed says, once, that a turn's record is incomplete.
func (r *Recorder) Failed(err error) {
	// Where nothing can be written, as in a sandbox, the call itself fails and says why.
	if err == nil || r.failed || errors.Is(err, syscall.EROFS) {
		return
	}
	r.failed = true
	r.Reporter.Note(report.Noticef("could not record the turn, so restore may not bring all of it back; its work is not affected: %s", phrase.ErrorText(err)).
		Hint("free some space, or delete " + phrase.ShellWord(r.Store.Dir()) + " to start the timeline afresh").Once("timeline"))
}

func (r *Recorder) draft(turn ledger.TurnID) timeline.Draft { return r.Store.Draft(r.Store.IDOf(turn)) }

// copier copies the contents of one step into a draft.
type copier struct {
	*Recorder
	turn   ledger.Turn
	draft  timeline.Draft
	ledger *ledger.Ledger
	// secrets is nil where there is no snapshot to find them in. Sealing looks again.
	secrets *timeline.Secrets
	// private has the paths whose contents go to the vault.
	private map[string]bool
}

func (r *Recorder) copier(turn ledger.Turn, l *ledger.Ledger) *copier {
	return &copier{Recorder: r, turn: turn, draft: r.draft(turn.ID), ledger: l, private: map[string]bool{}}
}

// write adds a step to the draft. The first one starts the record.
func (c *copier) write(branch string, step timeline.Step) {
	if c.draft.Written().IsZero() {
		c.Failed(c.Store.Begin(c.draft.ID, timeline.Fact{Began: c.Store.Origin(c.turn, branch)}))
	}
	for i, edit := range step.Edits {
		step.Edits[i].Private = c.private[string(edit.Path)]
	}
	c.Failed(c.draft.Add(step))
}

// describe returns an image as a version, with the reason if it is not to be copied. It notes if the file is private.
func (c *copier) describe(path string, image ledger.Image) timeline.Version {
	version := timeline.VersionOf(image)
	switch {
	case !image.Exists():
	case timeline.IsAgentState(c.Tree, path):
		version.NoCopy = timeline.AgentState
	case image.Size > timeline.LargestCopy:
		version.NoCopy = timeline.TooLarge
	}
	if image.Exists() && !c.private[path] {
		c.private[path] = filters.SecretName(path) || c.secrets != nil && image.Digest != "" && c.secrets.IsCopy(image)
	}
	return version
}

// earlier finds the content that a file had before the call.
func (c *copier) earlier(path string, image ledger.Image) ([]byte, bool) {
	if image.Digest == "" {
		content, err := os.ReadFile(c.Store.Backups.File(backupName(image)))
		return content, err == nil && int64(len(content)) == image.Size
	}
	if content, ok := c.Tree.Store.Content(image); ok {
		return content, true
	}
	if content, ok := c.draft.Content(path, image.Digest); ok {
		return content, true
	}
	return blob.Find(image.Digest, c.Store.Backups, c.vault(c.turn).Dir, c.Store.Archive)
}

// keepEarlier keeps a content from before the call until the turn is sealed.
func (c *copier) keepEarlier(path string, image ledger.Image, ifMissing timeline.NoCopy) timeline.Version {
	version := c.describe(path, image)
	if !version.Exists() || version.NoCopy != "" || c.draft.Has(version.Digest) {
		return version
	}
	content, ok := c.earlier(path, image)
	if !ok {
		version.NoCopy = ifMissing
		return version
	}
	version.Digest = blob.Digest(content)
	if c.private[path] {
		c.keepPrivately(c.turn, content)
	} else {
		c.Failed(c.draft.Put(version.Digest, content))
	}
	return version
}

// keepPresent keeps the file as it is now, and returns its content.
func (c *copier) keepPresent(path string, image ledger.Image) (timeline.Version, []byte) {
	return c.keepVersion(path, c.describe(path, image))
}

// keepVersion puts a file's content into its slot. That of a private file gets only the digest.
func (c *copier) keepVersion(path string, version timeline.Version) (timeline.Version, []byte) {
	var content []byte
	if version.Exists() && version.NoCopy == "" {
		var err error
		if content, err = blob.Read(c.Tree.File(path), version.Mode); err != nil || len(content) > timeline.LargestCopy {
			content, version.NoCopy = nil, timeline.Unreadable
		} else {
			version.Digest = blob.Digest(content)
		}
	}
	slot := content
	if c.private[path] && version.Exists() && version.NoCopy == "" {
		c.keepPrivately(c.turn, content)
		slot = []byte(version.Digest)
	}
	c.Failed(c.draft.Put(timeline.Slot(path), slot))
	return version, content
}

// change is what a call is known to have done to a file.
type change struct {
	path string
	// before is nil if the file was as committed.
	before    *ledger.Image
	committed timeline.Source
	// noCopy is why there would be no copy of before.
	noCopy timeline.NoCopy
	// continues is true where nobody can have changed the file since the turn did, whatever it looks like.
	continues bool
}

// begin starts the edit of a file, and keeps what it had, unless the draft has the turn's first version already.
func (c *copier) begin(ch change) timeline.Edit {
	edit := timeline.Edit{Path: ledger.Path(ch.path), Before: ch.committed}
	claim := c.ledger.Claims[ch.path]
	if c.draft.Has(timeline.Slot(ch.path)) {
		edit.Resumes = !ch.continues && c.keepSlot(ch)
		if !edit.Resumes {
			return edit
		}
	}
	if ch.before == nil {
		return edit
	}
	edit.Before = timeline.Source{Version: c.keepEarlier(ch.path, *ch.before, ch.noCopy)}
	theirs := edit.Before.Version
	isOwn := claim != nil && !edit.Resumes && !c.hasOtherSession(claim) && claim.After.Same(*ch.before) && claim.Mixed == ""
	if isOwn || claim != nil && claim.Conflict == ledger.InConflict {
		// Neither the session's earlier work nor a conflict that is there to be settled is another's, but what lay under it is.
		if theirs = (timeline.Version{}); claim.Before != nil {
			theirs = c.keepEarlier(ch.path, *claim.Before, ch.noCopy)
		}
	}
	if theirs.Exists() {
		edit.Theirs = &timeline.Theirs{Committed: ch.committed, With: theirs}
	}
	return edit
}

func (c *copier) hasOtherSession(claim *ledger.Claim) bool {
	return slices.ContainsFunc(claim.Owners, func(owner ledger.Owner) bool { return c.ledger.Turns[owner.Turn].Session != c.turn.Session })
}

// keepSlot keeps the turn's last version for good if the file is no longer that, and reports whether it did.
func (c *copier) keepSlot(ch change) bool {
	last, err := os.ReadFile(c.draft.File(timeline.Slot(ch.path)))
	digest := blob.Digest(last)
	if err != nil || ch.before != nil && (ch.before.Digest == digest || ch.before.Digest != "" && ch.before.Digest == git.ID(last) || ch.before.Digest == "" && ch.before.Size == int64(len(last))) {
		return false
	}
	c.Failed(c.draft.Put(digest, last))
	return true
}
