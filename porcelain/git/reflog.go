package git

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"
)

func (r *Repo) headLog() string { return filepath.Join(r.Dir, "logs", "HEAD") }

// HeadLogMark marks the present end of HEAD's reflog, for HeadMovesSince. It is the file's size or, where
// only git can read the reflog, the number of entries, negated. It is 0 if there is no reflog.
func (r *Repo) HeadLogMark(ctx context.Context) int64 {
	if !r.hasRefFiles() {
		counted, _ := r.line(ctx, "rev-list", "--walk-reflogs", "--count", "HEAD", "--")
		entries, _ := strconv.ParseInt(counted, 10, 64)
		return -entries
	}
	info, err := os.Stat(r.headLog())
	if err != nil {
		return 0
	}
	return info.Size()
}

// HeadMovesSince counts the entries that HEAD's reflog has gained since a mark, if it can tell.
func (r *Repo) HeadMovesSince(ctx context.Context, mark int64) (count int, known bool) {
	size := r.HeadLogMark(ctx)
	if countsEntries := mark < 0; countsEntries {
		return int(max(mark-size, 0)), size <= mark
	}
	if mark == 0 || size <= mark {
		return 0, mark != 0 && size == mark
	}
	log, err := os.Open(r.headLog())
	if err != nil {
		return 0, false
	}
	defer log.Close()
	added, err := io.ReadAll(io.NewSectionReader(log, mark, size-mark))
	return bytes.Count(added, []byte("\n")), err == nil
}

// Reflog lists where ref has pointed, newest first.
func (r *Repo) Reflog(ctx context.Context, ref string, limit int) ([]Commit, error) {
	return r.log(ctx, nil, "--walk-reflogs", "--max-count="+strconv.Itoa(limit), "--end-of-options", ref)
}

// StashRef is the ref whose reflog lists the stashes.
const StashRef = "refs/stash"

// Stash is one entry of `git stash list`.
type Stash struct {
	ID   ID `json:"id"`
	Base ID `json:"base"`
	// Untracked is the commit that holds its untracked files, if it has any.
	Untracked ID `json:"untracked,omitempty"`
}

// Stashes lists the latest stashes. There must be at least one.
func (r *Repo) Stashes(ctx context.Context, limit int) ([]Stash, error) {
	commits, err := r.Reflog(ctx, StashRef, limit)
	stashes := make([]Stash, len(commits))
	for i, commit := range commits {
		stashes[i] = Stash{ID: commit.ID, Base: commit.Parent()}
		if len(commit.Parents) == 3 {
			stashes[i].Untracked = commit.Parents[2]
		}
	}
	return stashes, err
}
