package hold

import "github.com/hermes-git/hermes-git/porcelain/internal/phrase"

// These are all the causes for which a file is Mixed. They are plain strings, since the ledger stores their words.
const (
	// The file had a person's changes, and the turn's lines cannot be parted from them.

	UnknownBefore     = "its content from before the edit is unknown"
	WasIgnored        = "it was ignored before the turn"
	WasOverlooked     = "it had changes that git was set to overlook"
	WasUntracked      = "it was untracked before the turn"
	WasDeleted        = "it had been deleted before the turn"
	DeletedWhileDirty = "it had uncommitted changes when the turn deleted it"
	WasDirty          = "it had uncommitted changes before the turn"
	DirtyBinary       = "it is binary, and had uncommitted changes before the turn"
	Overlapping       = "the turn's lines cannot be told from those that were uncommitted before it"
	WithoutMarkers    = "it was changed while its conflict markers were put away, so it may lack the other side"
	StagedCopyClashes = "its staged copy cannot take the turn's change"

	// The turn brought in content that is a person's.

	FromStash          = "it was restored from a stash"
	FromStagedCopy     = "it has changes from a copy that a person had staged"
	TooManySources     = "git wrote it, and there are too many stashes and unpushed commits to check where it came from"
	Uncommitted        = "the turn took back a commit whose lines cannot be told from a person's"
	FromUnpushedCommit = "it has changes from a commit that a person has not pushed"

	// Someone else wrote to it as well.

	DuringBackgroundCommand = "it changed while a background command was running, and no tool call accounts for that"
	ChangedAfterTurn        = "it may have changed since the command ended"
	ChangedDuringCheck      = "it changed while the check ran, and may be the check's output"
	ChangedDuringTurn       = "someone else changed it during the turn, and their lines cannot be told from the turn's"
	DuringUnansweredCall    = "it changed during a call that never returned"
	SavedByEditor           = "it has lines that an editor saved while the command ran"
	ChangedByPerson         = "someone has changed it since the turn"
	StagedWholeByHook       = "a git hook stages the whole file, with lines that are not the turn's"
)

// CopyOf is the cause for a new file with the content of an uncommitted one.
func CopyOf(source string) string {
	return "it has the content of " + phrase.Quote(source) + ", which was uncommitted"
}

// InPlaceOf is the cause for a file that needs the name, or the folder, of one that must stay.
func InPlaceOf(path string) string {
	return "it takes the place of " + phrase.Quote(path) + ", whose deletion is not being committed"
}
