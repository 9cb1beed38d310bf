package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ID is an object's name in hex. The empty ID is no object.
type ID string

// Short abbreviates the ID for messages.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

func parseID(hex string) ID {
	if strings.Trim(hex, "0") == "" {
		return ""
	}
	return ID(hex)
}

// BranchRef returns the full name of a local branch.
func BranchRef(branch string) string { return "refs/heads/" + branch }

// Head is what a worktree has checked out. A detached Head has no Branch, and an unborn one no Commit.
type Head struct {
	Branch string `json:"branch,omitempty"`
	Commit ID     `json:"commit,omitempty"`
}

// Head reads HEAD. Like Resolve, it starts git only in a reftable repository.
func (r *Repo) Head(ctx context.Context) (Head, error) {
	target := readLine(filepath.Join(r.Dir, "HEAD"))
	ref, symbolic := strings.CutPrefix(target, "ref: ")
	var err error
	if r.reftable() {
		if ref, err = r.line(ctx, "symbolic-ref", "-q", "HEAD"); exitStatus(err) == 1 {
			commit, err := r.Resolve(ctx, "HEAD")
			return Head{Commit: commit}, err
		} else if err != nil {
			return Head{}, err
		}
	} else if !symbolic {
		return Head{Commit: ID(target)}, nil
	}
	commit, err := r.Resolve(ctx, ref)
	return Head{Branch: strings.TrimPrefix(ref, "refs/heads/"), Commit: commit}, err
}

func (r *Repo) reftable() bool { return exists(filepath.Join(r.commonDir, "reftable")) }

// Resolve returns the object that a full ref name points to, or "" if there is no such ref.
func (r *Repo) Resolve(ctx context.Context, ref string) (ID, error) {
	loose := readLine(filepath.Join(r.commonDir, ref))
	if r.reftable() || strings.HasPrefix(loose, "ref: ") {
		id, err := r.line(ctx, "rev-parse", "-q", "--verify", "--end-of-options", ref)
		if exitStatus(err) == 1 {
			return "", nil
		}
		return ID(id), err
	}
	if loose != "" {
		return ID(loose), nil
	}
	packed, err := os.ReadFile(filepath.Join(r.commonDir, "packed-refs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	before, _, found := bytes.Cut(packed, []byte(" "+ref+"\n"))
	if !found {
		return "", nil
	}
	return ID(before[bytes.LastIndexByte(before, '\n')+1:]), nil
}

// Ref is a full ref name and what it points to.
type Ref struct {
	Name string `json:"name"`
	ID   ID     `json:"id"`
}

// Refs lists the refs that start with one of the prefixes.
func (r *Repo) Refs(ctx context.Context, prefixes ...string) ([]Ref, error) {
	out, err := r.output(ctx, slices.Concat([]string{"for-each-ref", "--format=%(objectname) %(refname)", "--"}, prefixes)...)
	var refs []Ref
	for line := range strings.Lines(string(out)) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		refs = append(refs, Ref{name, ID(id)})
	}
	return refs, err
}

// SwapRef moves ref only if it still points to from. An empty ID is no ref.
func (r *Repo) SwapRef(ctx context.Context, ref string, from, to ID, why string) error {
	args := []string{"update-ref", "-m", "hermes-git: " + why, "--", ref, string(to), string(from)}
	if to == "" {
		args = []string{"update-ref", "-d", "--", ref, string(from)}
	}
	return r.write(ctx, command{args: args})
}

// ValidBranchName reports whether a branch can have this name.
func (r *Repo) ValidBranchName(ctx context.Context, name string) (bool, error) {
	_, err := r.output(ctx, "check-ref-format", BranchRef(name))
	if exitStatus(err) == 1 {
		return false, nil
	}
	return err == nil && !strings.HasPrefix(name, "-") && name != "HEAD" && name != "@", err
}

// Operation names the merge, rebase or the like that is in progress, if any.
func (r *Repo) Operation(ctx context.Context) (string, error) {
	// REBASE_HEAD is no sign: it can outlive its rebase.
	for _, marker := range []struct {
		file, operation string
		isRef           bool
	}{
		{"rebase-merge", "rebase", false}, {"rebase-apply", "rebase", false}, {"MERGE_HEAD", "merge", false},
		{"CHERRY_PICK_HEAD", "cherry-pick", true}, {"REVERT_HEAD", "revert", true},
		{"sequencer", "cherry-pick or revert", false}, {"BISECT_LOG", "bisect", false},
	} {
		if exists(filepath.Join(r.Dir, marker.file)) {
			return marker.operation, nil
		}
		if marker.isRef && r.reftable() {
			if id, err := r.Resolve(ctx, marker.file); id != "" || err != nil {
				return marker.operation, err
			}
		}
	}
	return "", nil
}

// Locks lists the lock files that would stop a commit on branch.
func (r *Repo) Locks(branch string) []string {
	locks := []string{
		filepath.Join(r.Dir, "index.lock"), filepath.Join(r.Dir, "HEAD.lock"),
		filepath.Join(r.commonDir, BranchRef(branch)+".lock"),
	}
	return slices.DeleteFunc(locks, func(lock string) bool { return !exists(lock) })
}

// ReturnsTo names the branch that a rebase or bisect in progress will go back to, if any.
func (r *Repo) ReturnsTo() string {
	for _, file := range []string{"rebase-merge/head-name", "rebase-apply/head-name"} {
		if branch, ok := strings.CutPrefix(readLine(filepath.Join(r.Dir, file)), "refs/heads/"); ok {
			return branch
		}
	}
	return readLine(filepath.Join(r.Dir, "BISECT_START"))
}

// HasPickedChanges reports whether a merge, squash or cherry-pick has left changes uncommitted.
func (r *Repo) HasPickedChanges() bool {
	return exists(filepath.Join(r.Dir, "SQUASH_MSG")) || exists(filepath.Join(r.Dir, "MERGE_MSG"))
}
