package record

import (
	"path"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/hidden"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// departures are the files that git showed before a command, and that it has deleted or replaced.
type departures struct {
	inodes  map[uint64]bool
	digests map[git.ID]bool
	// committed has those that were clean, by their base names.
	committed map[string][]git.ID
	// hidingPlace is true if an ignored file or folder, or a nested repository, has gone too.
	hidingPlace bool
}

// cameFromHiding reports whether a file that looks new is older than the turn, and is not known to
// have had another name. It was moved here or came into view, so it may be the only copy there is.
func (c *commandCopier) cameFromHiding(name string, now ledger.Image) bool {
	if c.began.IsZero() || !hidden.Born(c.Tree.File(name)).Before(c.began) {
		return false
	}
	if c.departed == nil {
		c.departed = c.findDepartures()
	}
	gone := c.departed
	isFile := func(id git.ID) bool { return c.Tree.IsBlob(name, now, id) }
	if gone.inodes[now.Stamp.Inode] || gone.digests[now.Digest] || slices.ContainsFunc(gone.committed[path.Base(name)], isFile) {
		return false
	}
	// A tracked file that was moved and then changed cannot be recognised.
	return gone.hidingPlace || len(gone.committed) == 0
}

func (c *commandCopier) findDepartures() *departures {
	gone := &departures{inodes: map[uint64]bool{}, digests: map[git.ID]bool{}, committed: map[string][]git.ID{}}
	addCommitted := func(name string, entry git.Entry) {
		if entry.Exists() {
			gone.digests[entry.ID], gone.committed[path.Base(name)] = true, append(gone.committed[path.Base(name)], entry.ID)
			gone.hidingPlace = gone.hidingPlace || entry.Mode == git.Gitlink
		}
	}
	for name, was := range c.Before.Dirty {
		if now := c.After.Dirty[name].Image; was.Image.Mode == git.Gitlink {
			gone.hidingPlace = gone.hidingPlace || now.Mode != git.Gitlink
		} else if was.Image.Exists() && now.Stamp.Inode != was.Image.Stamp.Inode {
			gone.inodes[was.Image.Stamp.Inode] = true
		}
	}
	for name, is := range c.After.Dirty {
		if _, wasDirty := c.Before.Dirty[name]; !wasDirty && !is.Image.Exists() {
			addCommitted(name, is.Head)
		}
	}
	for name, change := range c.moved {
		if !change.New.Exists() {
			addCommitted(name, change.Old)
		}
	}
	for name := range c.Before.Ignored {
		_, still := c.After.Ignored[name]
		gone.hidingPlace = gone.hidingPlace || !still
	}
	return gone
}

// turnsStart is when a command's turn began, by the file system's clock, which the process's may be ahead of.
func (r *Recorder) turnsStart(command Command) time.Time {
	saved := r.Tree.Store.SnapshotSaved(command.Call.Snapshot)
	if started := command.Turn.Started; !started.IsZero() && started.Before(saved) {
		return started
	}
	return saved
}
