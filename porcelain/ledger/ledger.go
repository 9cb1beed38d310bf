// Package ledger keeps hermes-git's state on disk: for each worktree a Ledger of
// turns, claims and commits, and for each user the sessions and the log.
package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Ledger is what hermes-git knows about one worktree.
type Ledger struct {
	versioned
	Epoch epoch `json:"epoch,omitzero"`

	Turns  map[TurnID]*Turn `json:"turns,omitempty"`
	Calls  []*Call          `json:"calls,omitempty"`
	Claims ByPath[*Claim]   `json:"claims,omitempty"`
	// Withheld are the files held for their names, which are never retried.
	Withheld ByPath[*Hold] `json:"withheld,omitempty"`
	// Commits are those that turns made, oldest first.
	Commits     []*Commit    `json:"commits,omitempty"`
	PushProblem *PushProblem `json:"push_problem,omitempty"`
	// FetchProblem is why the last fetch failed, if it did.
	FetchProblem string `json:"fetch_problem,omitempty"`
	// Removed maps a remote-tracking ref to the tips it had before fetches found it rewound.
	Removed ByPath[[]git.ID] `json:"removed,omitempty"`
	// Deleted holds the remote-tracking refs whose branch a fetch found gone.
	Deleted ByPath[bool] `json:"deleted,omitempty"`
	// HalfPull outlasts a crash or a failure until its files are put back.
	HalfPull *HalfPull `json:"half_pull,omitempty"`
	// Rewritten maps a branch to the oldest pushed commit that an agent has amended, squashed or rebased away.
	Rewritten ByPath[git.ID] `json:"rewritten,omitempty"`
	// Retired are the latest commits and stashes that turns made, and that no branch has any more.
	Retired []git.ID `json:"retired,omitempty"`
	Intent  *Intent  `json:"intent,omitempty"`
	Flow    Flow     `json:"flow,omitzero"`
	// SetAside is where an earlier, damaged ledger went.
	SetAside Path `json:"set_aside,omitempty"`

	// active and oversized are the shards that Claims and Withheld were read from.
	active, oversized tier
	// missed are the files of MarkMissed that it has taken in.
	missed []string
}

// TurnID names a turn among all sessions.
type TurnID string

// TurnState says whether a turn's work may be published.
type TurnState string

// Only a Finished turn's work is published.
const (
	Open       TurnState = "open"
	Finished   TurnState = "finished"
	Unfinished TurnState = "unfinished"
)

