package git

import (
	"cmp"
	"context"
	"errors"
)

// Merged is a merge of two trees. The files that conflict have markers in Tree, where they can.
type Merged struct {
	Tree      ID
	Conflicts []string
	// Ours and Theirs are the labels of the markers.
	Ours, Theirs string
}

// MergeTrees applies what two trees, or commits, have changed since the commit base. An empty ID has no files.
// It touches neither the index nor the worktree.
func (r *Repo) MergeTrees(ctx context.Context, base, ours, theirs ID) (Merged, error) {
	// Throwaway commits on the base make merge-tree choose it.
	ourSide, ourErr := r.throwaway(ctx, "ours", ours, base)
	theirSide, err := r.throwaway(ctx, "theirs", theirs, base)
	if err = errors.Join(ourErr, err); err != nil {
		return Merged{}, err
	}
	tree, conflicts, clean, err := r.mergeTree(ctx, []string{noDirectoryRenames}, "--name-only", string(ourSide), string(theirSide))
	if !clean && len(conflicts) == 0 {
		return Merged{}, cmp.Or(err, ErrConflict)
	}
	return Merged{Tree: tree, Conflicts: conflicts, Ours: string(ourSide), Theirs: string(theirSide)}, err
}

// throwaway makes a commit that no branch will have, and that so needs no identity of the user's.
func (r *Repo) throwaway(ctx context.Context, message string, tree ID, parents ...ID) (ID, error) {
	tree, err := r.orEmptyTree(ctx, tree)
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, string(tree) + "^{tree}"}
	for _, parent := range parents {
		if parent != "" {
			args = append(args, "-p", string(parent))
		}
	}
	return r.id(ctx, command{args: args, config: []string{"user.name=hermes-git", "user.email=hermes-git@localhost"}})
}

// ReadTree makes a private index hold a commit's files, or none.
func (r *Repo) ReadTree(ctx context.Context, commit ID) error {
	tree, err := r.orEmptyTree(ctx, commit)
	if err != nil {
		return err
	}
	return r.write(ctx, command{args: []string{"read-tree", "--no-sparse-checkout", "--no-recurse-submodules", string(tree)}})
}

// ReapplySparse marks again the entries that a sparse checkout leaves out, which SetEntries does not.
func (r *Repo) ReapplySparse(ctx context.Context, config Config) error {
	if !config.Bool("core.sparsecheckout") {
		return nil
	}
	return r.write(ctx, command{args: []string{"sparse-checkout", "reapply"}})
}

// In a merge of whole trees, a new file stays where its author put it.
const noDirectoryRenames = "merge.directoryRenames=false"

// mergeTree runs git merge-tree, for which a conflict is no failure. It returns git's records of the conflicts.
func (r *Repo) mergeTree(ctx context.Context, config []string, args ...string) (tree ID, conflicts []string, clean bool, err error) {
	records, err := r.records(ctx, command{
		args: append([]string{"merge-tree", "--write-tree", "-z", "--no-messages", "--allow-unrelated-histories"}, args...), config: config,
	})
	if conflicted := exitStatus(err) == 1 && len(records) > 0; err != nil && !conflicted {
		return "", nil, false, err
	}
	return ID(records[0]), records[1:], err == nil, nil
}
