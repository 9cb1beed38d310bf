package git

import (
	"context"
	"strings"
)

// CommonBase returns the commit that a merge of theirs into ours starts from, or "" if they share none.
// The commit taken, if given, counts as part of theirs, which may have its work under another id.
// Where several commits are equally good, the result is a throwaway merge of them, as git's own is.
func (r *Repo) CommonBase(ctx context.Context, ours, theirs, taken ID) (ID, error) {
	args := []string{"merge-base", "--all", string(ours), string(theirs)}
	if taken != "" {
		args = append(args, string(taken))
	}
	out, err := r.output(ctx, args...)
	if exitStatus(err) == 1 {
		return "", nil
	} else if err != nil {
		return "", err
	}
	bases := strings.Fields(string(out))
	base := bases[0]
	for _, other := range bases[1:] {
		merged, err := r.output(ctx, "merge-tree", "--write-tree", "--no-messages", "--allow-unrelated-histories", base, other)
		if conflicts := exitStatus(err) == 1; err != nil && !conflicts {
			return "", err
		}
		tree, _, _ := strings.Cut(string(merged), "\n")
		commit, err := r.Throwaway(ctx, ID(tree), ID(base), ID(other))
		if err != nil {
			return "", err
		}
		base = string(commit)
	}
	return ID(base), nil
}

// Throwaway makes a commit that no branch is to get, and so needs no identity of the user's.
func (r *Repo) Throwaway(ctx context.Context, tree ID, parents ...ID) (ID, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", "throwaway", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	out, err := r.run(ctx, command{args: args, config: []string{"user.name=merge", "user.email=merge@localhost"}})
	return ID(strings.TrimSpace(string(out.stdout))), err
}
