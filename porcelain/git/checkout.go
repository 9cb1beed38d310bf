package git

import "context"

// FastForward moves the current branch, the index and the files to a later commit.
// Unlike `git pull`, it refuses to overwrite an ignored file.
func (r *Repo) FastForward(ctx context.Context, branch string, to ID) error {
	return r.write(ctx, command{
		args: []string{"merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-squash", "--no-stat", string(to)},
		env:  []string{"GIT_REFLOG_ACTION=hermes-git: pull into " + branch},
		// A strategy named there would override --ff-only.
		config: []string{"branch." + branch + ".mergeOptions="},
	})
}

// FastForwardElsewhere moves a branch that no worktree is using to a later commit.
// A fetch from the repository itself has git check both, and swap the ref.
func (r *Repo) FastForwardElsewhere(ctx context.Context, branch string, to ID) error {
	return r.write(ctx, command{args: append(quietFetch(), ".", string(to)+":"+BranchRef(branch)), config: []string{"protocol.file.allow=always"}})
}

// SwitchFiles takes the index and the files from one commit's tree to another's,
// and leaves HEAD and unrelated edits alone. It does overwrite ignored files.
func (r *Repo) SwitchFiles(ctx context.Context, from, to ID) error {
	to, err := r.orEmptyTree(ctx, to)
	if err != nil {
		return err
	}
	// read-tree takes a file with stale stat data for an edited one.
	if err := r.RefreshIndex(ctx); err != nil {
		return err
	}
	return r.write(ctx, command{args: []string{"read-tree", "-m", "-u", "--no-recurse-submodules", string(from), string(to)}})
}

// Switch checks out a branch, or with none a commit. A branch that it creates starts at the
// commit, and has no upstream. Uncommitted changes go along, and no local file is overwritten.
func (r *Repo) Switch(ctx context.Context, to Head, create bool) error {
	args := []string{"switch", "--quiet", "--no-overwrite-ignore", "--no-guess"}
	switch {
	case to.Branch == "":
		args = append(args, "--detach", string(to.Commit))
	case !create:
		args = append(args, "--end-of-options", to.Branch)
	case to.Commit == "":
		args = append(args, "--no-track", "--create", to.Branch)
	default:
		args = append(args, "--no-track", "--create", to.Branch, string(to.Commit))
	}
	return r.write(ctx, command{args: args})
}

// CheckOut writes files as the index has them, over whatever is there.
func (r *Repo) CheckOut(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	return r.write(ctx, command{args: []string{"checkout-index", "--force", "-z", "--stdin"}, stdin: joinNUL(paths)})
}

// UpdateSubmodule checks out the commit that a submodule's pointer names, which must have been fetched.
func (r *Repo) UpdateSubmodule(ctx context.Context, path string) error {
	return r.write(ctx, command{args: []string{"submodule", "--quiet", "update", "--no-fetch", "--recursive", "--checkout", "--", ":(literal)" + path}})
}
