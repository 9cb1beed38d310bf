package git

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// ErrConflict means that two changes touch the same or adjacent lines, or what is not text.
var ErrConflict = errors.New("the changes overlap")

// MergeModes applies a change of mode, if there is one. It reports false unless all three are plain files.
func MergeModes(onto, from, to Mode) (Mode, bool) {
	plain := onto.IsFile() && from.IsFile() && to.IsFile()
	if from != to {
		return to, plain
	}
	return onto, plain
}

// MergeEntries applies the change between two entries to a third, and keeps what else that has.
func (r *Repo) MergeEntries(ctx context.Context, onto, from, to Entry) (Entry, error) {
	switch {
	case onto == from:
		return to, nil
	case onto == to || from == to:
		return onto, nil
	}
	mode, plain := MergeModes(onto.Mode, from.Mode, to.Mode)
	if !plain {
		return Entry{}, ErrConflict
	}
	id, err := r.MergeBlobs(ctx, onto.ID, from.ID, to.ID)
	return Entry{mode, id}, err
}

// MergeBlobs applies the difference between the blobs from and to onto a third.
func (r *Repo) MergeBlobs(ctx context.Context, onto, from, to ID) (ID, error) {
	switch {
	case from == to || onto == to:
		return onto, nil
	case onto == from:
		return to, nil
	}
	var merged []byte
	err := r.ReadBlobs(ctx, []ID{onto, from, to}, func(blobs *Blobs) (err error) {
		merged, err = r.mergeFiles(ctx, func(int) (io.Reader, error) {
			content, _, err := blobs.Next()
			return content, err
		})
		return err
	})
	if err != nil {
		return "", err
	}
	return r.StoreBlob(ctx, merged)
}

// MergeContents is MergeBlobs for texts. It stores no object.
func (r *Repo) MergeContents(ctx context.Context, onto, from, to []byte) ([]byte, error) {
	return r.mergeFiles(ctx, func(n int) (io.Reader, error) { return bytes.NewReader([][]byte{onto, from, to}[n]), nil })
}

// MergeAround is MergeContents, except that it keeps the lines of onto wherever the changes overlap.
func (r *Repo) MergeAround(ctx context.Context, onto, from, to []byte) ([]byte, error) {
	return r.mergeFiles(ctx, func(n int) (io.Reader, error) { return bytes.NewReader([][]byte{onto, from, to}[n]), nil }, "--ours")
}

// mergeFiles asks for its three sides in order.
func (r *Repo) mergeFiles(ctx context.Context, side func(n int) (io.Reader, error), flags ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "hermes-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := append([]string{"merge-file", "--stdout"}, flags...)
	for n, name := range []string{"onto", "from", "to"} {
		content, err := side(n)
		if err != nil {
			return nil, err
		}
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(file, content)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		args = append(args, file.Name())
	}
	merged, err := r.output(ctx, args...)
	// The status is the number of conflicts, up to 127, or 255 for binary files.
	if status := exitStatus(err); status > 0 && status != 128 {
		return nil, ErrConflict
	}
	return merged, err
}
