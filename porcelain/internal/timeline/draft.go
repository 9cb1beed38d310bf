package timeline

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Step is what one tool call did.
type Step struct {
	Version int    `json:"version"`
	Kind    Kind   `json:"kind"`
	Edits   []Edit `json:"edits,omitempty"`
	// Made are the call's own commits.
	Made []git.ID `json:"made,omitempty"`
	// Left are the commits that a branch or the stash pointed to before the call, and no longer does.
	Left []git.ID `json:"left,omitempty"`
	// Merging is what an unfinished merge has brought to the files so far.
	Merging ledger.ByPath[ledger.Transition] `json:"merging,omitempty"`
}

// Kind says what made a Step.
type Kind string

// The kinds of Step. Only commands can destroy work, since a file tool shows what it replaces.
const (
	ByTool    Kind = "tool"
	ByCommand Kind = "command"
	// Unanswered is a command with no after-event, which may never have run. Only what is lost of it counts.
	Unanswered Kind = "unanswered"
)

// Source is a Version that may have to be fetched from git, since the file was clean.
type Source struct {
	Version
	// Blob is the file's entry where that is known, and else Commit is where to find it.
	Blob   git.Entry `json:"blob,omitzero"`
	Commit git.ID    `json:"commit,omitempty"`
}

// Edit is one call's change to one file.
type Edit struct {
	Path   ledger.Path  `json:"path"`
	Before Source       `json:"before,omitzero"`
	After  Version      `json:"after,omitzero"`
	Index  *IndexChange `json:"index,omitempty"`
	// Resumes is true if someone else may have changed the file since the turn's last edit.
	Resumes bool `json:"resumes,omitempty"`
	// Theirs is set if the file may have had uncommitted lines of a person or another session.
	Theirs *Theirs `json:"theirs,omitempty"`
	// Replaced are the lines that a file tool took out.
	Replaced []LineHash `json:"replaced,omitempty"`
	// Brought are the changes that a pull, a merge or a rebase made to the file in the call. They are not the turn's.
	Brought []ledger.Transition `json:"brought,omitempty"`
	// Private is true if the contents are in the Vault.
	Private bool `json:"private,omitempty"`
	// Named is true if the command gave the file by its own name.
	Named bool `json:"named,omitempty"`
	// Ignored is true if git ignored the file before the call.
	Ignored bool `json:"ignored,omitempty"`
	// Discarded is true if a command deleted or emptied the ignored file, even if it is there again.
	Discarded bool `json:"discarded,omitempty"`
	// Clean is true if a command left the file deleted or as committed.
	Clean bool `json:"clean,omitempty"`
}

// Theirs is the difference between a committed file and a version with others' lines in it.
type Theirs struct {
	Committed Source  `json:"committed,omitzero"`
	With      Version `json:"with,omitzero"`
}

// Draft is a turn that is not sealed yet: a journal of its steps, in a folder with their contents. A file's
// newest content has a slot that the next one replaces, so a turn keeps two copies however often it writes.
type Draft struct {
	ID ID
	blob.Dir
	// Closed is true once the turn has ended.
	Closed bool
}

func (s *Store) drafts() blob.Dir { return blob.Dir(filepath.Join(s.dir, "drafts")) }

// Draft returns the draft of an open turn in this worktree. It may not exist yet.
func (s *Store) Draft(id ID) Draft {
	return Draft{ID: id, Dir: blob.Dir(s.drafts().File(git.ID(id)))}
}

// Drafts lists the drafts of all worktrees. Those of one turn are in the order in which they were made.
func (s *Store) Drafts() []Draft {
	var drafts []Draft
	for name := range s.drafts().Names() {
		id, _, closed := strings.Cut(string(name), ".")
		drafts = append(drafts, Draft{ID(id), blob.Dir(s.drafts().File(name)), closed})
	}
	order := func(d Draft) string {
		if d.Closed {
			return string(d.Dir)
		}
		return string(d.Dir) + "~"
	}
	slices.SortFunc(drafts, func(a, b Draft) int { return strings.Compare(order(a), order(b)) })
	return drafts
}

// DraftsOf lists the drafts of one turn.
func (s *Store) DraftsOf(id ID) []Draft {
	return slices.DeleteFunc(s.Drafts(), func(d Draft) bool { return d.ID != id })
}

func (d Draft) journal() string { return d.File("journal" + recordSuffix) }

// Written is when the last step was added, or zero if there is none.
func (d Draft) Written() time.Time {
	if info, err := os.Stat(d.journal()); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// Idle is how long nothing has been added to the draft.
func (d Draft) Idle() time.Duration {
	written := d.Written()
	if info, err := os.Stat(string(d.Dir)); written.IsZero() && err == nil {
		written = info.ModTime()
	}
	return time.Since(written)
}

// Add appends a step.
func (d Draft) Add(step Step) error {
	step.Version = formatVersion
	return d.Write(func() error { return appendLine(d.journal(), os.O_CREATE, step) })
}

// Steps returns the steps that can be read, and whether that is all of them.
func (d Draft) Steps() (steps []Step, whole bool, err error) {
	steps, whole, err = readLines[Step](d.journal())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, true, nil
	}
	return steps, whole, err
}

// Slot names the place of a path's newest content.
func Slot(path string) git.ID { return "last-" + blob.Digest([]byte(path)) }

// Content finds a version of a path, in its slot or under its digest.
func (d Draft) Content(path string, digest git.ID) ([]byte, bool) {
	if content, err := os.ReadFile(d.File(Slot(path))); err == nil && blob.Digest(content) == digest {
		return content, true
	}
	return d.Get(digest)
}

// Close hands the draft over for sealing. A late event of its turn starts another.
func (d Draft) Close(rank Rank) error {
	err := os.Rename(string(d.Dir), fmt.Sprintf("%s.%d", d.Dir, rank))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Discard deletes the draft. The journal goes first, so that a crash cannot leave steps without their contents.
func (d Draft) Discard() error {
	_ = os.Remove(d.journal())
	return os.RemoveAll(string(d.Dir))
}
