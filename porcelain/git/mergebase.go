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
		tree, _, _, err := r.mergeTree(ctx, nil, base, other)
		if err != nil {
			return "", err
		}
		commit, err := r.throwaway(ctx, "base", tree, ID(base), ID(other))
		if err != nil {
			return "", err
		}
		base = string(commit)
	}
	return ID(base), nil
}
