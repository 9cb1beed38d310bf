package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// DirtyFile is a path that is not the same in HEAD, the index and the worktree.
type DirtyFile struct {
	Path        string
	Head, Index Entry
	Unmerged    bool
}

// Tracked reports whether HEAD or the index has the path.
func (f DirtyFile) Tracked() bool { return f.Head.Exists() || f.Index.Exists() || f.Unmerged }

// Status is what is uncommitted in a worktree.
type Status struct {
	Dirty []DirtyFile
	// Ignored holds files, and folders with a trailing slash.
	Ignored []string
	// HiddenEdits are the files marked assume-unchanged or skip-worktree that may differ from the index. Only CachedStatus lists them.
	HiddenEdits []string
}

// Status lists every dirty file, whatever the user's settings. It takes no lock.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	out, err := r.status(ctx, allFiles...)
	if err != nil {
		return Status{}, err
	}
	return parseStatus(out)
}

var allFiles = []string{"--untracked-files=all", "--ignored=matching"}

func (r *Repo) status(ctx context.Context, which ...string) ([]byte, error) {
	out, err := r.run(ctx, command{
		args: append([]string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=dirty", "--no-ahead-behind"}, which...),
		env:  []string{"GIT_OPTIONAL_LOCKS=0"},
	})
	return out.stdout, err
}

func parseStatus(out []byte) (Status, error) {
	var status Status
	for _, record := range splitNUL(out) {
		kind, rest, _ := strings.Cut(record, " ")
		var file DirtyFile
		switch changed, unmerged := strings.SplitN(rest, " ", 8), strings.SplitN(rest, " ", 10); {
		case kind == "#":
			continue
		case kind == "!":
			status.Ignored = append(status.Ignored, rest)
			continue
		case kind == "?":
			file = DirtyFile{Path: strings.TrimSuffix(rest, "/")}
		case kind == "1" && len(changed) == 8:
			file = DirtyFile{Path: changed[7], Head: parseEntry(changed[2], changed[5]), Index: parseEntry(changed[3], changed[6])}
		case kind == "u" && len(unmerged) == 10:
			file = DirtyFile{Path: unmerged[9], Unmerged: true}
		default:
			return Status{}, fmt.Errorf("git status printed an unknown record %q", record)
		}
		status.Dirty = append(status.Dirty, file)
	}
	status.Dirty = firstOfEach(status.Dirty)
	return status, nil
}

// firstOfEach drops repeats. After `git rm --cached`, a path comes as deleted and again as untracked.
func firstOfEach(files []DirtyFile) []DirtyFile {
	listed := make(map[string]bool, len(files))
	return slices.DeleteFunc(files, func(file DirtyFile) bool {
		again := listed[file.Path]
		listed[file.Path] = true
		return again
	})
}
