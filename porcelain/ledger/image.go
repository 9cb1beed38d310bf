package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid"
)

// LargestImage is the size of the largest file that is hashed or copied.
const LargestImage = 64 << 20

// AwaitedCommit stands in a claim for the commit that a submodule's waiting work is yet to get.
const AwaitedCommit git.ID = "awaited"

// Timestamps may be this coarse, so a file this new can change and keep its Stamp.
const stampResolution = 2 * time.Second

// Image identifies a file's content at one moment. The zero Image is no file.
type Image struct {
	Mode git.Mode `json:"mode,omitempty"`
	// Digest is the SHA-1 blob id of the unfiltered bytes, so it often equals an id in
	// the repository. It is empty for a file too large to hash, which goes by its Stamp.
	Digest git.ID `json:"digest,omitempty"`
	Size   int64  `json:"size,omitempty"`
	Stamp  Stamp  `json:"stamp,omitzero"`
	// Perm has a plain file's permissions, of which Mode knows only one.
	Perm fs.FileMode `json:"perm,omitempty"`
	// Settled is true if any later write must change the Stamp.
	Settled bool `json:"settled,omitempty"`
}

// Stamp includes the status-change time, which a rewrite cannot keep.
type Stamp struct {
	Modified int64  `json:"mtime"`
	Changed  int64  `json:"ctime"`
	Inode    uint64 `json:"inode"`
}

// Exists reports whether there is a file.
func (i Image) Exists() bool { return i.Mode != 0 }

// Same reports whether two images show the same mode and content.
func (i Image) Same(other Image) bool {
	if i.Digest != "" && other.Digest != "" {
		return i.Mode == other.Mode && i.Digest == other.Digest
	}
	return i.Mode == other.Mode && i.Size == other.Size && i.Stamp == other.Stamp
}

// Capture images a file or symlink, hashing it if it has at most limit bytes.
// It trusts an earlier image, known, whose Stamp still holds.
func Capture(file string, known Image, limit int64) (Image, error) {
	var stat unix.Stat_t
	if err := unix.Lstat(file, &stat); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Image{}, nil
	} else if err != nil {
		return Image{}, fmt.Errorf("%s: %w", file, err)
	}
	image := Image{
		Mode: git.Regular, Size: stat.Size, Stamp: Stamp{stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino},
		Settled: time.Since(time.Unix(stat.Ctim.Unix())) > stampResolution,
	}
	switch kind := stat.Mode & unix.S_IFMT; {
	case kind == unix.S_IFLNK:
		image.Mode = git.Symlink
	case kind != unix.S_IFREG:
		return Image{}, nil
	case stat.Mode&unix.S_IXUSR != 0:
		image.Mode = git.Executable
	}
	if image.Mode.IsFile() {
		image.Perm = fs.FileMode(stat.Mode).Perm()
	}
	if known.Settled && known.Digest != "" && known.Same(image) {
		known.Perm = image.Perm
		return known, nil
	}
	if image.Size <= limit {
		// An unreadable file goes by its Stamp, and git names the problem when it is staged.
		image.Digest, _ = hashFile(file, image)
	}
	return image, nil
}

func hashFile(file string, image Image) (git.ID, error) {
	if image.Mode == git.Symlink {
		target, err := blob.Read(file, image.Mode)
		return blob.Digest(target), err
	}
	content, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer content.Close()
	return objectid.Read[git.ID](content, image.Size, "")
}

func (s *Store) images() blob.Dir { return blob.Dir(filepath.Join(s.dir, "images")) }

// KeepFile copies the file that image shows, unless it has changed since or was too large to hash.
func (s *Store) KeepFile(file string, image Image) error {
	if image.Digest == "" || image.Mode == git.Gitlink || s.images().Has(image.Digest) {
		return nil
	}
	content, err := blob.Read(file, image.Mode)
	if err != nil {
		return nil
	}
	_, err = s.Keep(content, image.Mode)
	return err
}

// Keep stores content as a before-image. The write is atomic, since KeepFile trusts any file that is there.
func (s *Store) Keep(content []byte, mode git.Mode) (Image, error) {
	image := Image{Mode: mode, Digest: blob.Digest(content), Size: int64(len(content))}
	return image, atomicfile.Write(s.images().File(image.Digest), content)
}

// Content returns what was kept of an image, if that is intact.
func (s *Store) Content(image Image) ([]byte, bool) { return s.images().Get(image.Digest) }
