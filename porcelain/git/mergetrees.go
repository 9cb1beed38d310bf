package git

import (
	"context"
	"strings"
)

// Merged is a merge of two trees. The files that conflict have markers in Tree, where they can.
type Merged struct {
	Tree      ID
	Conflicts []string
	// Ours and Theirs are the labels of the markers.
	Ours, Theirs string
}

// MergeTrees applies what two trees, or commits, have changed since the commit base, which may be empty.
// It touches neither the index nor the worktree.
func (r *Repo) MergeTrees(ctx context.Context, base, ours, theirs ID) (Merged, error) {
	var sides []string
	for _, side := range []struct {
		name string
		tree ID
	}{{"ours", ours}, {"theirs", theirs}} {
		// Throwaway commits on the base make merge-tree choose it. They need no identity of the user's.
		args := []string{"commit-tree", "--no-gpg-sign", "-m", side.name, string(side.tree) + "^{tree}"}
		if base != "" {
			args = append(args, "-p", string(base))
		}
		out, err := r.run(ctx, command{args: args, config: []string{"user.name=merge", "user.email=merge@localhost"}})
		if err != nil {
			return Merged{}, err
		}
		sides = append(sides, strings.TrimSpace(string(out.stdout)))
	}
	out, err := r.run(ctx, command{
		args:   append([]string{"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories"}, sides...),
		config: []string{"merge.directoryRenames=false"},
	})
	records := splitNUL(out.stdout)
	if conflicted := exitStatus(err) == 1 && len(records) > 1; err != nil && !conflicted {
		return Merged{}, err
	}
	return Merged{Tree: ID(records[0]), Conflicts: records[1:], Ours: sides[0], Theirs: sides[1]}, nil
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
