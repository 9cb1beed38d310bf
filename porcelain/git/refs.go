package git

import (
	"context"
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
	return r.packedRef(ref)
}

// Ref is a full ref name and what it points to.
type Ref struct {
	Name string `json:"name"`
	ID   ID     `json:"id"`
}

// Refs lists the refs that start with one of the prefixes.
func (r *Repo) Refs(ctx context.Context, prefixes ...string) ([]Ref, error) {
	if refs, ok := r.refsFromFiles(prefixes); ok {
		return refs, nil
	}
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
