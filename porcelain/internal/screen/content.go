package screen

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

const (
	lfsSignature      = "version https://git-lfs.github.com/spec/"
	largestLFSPointer = 1024
)

// contentReader reads what the next blob would publish: itself, or the file that it points to in LFS.
// It takes the blob on its first Read, because the one before it is still being read until then.
type contentReader struct {
	tree   *worktree.Worktree
	config git.Config
	blobs  *git.Blobs
	path   string
	// required makes a missing LFS file an error, rather than empty.
	required bool
	// count, if not nil, is told how much each Read gives.
	count func(bytes int)

	content io.Reader
	// file is the LFS file, if one is open.
	file     *os.File
	blobSize int64
}

func (r *contentReader) Read(buffer []byte) (n int, err error) {
	if r.content == nil {
		r.content, err = r.open()
		if err != nil {
			return 0, err
		}
	}
	if n, err = r.content.Read(buffer); r.count != nil {
		r.count(n)
	}
	return n, err
}

func (r *contentReader) open() (io.Reader, error) {
	content, size, err := r.blobs.Next()
	r.blobSize = size
	if err != nil || size > largestLFSPointer {
		return content, err
	}
	small, err := io.ReadAll(content)
	sum, isPointer := lfsPointer(small)
	if err != nil || !isPointer {
		return bytes.NewReader(small), err
	}
	// The pointer is published too, whatever else it holds.
	pointer := io.MultiReader(strings.NewReader("\n"), bytes.NewReader(small))
	r.file, err = os.Open(r.tree.Repo.LFSObject(r.config, sum))
	if err != nil && hasSHA256(r.tree.File(r.path), sum) {
		r.file, err = os.Open(r.tree.File(r.path))
	}
	switch {
	case err == nil:
		return io.MultiReader(r.file, pointer), nil
	case r.required && r.config.Get("filter.lfs.clean")+r.config.Get("filter.lfs.process") != "":
		return nil, fmt.Errorf("its LFS content is not here; run: git lfs fetch --all")
	}
	return bytes.NewReader(small), nil
}

func lfsPointer(blob []byte) (sum string, ok bool) {
	_, rest, _ := strings.Cut(string(blob), "\noid sha256:")
	sum, _, _ = strings.Cut(rest, "\n")
	raw, err := hex.DecodeString(sum)
	return sum, bytes.HasPrefix(blob, []byte(lfsSignature)) && err == nil && len(raw) == sha256.Size
}

func hasSHA256(name, sum string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return err == nil && hex.EncodeToString(hash.Sum(nil)) == sum
}
