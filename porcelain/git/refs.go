package git

import (
	"context"
	"slices"
	"strings"
)

// ID is an object's name in hex. The empty ID is no object.
type ID string

// Short abbreviates the ID for messages.
func (id ID) Short() string { return string(id[:min(len(id), 7)]) }

// Size is the number of bytes that the ID stands for.
func (id ID) Size() int { return len(id) / 2 }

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

// Head reads HEAD, and follows a branch that is an alias of another. Like Resolve, it starts git only where the ref files are not plain.
func (r *Repo) Head(ctx context.Context) (Head, error) {
	if head, ok := r.headFromFiles(); ok {
		return head, nil
	}
	ref, err := r.line(ctx, "symbolic-ref", "-q", "HEAD")
	if detached := exitStatus(err) == 1; detached {
		commit, err := r.Resolve(ctx, "HEAD")
		return Head{Commit: commit}, err
	} else if err != nil {
		return Head{}, err
	}
	commit, err := r.Resolve(ctx, ref)
	return Head{Branch: strings.TrimPrefix(ref, "refs/heads/"), Commit: commit}, err
}

// Resolve returns the object that a full ref name points to, or "" if there is no such ref. A broken ref is an error.
func (r *Repo) Resolve(ctx context.Context, ref string) (ID, error) {
	if r.hasRefFiles() {
		if id, ok := r.refFromFiles(ref); ok {
			return id, nil
		}
	}
	out, err := r.run(ctx, command{args: []string{"rev-parse", "-q", "--verify", "--end-of-options", ref}})
	if exitStatus(err) == 1 && !strings.Contains(out.stderr, "broken ref") {
		return "", nil
	}
	return ID(strings.TrimSpace(string(out.stdout))), err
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
	isRef, err := r.ask(ctx, command{args: []string{"check-ref-format", BranchRef(name)}})
	return isRef && !strings.HasPrefix(name, "-") && name != "HEAD" && name != "@", err
}
