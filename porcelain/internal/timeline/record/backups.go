package record

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/hidden"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Untracked files may be a data set or a build, so only this many are copied.
const (
	maxUntrackedFiles = 2000
	maxUntrackedBytes = 64 << 20
)

// allowance is what is left of the limits on untracked files.
type allowance struct {
	files int
	bytes int64
}

func newAllowance() *allowance { return &allowance{maxUntrackedFiles, maxUntrackedBytes} }

func (a *allowance) take(size int64) bool {
	if a.files == 0 || size > a.bytes {
		return false
	}
	a.files, a.bytes = a.files-1, a.bytes-size
	return true
}

func (a *allowance) limit(version timeline.Version, size int64) timeline.Version {
	if version.Exists() && version.NoCopy == "" && !a.take(size) {
		version.NoCopy = timeline.TooMany
	}
	return version
}

// backupName goes by the stamp of a file that was too large for a snapshot to hash.
func backupName(image ledger.Image) git.ID {
	return cmp.Or(image.Digest, git.ID(fmt.Sprintf("stamp-%d-%d-%d", image.Stamp.Inode, image.Stamp.Changed, image.Size)))
}

// BeforeCommand copies what a command could destroy for good, and that neither git nor the ledger will keep:
// untracked files, links and staged contents. The copies last from call to call, so each is made once.
// Hidden and secret files go to the turn's vault instead, and the snapshot gets their list.
func (r *Recorder) BeforeCommand(ctx context.Context, turn ledger.Turn, reach ledger.Reach, snapshot *ledger.Snapshot) {
	if r.off() {
		return
	}
	var err error
	snapshot.Hidden, err = hidden.Find(ctx, r.Tree, turn, reach, snapshot)
	if err != nil {
		r.Reporter.Log("cannot list all the files that git does not show: " + phrase.ErrorText(err))
	}
	unused := r.Store.Backups.Names()
	present := maps.Clone(unused)
	secrets := r.Store.Secrets(r.Tree, func() []*ledger.Snapshot { return []*ledger.Snapshot{snapshot} })
	for _, path := range r.atRisk(snapshot) {
		image := snapshot.Dirty[path].Image
		name := backupName(image)
		switch {
		case present[name] || ctx.Err() != nil || timeline.IsAgentState(r.Tree, path):
		case filters.SecretName(path) || r.standBy(path, image, secrets):
			image.Digest = ""
			snapshot.Hidden[path] = ledger.HiddenFile{Kind: ledger.SecretFile, Image: image}
		default:
			present[name] = true
		}
		delete(unused, name)
	}
	r.copyHidden(ctx, turn, snapshot.Hidden)
	var staged []git.ID
	for path, file := range snapshot.Dirty {
		if id := file.Index.ID; isStaged(file) && file.Index.Exists() && file.Index.Mode != git.Gitlink && id != file.Image.Digest {
			if !present[id] && !timeline.IsSecret(r.Tree, path) {
				staged = append(staged, id)
			}
			delete(unused, id)
		}
	}
	r.Failed(r.standByStaged(ctx, staged, secrets))
	r.sweep(ctx, unused)
}

func isStaged(file ledger.DirtyFile) bool { return file.Index != file.Head }

// atRisk lists the files to copy.
func (r *Recorder) atRisk(snapshot *ledger.Snapshot) []string {
	var paths, untracked []string
	for path, file := range snapshot.Dirty {
		switch {
		case !isCopyable(file.Image):
		case !file.Tracked:
			untracked = append(untracked, path)
		case !r.ledgerKeeps(path, file.Image):
			paths = append(paths, path)
		}
	}
	return append(paths, newestThatFit(untracked, func(path string) ledger.Image { return snapshot.Dirty[path].Image }, nil)...)
}

// newestThatFit picks the files to copy within the limits. Those in first come before all others.
func newestThatFit(paths []string, imageOf func(string) ledger.Image, first map[string]int) (fitting []string) {
	type candidate struct {
		path           string
		rank           int
		modified, size int64
	}
	files, room := make([]candidate, len(paths)), newAllowance()
	for i, path := range paths {
		image := imageOf(path)
		files[i] = candidate{path, first[path], image.Stamp.Modified, image.Size}
	}
	slices.SortFunc(files, func(a, b candidate) int {
		return cmp.Or(b.rank-a.rank, cmp.Compare(b.modified, a.modified), cmp.Compare(a.path, b.path))
	})
	for _, file := range files {
		if room.take(file.size) {
			fitting = append(fitting, file.path)
		}
	}
	return fitting
}

// standBy copies a file, unless it finds that to be a copy of a secret one.
func (r *Recorder) standBy(path string, image ledger.Image, secrets *timeline.Secrets) (isSecret bool) {
	content, err := blob.Read(r.Tree.File(path), image.Mode)
	name, seen := backupName(image), image.Digest
	image.Digest = blob.Digest(content)
	if err != nil || seen != "" && seen != image.Digest {
		return false // Someone is writing it.
	}
	if secrets != nil && secrets.IsCopy(image) {
		return true
	}
	r.Failed(r.Store.Backups.Put(name, content))
	return false
}

// standByStaged copies blobs that only the index has, since git gc prunes them once it has let go.
func (r *Recorder) standByStaged(ctx context.Context, ids []git.ID, secrets *timeline.Secrets) error {
	return r.Tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
		for _, id := range ids {
			stored, size, err := blobs.Next()
			if err != nil {
				return nil // What git add -N announces has no blob, and a damaged one is git's to report.
			}
			// An empty file stands for one that is not to be copied, so that it is not read on every call.
			var content []byte
			if size <= timeline.LargestCopy {
				if content, err = io.ReadAll(stored); err != nil {
					return err
				}
			}
			if secrets.IsCopy(ledger.Image{Mode: git.Regular, Digest: blob.Digest(content), Size: int64(len(content))}) {
				content = nil
			}
			if err := r.Store.Backups.Put(id, content); err != nil {
				return err
			}
		}
		return nil
	})
}

// sweep deletes the copies that no other call in progress needs either.
func (r *Recorder) sweep(ctx context.Context, unused map[git.ID]bool) {
	if len(unused) == 0 {
		return
	}
	l, err := r.Tree.Store.ReadView(ctx, ledger.View{})
	if err != nil {
		return
	}
	unsaved := 0
	for _, call := range l.Calls {
		for _, image := range call.Before {
			delete(unused, image.Digest)
		}
		if call.Snapshot == "" {
			continue
		}
		snapshot, err := r.Tree.LoadSnapshot(call.Snapshot)
		if err != nil {
			unsaved++
			continue
		}
		for _, file := range snapshot.Dirty {
			delete(unused, backupName(file.Image))
			delete(unused, file.Index.ID)
		}
	}
	// The caller's own snapshot is not saved yet. What a second one will need is not known.
	if unsaved <= 1 {
		for name := range unused {
			r.Store.Backups.Remove(name)
		}
	}
}
