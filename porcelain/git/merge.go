package git

import "context"

// MergeBase returns the commit at which two histories fork, or "" if they share none.
func (r *Repo) MergeBase(ctx context.Context, a, b ID) (ID, error) {
	id, err := r.line(ctx, "merge-base", string(a), string(b))
	if exitStatus(err) == 1 {
		return "", nil
	}
	return ID(id), err
}

// HasChangesOf reports whether merging another commit into this one would be clean, and change nothing.
func (r *Repo) HasChangesOf(ctx context.Context, commit Commit, other ID) (bool, error) {
	tree, _, clean, err := r.mergeTree(ctx, nil, string(commit.ID), string(other))
	return clean && tree == commit.Tree, err
}

// RemoteHead returns the ref that a remote's HEAD pointed to at the clone, or "".
func (r *Repo) RemoteHead(ctx context.Context, remote string) string {
	ref, _ := r.line(ctx, "symbolic-ref", "-q", "refs/remotes/"+remote+"/HEAD")
	return ref
}