// Turn is a turn that has work or calls in the worktree.
type Turn struct {
	ID      TurnID     `json:"id"`
	Session SessionKey `json:"session"`
	// Listener is the session that gets this turn's notes: its own, or its parent.
	Listener SessionKey `json:"listener"`
	// Name is the session as the commit's trailer shows it.
	Name    string    `json:"name"`
	State   TurnState `json:"state"`
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`
	// Message replaces the default commit message.
	Message  string   `json:"message,omitempty"`
	Subjects Subjects `json:"subjects,omitzero"`
	// Unlimited lifts the limits on the size of a turn.
	Unlimited bool `json:"unlimited,omitempty"`
	// Solo marks a turn by hand with no session before or after it.
	Solo bool `json:"solo,omitempty"`
	// PartOf is the open turn whose work so far this one publishes.
	PartOf TurnID `json:"part_of,omitempty"`
	// Joined are the recorded turns whose work this one has taken over. A person wants the Kept ones, whatever they have destroyed.
	Joined []TurnID `json:"joined,omitempty"`
	Kept   []TurnID `json:"kept,omitempty"`
}

// Recorded is the turn under which the timeline has this one's work.
func (t *Turn) Recorded() TurnID { return cmp.Or(t.PartOf, t.ID) }

// Records are all the turns under which the timeline has work of this one's.
func (t *Turn) Records() []TurnID { return append(slices.Clone(t.Joined), t.Recorded()) }

// CallKind says how a call's changes are found.
type CallKind string

// The kinds of call.
const (
	FileCall  CallKind = "file"  // names its files
	ShellCall CallKind = "shell" // is compared with a snapshot
	WatchCall CallKind = "watch" // a ShellCall that lasts a whole turn, and that nobody waits for
	// BaselineCall only has the before-images of a turn whose events come after the fact.
	BaselineCall CallKind = "baseline"
)

// Call is a tool call whose after-event has not come yet.
type Call struct {
	ID      string    `json:"id"`
	Turn    TurnID    `json:"turn"`
	Kind    CallKind  `json:"kind"`
	Started time.Time `json:"started"`
	// Head and Before are set for a FileCall, Snapshot for the others.
	Head     git.Head      `json:"head,omitzero"`
	Before   ByPath[Image] `json:"before,omitempty"`
	Snapshot string        `json:"snapshot,omitempty"`
	// Explained is how others have left files since the call began.
	Explained ByPath[Image] `json:"explained,omitempty"`
	// Touched are the files that had changed since the call began when another call claimed them.
	Touched ByPath[bool] `json:"touched,omitempty"`
	// Doubted are the files that are held until the call returns, since it may have changed them between two other edits.
	Doubted ByPath[bool] `json:"doubted,omitempty"`
	// Finishing is when a WatchCall's turn was told to finish, so that a crash cannot leave it open.
	Finishing time.Time `json:"finishing,omitzero"`
	// Returned is when a ShellCall's after-event came. The call stays until its changes have been read.
	Returned time.Time `json:"returned,omitzero"`
	// Presumed is true once a claim has its turn as a presumed owner.
	Presumed bool `json:"presumed,omitempty"`
	// Reach is what a command can do here, and Mentions are the files and folders that its line names for any purpose.
	Reach    Reach  `json:"reach,omitzero"`
	Mentions []Path `json:"mentions,omitempty"`
	// Over is true once the call's turn was cut short. Its after-event may still be on the way.
	Over bool `json:"over,omitempty"`
}

// Claim is the hold of one or more turns on a file.
type Claim struct {
	Owners []Owner `json:"owners"`
	// Head is what was checked out at the first edit.
	Head git.Head `json:"head"`
	// Before is the file before the first edit; nil means as in Head's commit.
	Before *Image `json:"before,omitempty"`
	// After is the file as its owners last left it.
	After Image `json:"after"`
	// Created is the digest of a new file's first content, until that has been checked for being a copy.
	Created git.ID `json:"created,omitempty"`
	// CopyOf is the uncommitted file, not of the owners' making, whose content this one was given.
	CopyOf Path `json:"copy_of,omitempty"`
	// Trail is set once a command has written the file, and so may have taken its content from git.
	Trail *Trail `json:"trail,omitempty"`
	// Staged is an index entry of the owners' own making.
	Staged *git.Entry `json:"staged,omitempty"`
	// Whole asks for the file as it is, with whoever's lines.
	Whole bool `json:"whole,omitempty"`
	// Named is true if commit-turn was given the file's path, which vouches for its conflict markers.
	Named bool `json:"named,omitempty"`
	// ByCommand is true if only an agent's commands have changed the file, and no tool has named it. In a conflict, the last change decides.
	ByCommand bool `json:"by_command,omitempty"`
	// Unnamed is true if no call has named the file as what it writes.
	Unnamed bool `json:"unnamed,omitempty"`
	// Allows are the lines that a person has asked to add to the allowlist. They are all that is committed of it.
	Allows []string `json:"allows,omitempty"`
	// Mixed says why the owners' lines cannot be told from a person's.
	Mixed string `json:"mixed,omitempty"`
	// Conflict is set on the work that resolve holds together.
	Conflict ConflictPart `json:"conflict,omitempty"`
	// Refused is what the remote said against this content.
	Refused string `json:"refused,omitempty"`
	// Partner is the other name of a held rename.
	Partner Path  `json:"partner,omitempty"`
	Hold    *Hold `json:"hold,omitempty"`
}

// Trail is what the commands that wrote a file have done to git's stashes and branches.
type Trail struct {
	// ByGit is true if one of them ran git.
	ByGit bool `json:"by_git,omitempty"`
	// Fleeting are the stashes and deleted branches that they may have taken from, and that no ref may lead to by the turn's end.
	Fleeting []git.ID `json:"fleeting,omitempty"`
	// Stashed are the stashes that they made, which hold nothing of this file that the claim has not seen.
	Stashed []git.ID `json:"stashed,omitempty"`
}

// Owner is a turn's part in a Claim.
type Owner struct {
	Turn TurnID `json:"turn"`
	// Left is the digest of the file after the turn's last edit.
	Left git.ID `json:"left,omitempty"`
	// Presumed names a call of the turn that was running when the file changed, if that is its only tie to the file.
	Presumed string `json:"presumed,omitempty"`
}

// OwnedBy reports whether turn is among the claim's owners.
func (c *Claim) OwnedBy(turn TurnID) bool {
	return slices.ContainsFunc(c.Owners, func(o Owner) bool { return o.Turn == turn })
}

// Join makes turn an owner of the file as it now is.
func (c *Claim) Join(turn TurnID) {
	c.Release(turn)
	c.Owners = append(c.Owners, Owner{Turn: turn, Left: c.After.Digest})
}

// Release takes turns off the claim.
func (c *Claim) Release(turns ...TurnID) {
	c.Owners = slices.DeleteFunc(c.Owners, func(o Owner) bool { return slices.Contains(turns, o.Turn) })
}

// Hold is why a file was left uncommitted.
type Hold struct {
	Reason string `json:"reason"`
	// Cause is empty in a record that an earlier release wrote.
	Cause  string `json:"cause,omitempty"`
	Detail string `json:"detail"`
	// Turn is the one that the remedy names, if any.
	Turn TurnID `json:"turn,omitempty"`
	// Apart is true if the rest of the file's turn does not wait for it.
	Apart bool `json:"apart,omitempty"`
	// At is the HEAD for which the reason was found. It is zero once the file has changed again.
	At   git.Head     `json:"at,omitzero"`
	Told []SessionKey `json:"told,omitempty"`
	// Tried is when the reason was last found.
	Tried time.Time `json:"tried,omitzero"`
	// Copy is the digest of a file that is held for being a copy of a secret one.
	Copy git.ID `json:"copy,omitempty"`
}

// Commit is a commit that turns have put on a branch. It has a record for each such branch.
type Commit struct {
	ID     git.ID   `json:"id"`
	Parent git.ID   `json:"parent,omitempty"`
	Branch string   `json:"branch"`
	Turns  []TurnID `json:"turns,omitempty"`
	// Own commits were made and checked by hermes-git. The others are an agent's.
	Own bool `json:"own,omitempty"`
	// PlainMerge is true for a merge of the remote's commits in which nothing clashed, and so nobody had a hand.
	PlainMerge bool `json:"plain_merge,omitempty"`
	// Blocked says why the commit must not be pushed.
	Blocked string `json:"blocked,omitempty"`
	// Local commits are unpushed by choice.
	Local  bool `json:"local,omitempty"`
	Pushed bool `json:"pushed,omitempty"`
	// To is the ref that tracks where it was pushed.
	To string `json:"to,omitempty"`
	// OnlyMirrored is true if another push URL took it, but not the one that is fetched from.
	OnlyMirrored bool `json:"only_mirrored,omitempty"`
}

// PushProblem is why commits last stayed unpushed. Class is empty if no push was tried.
type PushProblem struct {
	Class string `json:"class,omitempty"`
	Text  string `json:"text"`
	// Branch has the commits. Verb ends the remedy, if that needs the branch checked out.
	Branch string `json:"branch,omitempty"`
	Verb   string `json:"verb,omitempty"`
	// Confirmed is the commit that a person's safe-push failed to publish, while that still waits.
	Confirmed git.ID `json:"confirmed,omitempty"`
}

// Commit finds a commit's record for a branch, else for any branch, or returns nil.
func (l *Ledger) Commit(id git.ID, branch string) *Commit {
	var found *Commit
	for _, commit := range l.Commits {
		if commit.ID == id && (found == nil || commit.Branch == branch) {
			found = commit
		}
	}
	return found
}

// Record adds a commit, in place of any earlier record of it for its branch.
func (l *Ledger) Record(commit Commit) {
	l.Commits = slices.DeleteFunc(l.Commits, func(c *Commit) bool { return c.Branch == commit.Branch && c.ID == commit.ID })
	l.Commits = append(l.Commits, &commit)
}

// Forget removes commits from a branch's records.
func (l *Ledger) Forget(branch string, ids ...git.ID) {
	l.Commits = slices.DeleteFunc(l.Commits, func(c *Commit) bool {
		forgotten := c.Branch == branch && slices.Contains(ids, c.ID)
		if forgotten && c.Blocked == "" {
			l.Retired = append(l.Retired, c.ID)
		}
		return forgotten
	})
}

// Unpushed lists the recorded commits that have not reached the remote.
func (l *Ledger) Unpushed() []*Commit {
	return slices.DeleteFunc(slices.Clone(l.Commits), func(c *Commit) bool { return c.Pushed })
}

// AllFinished reports whether every one of the turns has finished.
func (l *Ledger) AllFinished(turns []TurnID) bool {
	return !slices.ContainsFunc(turns, func(id TurnID) bool { return l.Turns[id].State != Finished })
}

// HasOpenOwner reports whether a turn that is under way has work in a claim.
func (l *Ledger) HasOpenOwner(claim *Claim) bool { return len(l.OwnersIn(claim, Open)) > 0 }

// HasUnfinishedOwner reports whether a turn that was cut short has work in a claim.
func (l *Ledger) HasUnfinishedOwner(claim *Claim) bool { return len(l.OwnersIn(claim, Unfinished)) > 0 }

// OwnersIn returns those of a claim's owners that are in one of the states.
func (l *Ledger) OwnersIn(claim *Claim, states ...TurnState) []*Turn {
	var turns []*Turn
	for _, owner := range claim.Owners {
		if turn := l.Turns[owner.Turn]; slices.Contains(states, turn.State) {
			turns = append(turns, turn)
		}
	}
	return turns
}
