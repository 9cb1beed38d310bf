package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// `git merge --squash` and `git cherry-pick -n` leave a message in these for the next commit, and any commit deletes it.
var pendingMessageFiles = []string{"SQUASH_MSG", "MERGE_MSG"}

// keepPendingMessages returns a function that puts the messages back after a commit of a private index.
// They are spent only if that commit takes all that is staged.
func (r *Repo) keepPendingMessages(ctx context.Context) (putBack func()) {
	messages := map[string][]byte{}
	for _, name := range pendingMessageFiles {
		if message, err := os.ReadFile(filepath.Join(r.Dir, name)); err == nil {
			messages[filepath.Join(r.Dir, name)] = message
		}
	}
	if len(messages) == 0 || r.hasAllThatIsStaged(ctx) {
		return func() {}
	}
	return func() {
		for file, message := range messages {
			if !exists(file) {
				_ = os.WriteFile(file, message, 0o666) // The commit is made, and git can write such a message again.
			}
		}
	}
}

func (r *Repo) hasAllThatIsStaged(ctx context.Context) bool {
	head, headErr := r.Head(ctx)
	staged, stagedErr := r.UsingIndex("").Staged(ctx, head.Commit, NoRenames)
	private, privateErr := r.Staged(ctx, head.Commit, NoRenames)
	taken := map[Change]bool{}
	for _, change := range private {
		taken[change] = true
	}
	isLeft := func(change Change) bool { return !taken[change] }
	return headErr == nil && stagedErr == nil && privateErr == nil && !slices.ContainsFunc(staged, isLeft)
}
