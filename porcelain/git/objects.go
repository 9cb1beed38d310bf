package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const sha1EmptyTree ID = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

func (r *Repo) emptyTree(ctx context.Context) (ID, error) {
	if head, err := r.Head(ctx); err == nil && len(head.Commit) == len(sha1EmptyTree) {
		return sha1EmptyTree, nil
	}
	id, err := r.line(ctx, "hash-object", "-t", "tree", "--stdin")
	return ID(id), err
}

func (r *Repo) orEmptyTree(ctx context.Context, id ID) (ID, error) {
	if id != "" {
		return id, nil
	}
	return r.emptyTree(ctx)
}

// StoreBlob stores content as it is.
func (r *Repo) StoreBlob(ctx context.Context, content []byte) (ID, error) {
	return r.id(ctx, command{args: []string{"hash-object", "-w", "--stdin", "--no-filters"}, stdin: content})
}

// StoreFile stores content as `git add` would if it were the file at path.
func (r *Repo) StoreFile(ctx context.Context, path string, content []byte) (ID, error) {
	return r.id(ctx, command{args: []string{"hash-object", "-w", "--stdin", "--path=" + path}, stdin: content})
}

// Blobs reads a fixed series of blobs from one git process.
type Blobs struct {
	stream *bufio.Reader
	unread *io.LimitedReader
}

// ReadBlobs calls read with the blobs, which it takes in order with Next.
func (r *Repo) ReadBlobs(ctx context.Context, ids []ID, read func(*Blobs) error) error {
	request := joinLines("", ids)
	if len(request) == 0 {
		return read(&Blobs{stream: bufio.NewReader(strings.NewReader(""))})
	}
	reader, writer := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, err := r.run(ctx, command{
			args: []string{"cat-file", "--batch", "--buffer"}, stdin: request, stream: writer,
			config: []string{"core.packedGitWindowSize=16m", "core.packedGitLimit=64m", "core.bigFileThreshold=16m"},
		})
		writer.CloseWithError(err)
	}()
	defer func() { reader.Close(); <-done }()
	return read(&Blobs{stream: bufio.NewReaderSize(reader, 64<<10)})
}

// ErrNoBlob means that the repository lacks a blob that was asked for.
var ErrNoBlob = errors.New("cannot read blob")

// Next returns the next blob's content, which is good until the call after.
func (b *Blobs) Next() (content io.Reader, size int64, err error) {
	if b.unread != nil {
		if _, err := b.stream.Discard(int(b.unread.N) + len("\n")); err != nil {
			return nil, 0, err
		}
		b.unread = nil
	}
	header, err := b.stream.ReadString('\n')
	if err != nil {
		return nil, 0, fmt.Errorf("reading a blob: %w", err)
	}
	var id string
	if _, err := fmt.Sscanf(header, "%s blob %d\n", &id, &size); err != nil {
		return nil, 0, fmt.Errorf("%w %s", ErrNoBlob, strings.TrimSpace(header))
	}
	b.unread = &io.LimitedReader{R: b.stream, N: size}
	return b.unread, size, nil
}

// NextPair reads the two sides of a change, each up to a limit. A side that is no file has no blob.
func (b *Blobs) NextPair(change Change, limit int64) (old, now []byte, err error) {
	read := func(id ID) ([]byte, error) {
		if id == "" {
			return nil, nil
		}
		content, _, err := b.Next()
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(content, limit))
	}
	old, oldErr := read(change.Old.ID)
	now, nowErr := read(change.New.ID)
	return old, now, errors.Join(oldErr, nowErr)
}

// Blob reads one blob whole.
func (r *Repo) Blob(ctx context.Context, id ID) ([]byte, error) {
	return r.output(ctx, "cat-file", "blob", string(id))
}

// CheckedOut reads one blob as a checkout would write it to a path.
func (r *Repo) CheckedOut(ctx context.Context, path string, id ID) ([]byte, error) {
	return r.output(ctx, "cat-file", "--filters", "--path="+path, string(id))
}

// HasCommit reports whether a commit is here. One that was recorded may have been garbage-collected since.
func (r *Repo) HasCommit(ctx context.Context, commit ID) (bool, error) {
	return r.ask(ctx, command{args: []string{"cat-file", "-e", string(commit)}})
}

// byType sorts objects under git's words for them, among which is "missing".
func (r *Repo) byType(ctx context.Context, ids []ID) (map[string][]ID, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, command{
		args:  []string{"cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)"},
		stdin: joinLines("", slices.Compact(slices.Sorted(slices.Values(ids)))),
	})
	objects := map[string][]ID{}
	for line := range strings.Lines(string(out.stdout)) {
		id, kind, _ := strings.Cut(strings.TrimSpace(line), " ")
		objects[kind] = append(objects[kind], ID(id))
	}
	return objects, err
}

// Missing returns those of the objects that the repository lacks, sorted.
func (r *Repo) Missing(ctx context.Context, ids []ID) ([]ID, error) {
	objects, err := r.byType(ctx, ids)
	return objects["missing"], err
}

// Anchor returns one object from which all the given ones can be reached.
func (r *Repo) Anchor(ctx context.Context, ids []ID) (ID, error) {
	if len(ids) == 1 {
		return ids[0], nil
	}
	objects, err := r.byType(ctx, ids)
	if err != nil {
		return "", err
	}
	var entries []string
	for kind, mode := range map[string]string{"blob": "100644", "tree": "040000"} {
		for _, id := range objects[kind] {
			entries = append(entries, fmt.Sprintf("%s %s %s\t%[3]s", mode, kind, id))
		}
	}
	tree, err := r.id(ctx, command{args: []string{"mktree", "-z"}, stdin: joinNUL(entries)})
	if err != nil {
		return "", err
	}
	return r.throwaway(ctx, "hermes-git: a move is under way", tree, objects["commit"]...)
}
