package ledger

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

// Snapshot is everything that was uncommitted in a worktree at one moment.
type Snapshot struct {
	versioned
	Epoch epoch `json:"epoch,omitzero"`

	Taken time.Time `json:"taken"`
	Head  git.Head  `json:"head"`
	// HeadLog marks the end of HEAD's reflog.
	HeadLog int64 `json:"head_log,omitempty"`
	// Rebasing is true if Head was half way through a rebase.
	Rebasing bool              `json:"rebasing,omitempty"`
	Dirty    ByPath[DirtyFile] `json:"dirty,omitempty"`
	// Ignored has files, and folders with a trailing slash and no Image.
	Ignored ByPath[Image] `json:"ignored,omitempty"`
	// Overlooked has the edits that assume-unchanged or skip-worktree hides from git. A deletion has no Image.
	Overlooked ByPath[Image] `json:"overlooked,omitempty"`
	// Hidden is set only before a command.
	Hidden ByPath[HiddenFile] `json:"hidden,omitempty"`
	// Refs are the local branches and the stash.
	Refs    ByPath[git.ID] `json:"refs,omitempty"`
	Stashes []git.Stash    `json:"stashes,omitempty"`
}

// DirtyFile is a path's three versions in a Snapshot.
type DirtyFile struct {
	Image   Image     `json:"image,omitzero"`
	Head    git.Entry `json:"head,omitzero"`
	Index   git.Entry `json:"index,omitzero"`
	Tracked bool      `json:"tracked,omitempty"`
}

// WasIgnored reports whether path, or a folder above it, was ignored.
func (s *Snapshot) WasIgnored(path string) bool { return s.IgnoredAt(path) != "" }

// IgnoredAt returns the outermost entry of Ignored that is path or has it, or "".
func (s *Snapshot) IgnoredAt(path string) string {
	for i := range len(path) {
		if path[i] != '/' {
			continue
		}
		if _, ignored := s.Ignored[path[:i+1]]; ignored {
			return path[:i+1]
		}
	}
	for _, entry := range []string{path, path + "/"} {
		if _, ignored := s.Ignored[entry]; ignored {
			return entry
		}
	}
	return ""
}

// Images returns the images of the dirty files that are tracked.
func (s *Snapshot) Images() ByPath[Image] {
	images := ByPath[Image]{}
	for path, file := range s.Dirty {
		if file.Tracked {
			images[path] = file.Image
		}
	}
	return images
}

// The last snapshot stays as a cache of digests for the next.
const lastSnapshot = "last"

func (s *Store) snapshotFile(name string) string {
	return filepath.Join(s.dir, "snapshots", name+".json")
}

func (*Snapshot) newest() int { return snapshotVersion }

// packedFiles follow a large snapshot's JSON, after a NUL.
type packedFiles struct {
	Dirty   ByPath[DirtyFile]
	Ignored ByPath[Image]
}

// SaveSnapshot stores a snapshot under a name.
func (s *Store) SaveSnapshot(name string, snapshot *Snapshot) error {
	snapshot.Version, snapshot.Epoch = snapshotVersion, currentEpoch()
	header, files := *snapshot, []byte(nil)
	if len(snapshot.Dirty)+len(snapshot.Ignored) > mostInline {
		packed, err := pack(packedFiles{snapshot.Dirty, snapshot.Ignored})
		if err != nil {
			return err
		}
		header.Dirty, header.Ignored, files = nil, nil, append([]byte{0}, packed...)
	}
	data, err := json.Marshal(header)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.snapshotFile(name), append(data, files...))
}

// Snapshot loads a snapshot.
func (s *Store) Snapshot(name string) (*Snapshot, error) {
	file, snapshot := s.snapshotFile(name), &Snapshot{}
	data, err := os.ReadFile(file)
	if err != nil {
		return snapshot, err
	}
	header, packed, isPacked := bytes.Cut(data, []byte{0})
	if err := decode(file, header, snapshot); err != nil {
		return snapshot, err
	}
	if snapshot.Epoch.follow(snapshot, file); !isPacked {
		return snapshot, nil
	}
	var files packedFiles
	err = unpack(file, packed, &files)
	snapshot.Dirty, snapshot.Ignored = files.Dirty, files.Ignored
	return snapshot, err
}

// RetireSnapshot makes a snapshot that has served the one that LastSnapshot returns.
func (s *Store) RetireSnapshot(name string) {
	if !s.dryRun {
		_ = os.Remove(s.snapshotFile(lastSnapshot)) // Renaming over a file makes ext4 write the new one out.
		_ = os.Rename(s.snapshotFile(name), s.snapshotFile(lastSnapshot))
	}
}

// LastSnapshot returns the most recently retired snapshot, or an empty one.
func (s *Store) LastSnapshot() *Snapshot {
	if snapshot, err := s.Snapshot(lastSnapshot); err == nil {
		return snapshot
	}
	return &Snapshot{}
}

// Sweep deletes the before-images, snapshots and shards that l has no use for. It must be called inside Update.
func (s *Store) Sweep(l *Ledger) {
	needed, known := s.needed(l)
	if !known {
		return
	}
	for _, folder := range []string{"images", "snapshots", "shards"} {
		entries, _ := os.ReadDir(filepath.Join(s.dir, folder))
		for _, entry := range entries {
			if file := filepath.Join(s.dir, folder, entry.Name()); !needed[file] {
				_ = os.Remove(file)
			}
		}
	}
}

// Supersede deletes the before-images that a call has kept of files with an earlier one, so
// that a turn keeps one copy of a file however often it writes. It must be called inside Update.
func (s *Store) Supersede(l *Ledger, kept ByPath[Image]) {
	needed := sync.OnceValues(func() (map[string]bool, bool) { return s.needed(l) })
	for path, image := range kept {
		if claim := l.Claims[path]; claim == nil || image.Digest == "" || claim.Before != nil && claim.Before.Digest == image.Digest {
			continue
		}
		if files, known := needed(); known && !files[s.images().File(image.Digest)] {
			_ = os.Remove(s.images().File(image.Digest))
		}
	}
}

// needed lists the before-images and snapshots that l has a use for, if that can be known now.
func (s *Store) needed(l *Ledger) (files map[string]bool, known bool) {
	if s.dryRun || l.Intent != nil || !l.active.complete() {
		return nil, false
	}
	needed := map[string]bool{s.snapshotFile(lastSnapshot): true}
	for _, name := range slices.Concat(l.active.Shards, l.oversized.Shards) {
		needed[s.shardFile(name)] = true
	}
	for _, claim := range l.Claims {
		if l.HasOpenOwner(claim) || claim.Conflict == InConflict {
			needed[s.images().File(claim.After.Digest)] = true
		}
		if claim.Before != nil {
			needed[s.images().File(claim.Before.Digest)] = true
		}
	}
	for _, call := range l.Calls {
		for _, image := range call.Before {
			needed[s.images().File(image.Digest)] = true
		}
		if call.Snapshot == "" {
			continue
		}
		snapshot, err := s.Snapshot(call.Snapshot)
		if err != nil {
			return nil, false // It is being taken, and its images are not listed anywhere yet.
		}
		needed[s.snapshotFile(call.Snapshot)] = true
		for _, file := range snapshot.Dirty {
			needed[s.images().File(file.Image.Digest)] = true
		}
	}
	return needed, true
}
