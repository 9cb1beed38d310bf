package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"time"
)

// Commit commits the index with `git commit`, so that the user's hooks and
// signing apply. The reflog entry starts with action, by which the commit can
// be found again whatever has happened to HEAD since. It starts no maintenance: call Maintain afterwards.
func (r *Repo) Commit(ctx context.Context, config Config, message, action string, signoff bool) error {
	defer r.keepPendingMessages(ctx)()
	commit := command{
		args:    []string{"commit", "--quiet", "--untracked-files=no", "--cleanup=whitespace", "--file=-"},
		config:  append(append(r.identitySettings(ctx), "core.logAllRefUpdates=true", "i18n.commitEncoding=UTF-8"), noMaintenance...),
		env:     []string{"GIT_REFLOG_ACTION=" + action},
		stdin:   []byte(message),
		changes: true,
	}
	if signoff {
		commit.args = append(commit.args, "--signoff")
	}
	if !r.MayRunHooks(config) {
		_, err := r.run(ctx, commit)
		return err
	}
	// git's exit status and messages do not tell which hook has failed, but its trace does.
	trace, err := os.CreateTemp("", "hermes-git-")
	if err != nil {
		return err
	}
	defer os.Remove(trace.Name())
	defer trace.Close()
	commit.env = append(commit.env, "GIT_TRACE2_EVENT="+trace.Name())
	_, err = r.run(ctx, commit)
	if exitStatus(err) != 0 && hookFailed(trace, "commit-msg") {
		return messageRefusal{err}
	}
	return err
}

type messageRefusal struct{ error }

func (m messageRefusal) Unwrap() error { return m.error }

// RefusedMessage reports whether Commit failed because of the commit-msg hook.
func RefusedMessage(err error) bool {
	_, refused := errors.AsType[messageRefusal](err)
	return refused
}

// Rewrite makes a copy of commit with another tree and parent. The copy is signed
// if the original was, or if the user signs all commits.
func (r *Repo) Rewrite(ctx context.Context, config Config, commit Commit, tree, parent ID) (ID, error) {
	raw, err := r.output(ctx, "cat-file", "commit", string(commit.ID))
	if err != nil {
		return "", err
	}
	header, _, _ := bytes.Cut(raw, []byte("\n\n"))
	commit.Tree, commit.Parents = tree, []ID{parent}
	return r.commitTree(ctx, commit, config.Bool("commit.gpgsign") || bytes.Contains(header, []byte("\ngpgsig")))
}

// NewCommit makes a commit from a tree, signed if the user signs all. With no Author it is the user's. No hook runs.
func (r *Repo) NewCommit(ctx context.Context, config Config, commit Commit) (ID, error) {
	return r.commitTree(ctx, commit, config.Bool("commit.gpgsign"))
}

func (r *Repo) commitTree(ctx context.Context, commit Commit, sign bool) (ID, error) {
	args := []string{"commit-tree", string(commit.Tree)}
	for _, parent := range commit.Parents {
		args = append(args, "-p", string(parent))
	}
	if sign {
		args = slices.Insert(args, 1, "--gpg-sign")
	}
	call := command{args: args, config: append(r.identitySettings(ctx), "i18n.commitEncoding=UTF-8"), stdin: []byte(commit.Message)}
	if author := commit.Author; author != (Author{}) {
		call.env = []string{"GIT_AUTHOR_NAME=" + author.Name, "GIT_AUTHOR_EMAIL=" + author.Email, "GIT_AUTHOR_DATE=@" + author.Date}
	}
	return r.id(ctx, call)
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

// Maintenance inherits GIT_INDEX_FILE. Started from a private index, it would
// prune the old blobs that only the real index holds.
var noMaintenance = []string{"maintenance.auto=false", "gc.auto=0"}

// Maintenance usually has nothing to do. When it has, it finishes alone.
const maintenancePatience = time.Second

// Maintain starts the maintenance that `git commit` would have, but on the real index.
func (r *Repo) Maintain(ctx context.Context, config Config) error {
	if config.Get("maintenance.auto") != "" && !config.Bool("maintenance.auto") {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maintenancePatience)
	defer cancel()
	_, err := r.UsingIndex("").run(ctx, command{args: []string{"maintenance", "run", "--auto", "--quiet"}, outlives: true})
	return err
}
