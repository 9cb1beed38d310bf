package git

import (
	"cmp"
	"context"
	"errors"
	"strings"
)

// MergeBase returns the commit at which two histories fork, or "" if they share none.
func (r *Repo) MergeBase(ctx context.Context, a, b ID) (ID, error) {
	id, err := r.line(ctx, "merge-base", string(a), string(b))
	if exitStatus(err) == 1 {
		return "", nil
	}
	return ID(id), err
}

// TrialMerge returns what merging two commits would give. It touches neither the index nor the worktree.
func (r *Repo) TrialMerge(ctx context.Context, ours, theirs ID) (Merged, error) {
	tree, conflicts, _, err := r.mergeTree(ctx, nil, "--name-only", string(ours), string(theirs))
	return Merged{Tree: tree, Conflicts: conflicts}, err
}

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

// Pick returns the tree that commit would have on top of onto, or the files
// that conflict. It touches neither the index nor the worktree.
func (r *Repo) Pick(ctx context.Context, commit Commit, onto ID) (tree ID, conflicts []string, err error) {
	// Before git 2.40 merge-tree takes no merge base. A throwaway commit, with
	// onto's tree and commit's parent, makes it choose that parent.
	stand, err := r.commitTree(ctx, Commit{Tree: onto + "^{tree}", Parents: commit.Parents, Author: commit.Author, Message: "base"}, false)
	if err != nil {
		return "", nil, err
	}
	tree, conflicts, clean, err := r.mergeTree(ctx, nil, "--name-only", string(stand), string(commit.ID))
	if !clean {
		return "", conflicts, cmp.Or(err, ErrConflict)
	}
	return tree, nil, nil
}

// FavourOurs returns the text files that conflict in a merge as `git merge -X ours` would leave them,
// with our side of each clash and all else of theirs. merge-tree has that option only from git 2.43.
func (r *Repo) FavourOurs(ctx context.Context, merge Merged) (map[string]ID, error) {
	_, conflicts, _, err := r.mergeTree(ctx, []string{noDirectoryRenames}, merge.Ours, merge.Theirs)
	if len(conflicts) == 0 {
		return nil, err
	}
	// Each record is "MODE ID STAGE\tPATH". The stages are the base, ours and theirs, and merge-file wants ours first.
	sides, place := map[string][3]ID{}, map[string]int{"2": 0, "1": 1, "3": 2}
	for _, record := range conflicts {
		entry, path, _ := strings.Cut(record, "\t")
		fields, ids := strings.Fields(entry), sides[path]
		ids[place[fields[2]]] = ID(fields[1])
		sides[path] = ids
	}
	settled := map[string]ID{}
	for path, ids := range sides {
		var texts [3][]byte
		for n, id := range ids {
			if id == "" {
				continue // Both sides have added the file.
			}
			if texts[n], err = r.Blob(ctx, id); err != nil {
				return nil, err
			}
		}
		content, err := r.MergeAround(ctx, texts[0], texts[1], texts[2])
		if err != nil {
			return nil, err
		}
		if settled[path], err = r.StoreBlob(ctx, content); err != nil {
			return nil, err
		}
	}
	return settled, nil
}
