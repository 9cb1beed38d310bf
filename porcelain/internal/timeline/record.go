// Package timeline stores what each turn did to each file, in the repository's common git directory.
//
// A turn starts as a Draft, to which each tool call adds a Step. Once the turn has ended, its draft is sealed:
// the contents go to the archive, and the net changes into its Record. The packages below this folder do
// that work: record writes drafts, seal closes them, browse reads both, and restore puts files back.
package timeline

import (
	"cmp"
	"io/fs"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// ID names a record: what one turn did in one worktree.
type ID string

// Version is a file at one moment. The zero Version is no file.
type Version struct {
	Mode git.Mode `json:"mode,omitempty"`
	// Digest names the content, as it lay in the worktree. It may be empty if there is no copy.
	Digest git.ID `json:"digest,omitempty"`
	NoCopy NoCopy `json:"no_copy,omitempty"`
	// InGit is the blob, where git has the content, so that no copy is kept.
	InGit git.ID `json:"in_git,omitempty"`
	// Perm is zero for a file that came from git, which knows no permissions.
	Perm fs.FileMode `json:"perm,omitempty"`
}

// Exists reports whether there is a file.
func (v Version) Exists() bool { return v.Mode != 0 }

// Same reports whether two versions are known to have one mode and content.
func (v Version) Same(other Version) bool {
	return v.Mode == other.Mode && v.Digest == other.Digest && (v.Digest != "" || !v.Exists())
}

// OtherPerm reports whether two versions are known to have different permissions.
func (v Version) OtherPerm(other Version) bool {
	return v.Perm != other.Perm && v.Perm != 0 && other.Perm != 0
}

// VersionOf names the file that an image shows.
func VersionOf(image ledger.Image) Version {
	return Version{Mode: image.Mode, Digest: image.Digest, Perm: image.Perm}
}

// NoCopy is why a version's content was not kept.
type NoCopy string

// The reasons for having no copy.
const (
	Secret     NoCopy = "secret"
	Ignored    NoCopy = "ignored"
	TooLarge   NoCopy = "too-large"
	TooMany    NoCopy = "too-many"
	Unreadable NoCopy = "unreadable"
	AgentState NoCopy = "agent-state"
	// Unseen is a file that a turn has moved here, or brought into view, from where nobody had looked.
	Unseen NoCopy = "unseen"
	// Unnamed is an ignored file or folder that a script has deleted.
	Unnamed NoCopy = "unnamed"
)

// LargestCopy is the size of the largest file that a turn's record keeps.
const LargestCopy = 10 << 20

// Explain words the reason for a person.
func (n NoCopy) Explain() string {
	switch n {
	case Secret:
		return "it holds secrets, and the command did not say that it would change it"
	case AgentState:
		return "an agent's own state is never copied"
	case Unseen:
		return "it is older than the turn, and came from where git does not look"
	case Unnamed:
		return "git ignores it, and the command did not say that it would delete it"
	case Ignored:
		return "it was ignored"
	case TooLarge:
		return "it has over 10 MB"
	case TooMany:
		return "there were too many untracked or ignored files"
	}
	return "it could not be copied in time"
}

// File is a turn's net change to one path.
type File struct {
	Path   ledger.Path `json:"path"`
	Before Version     `json:"before,omitzero"`
	After  Version     `json:"after,omitzero"`
	// Index is set if the turn changed what was staged.
	Index   *IndexChange `json:"index,omitempty"`
	Added   int          `json:"added,omitempty"`
	Removed int          `json:"removed,omitempty"`
	// Private is true for a secret file, or one that git did not show. Its copies are in the Vault, and are never printed.
	Private bool `json:"private,omitempty"`
}

// IndexChange is what was staged before and after. A side is nil where nothing was, so that the index was as HEAD.
type IndexChange struct {
	Before *git.Entry `json:"before,omitempty"`
	After  *git.Entry `json:"after,omitempty"`
}

// Changes reports whether something else is staged after than before.
func (c IndexChange) Changes() bool {
	if c.Before == nil || c.After == nil {
		return c.Before != c.After
	}
	return *c.Before != *c.After
}

// Origin is who made a turn, and where.
type Origin struct {
	Turn   ledger.Turn `json:"turn"`
	Top    ledger.Path `json:"top"`
	Branch ledger.Path `json:"branch,omitempty"`
	// GitDir is the worktree's git directory, from the common one. Unlike Top, it stays when folders move.
	GitDir ledger.Path `json:"git_dir"`
	// Vault names the turn's Vault, which stays where it is when the repository moves.
	Vault string `json:"vault,omitempty"`
}

// Ending is when and how a turn ended.
type Ending struct {
	At       time.Time `json:"at"`
	Finished bool      `json:"finished,omitempty"`
}

// Changes are all that a turn did to files.
type Changes struct {
	Files []File `json:"files"`
	// Subject is set for a record that no commit describes, such as a restore's.
	Subject string `json:"subject,omitempty"`
	// Restores is set for a restore of a whole turn.
	Restores *Restored `json:"restores,omitempty"`
	Move     *Move     `json:"move,omitempty"`
	// Destroyed is others' uncommitted work that the turn has left nowhere else.
	Destroyed Losses `json:"destroyed,omitempty"`
}

// Restored names the turn that a restore took out or put in.
type Restored struct {
	Turn ID   `json:"turn"`
	In   bool `json:"in,omitempty"`
}

// Commit is a commit that holds work of a turn.
type Commit struct {
	ID      git.ID      `json:"id"`
	Subject string      `json:"subject,omitempty"`
	Branch  ledger.Path `json:"branch,omitempty"`
	Own     bool        `json:"own,omitempty"`
	Pushed  bool        `json:"pushed,omitempty"`
}

// Fact is one thing that has become known about a turn. A record is stored as its facts, a line
// each, so that a hook can add one without a lock and without reading the rest.
type Fact struct {
	Version int `json:"version"`
	// Rank comes with a beginning, and with an end that was seen.
	Rank Rank `json:"rank,omitempty"`
	// Began may come again, since a late event reopens a turn.
	Began   *Origin  `json:"began,omitempty"`
	Ended   *Ending  `json:"ended,omitempty"`
	Changes *Changes `json:"changes,omitempty"`
	// Commits are new, or have been pushed. Dropped ones are no longer on any branch.
	Commits []Commit `json:"commits,omitempty"`
	Dropped []git.ID `json:"dropped,omitempty"`
	// Waiting are all the files of the turn that are uncommitted now.
	Waiting *[]ledger.Path `json:"waiting,omitempty"`
	// Submodules have records of the same turn, in their own timelines.
	Submodules []ledger.Path `json:"submodules,omitempty"`
	// Heir is a turn that has taken over the uncommitted work.
	Heir ID `json:"heir,omitempty"`
	// Undone says whether the turn's changes have been taken back, and Reverted that its commits have.
	Undone   *bool `json:"undone,omitempty"`
	Reverted bool  `json:"reverted,omitempty"`
	// Rescued says that a restore has put the work into another worktree, all but what is Waiting.
	Rescued bool `json:"rescued,omitempty"`
}

// Record is all that is known about a turn.
type Record struct {
	ID   ID
	Rank Rank
	Origin
	// Ended is nil while the turn is open, and Changes until it is sealed.
	Ended      *Ending
	Changes    *Changes
	Commits    []Commit
	Submodules []ledger.Path
	// Waiting is nil until the ledger has had its say, and then all files count.
	Waiting                   *[]ledger.Path
	Heir                      ID
	Undone, Reverted, Rescued bool
	// restored is Undone, less an undo, which takes back only what was committed.
	restored bool
}

// Files returns the sealed changes, if there are any.
func (r *Record) Files() []File {
	if r.Changes == nil {
		return nil
	}
	return r.Changes.Files
}

// CommitIDs lists the turn's commits, oldest first.
func (r *Record) CommitIDs() []git.ID {
	ids := make([]git.ID, len(r.Commits))
	for i, commit := range r.Commits {
		ids[i] = commit.ID
	}
	return ids
}

// Uncommitted returns the files whose changes no commit had when that was last known.
func (r *Record) Uncommitted() []File {
	if r.Waiting == nil {
		return r.Files()
	}
	waiting := lists.Set(*r.Waiting)
	return slices.DeleteFunc(slices.Clone(r.Files()), func(file File) bool { return !waiting[file.Path] })
}

func (r *Record) learn(fact Fact) {
	r.Rank = max(r.Rank, fact.Rank)
	if fact.Began != nil {
		r.Origin, r.Ended, r.Waiting, r.Heir = *fact.Began, nil, nil, ""
	}
	if fact.Ended != nil {
		r.Ended = fact.Ended
	}
	if fact.Changes != nil {
		r.Changes = fact.Changes
	}
	r.Submodules = lists.AppendNew(r.Submodules, fact.Submodules...)
	r.learnCommits(fact.Commits, fact.Dropped)
	if fact.Waiting != nil {
		r.Waiting = fact.Waiting
	}
	if fact.Heir != "" {
		r.Heir = fact.Heir
	}
	r.Reverted, r.Rescued = r.Reverted || fact.Reverted, r.Rescued || fact.Rescued
	if fact.Undone != nil {
		r.Undone = *fact.Undone
	}
	if fact.Undone != nil && !fact.Reverted {
		r.restored = *fact.Undone
	}
}

// learnCommits gives replayed commits the subjects of those that they replace.
func (r *Record) learnCommits(commits []Commit, dropped []git.ID) {
	isDropped := func(commit Commit) bool { return slices.Contains(dropped, commit.ID) }
	for _, commit := range commits {
		if i := slices.IndexFunc(r.Commits, isDropped); i >= 0 && commit.Subject == "" && !commit.Pushed {
			commit.Subject = r.Commits[i].Subject
			r.Commits = slices.Delete(r.Commits, i, i+1)
		}
		r.learnCommit(commit)
	}
	r.Commits = slices.DeleteFunc(r.Commits, isDropped)
}

func (r *Record) learnCommit(commit Commit) {
	i := slices.IndexFunc(r.Commits, func(known Commit) bool { return known.ID == commit.ID })
	if i < 0 {
		r.Commits = append(r.Commits, commit)
		return
	}
	known := &r.Commits[i]
	known.Own, known.Pushed = known.Own || commit.Own, known.Pushed || commit.Pushed
	known.Subject, known.Branch = cmp.Or(commit.Subject, known.Subject), cmp.Or(commit.Branch, known.Branch)
}
