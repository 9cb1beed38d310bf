// Package objectid computes the ids of git's blobs without starting git.
package objectid

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// Read returns the id of the next size bytes. It uses the hash that made the id like, or else SHA-1.
func Read[ID ~string](content io.Reader, size int64, like ID) (ID, error) {
	hash := sha1.New()
	if len(like) == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", size)
	if _, err := io.CopyN(hash, content, size); err != nil {
		return "", err
	}
	return ID(hex.EncodeToString(hash.Sum(nil))), nil
}

// Of is Read for a content in memory.
func Of[ID ~string](content []byte, like ID) ID {
	id, _ := Read(bytes.NewReader(content), int64(len(content)), like)
	return id
}
