package porcelain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxFilesOfTurn    = 10_000
	maxQuietDeletions = 20
)

// triage skips and holds what it can without reading any file.
func (w *worktree) triage(ctx context.Context, b *batch) error {
	var untracked []string
	for _, it := range b.items {
		after, tracked := it.claim.After, it.head.Exists() || it.index.Exists()
		// A nested repository with no commit has nothing that git could record.
		same := it.head == entryOf(after) || after.Mode == git.Gitlink && after.Digest == "" && tracked
		if it.skipped = same && !b.unmerged || filters.Litter(it.path, it.head.Exists()); !it.skipped && !tracked || it.takenOutOfIndex() {
			untracked = append(untracked, it.path)
		}
	}
	ignored, err := w.repo.Ignored(ctx, untracked)
	if err != nil {
		return err
	}
	slices.Sort(ignored)
	policy, err := w.policyAt(ctx, b.head.Commit)
	if err != nil {
		return err
	}
	for _, it := range b.items {
		if _, isIgnored := slices.BinarySearch(ignored, it.path); isIgnored {
			it.untracked = it.takenOutOfIndex()
			it.skipped = !it.untracked
		}
	}
	whyClosed, closed := w.closed(b.head.Branch)
	for _, it := range b.pending() {
		if it.hold = w.nameHold(it.path, policy); it.hold == nil {
			it.hold = b.circumstanceHold(it)
		}
		if it.hold == nil && closed {
			it.hold = &hold{HeldProtected, whyClosed}
		}
		if it.hold == nil {
			if it.hold, err = w.bulkHold(ctx, it); err != nil {
				return err
			}
		}
	}
	if files := len(b.pending()); files > maxFilesOfTurn && !b.turn.Unlimited {
		b.holdPending(hold{HeldTooLarge, fmt.Sprintf("the turn changed %d files, and the limit is %d", files, maxFilesOfTurn)})
	}
	return nil
}

// takenOutOfIndex reports whether the turn ran `git rm --cached` on a file that is still there.
func (it *item) takenOutOfIndex() bool {
	return it.head.Exists() && !it.index.Exists() && it.claim.After.Exists() && it.claim.Staged != nil && !it.claim.Staged.Exists()
}

// nameHold applies the filters by path. Without a policy, the allowlist lifts nothing.
func (w *worktree) nameHold(path string, policy *scan.Scanner) *hold {
	switch {
	case filters.SecretName(path) && (policy == nil || !policy.AllowsName(path)):
		return &hold{HeldSecretName, "files of that name hold secrets"}
	case w.opts.Scope.AgentState(w.file(path)):
		return &hold{HeldAgentState, "that is the agent's own state"}
	case filters.Excluded(nil, path):
		return &hold{HeldExcluded, "only a person may change what the scanner allows"}
	case filters.Excluded(w.opts.Exclude, path):
		return &hold{HeldExcluded, "GIT_HOOK_EXCLUDE matches"}
	}
	return nil
}

// circumstanceHold holds a file for where and when it is, whatever is in it.
func (b *batch) circumstanceHold(it *item) *hold {
	var waitingFor []string
	for _, owner := range it.claim.Owners {
		turn := b.ledger.Turns[owner.Turn]
		// An interrupted turn's part may have been committed by hand since.
		if turn.State == ledger.Open || turn.State == ledger.Unfinished && (owner.Left == "" || owner.Left != it.head.ID) {
			waitingFor = appendNew(waitingFor, show(turn.Name))
		}
	}
	switch {
	case b.listed[it.path].Overlooked:
		return &hold{HeldExcluded, "git is set to overlook changes to it (skip-worktree or assume-unchanged)"}
	case b.obstacle != nil:
		return b.obstacle
	case it.claim.Head.Branch == "":
		return &hold{HeldBranchChanged, "the work was made on no branch, and " + show(b.head.Branch) + " is checked out"}
	case it.claim.Head.Branch != b.head.Branch:
		return &hold{HeldBranchChanged, "the work was made on " + show(it.claim.Head.Branch) + ", and " + show(b.head.Branch) + " is checked out"}
	case len(waitingFor) > 0:
		return &hold{HeldShared, "a turn of " + strings.Join(waitingFor, " and ") + " has work there too, and has not finished"}
	case b.inFlux[it.path]:
		return &hold{HeldShared, "a tool call that is still running has changed it"}
	case it.claim.Refused != "":
		return &hold{HeldRefused, it.claim.Refused}
	}
	return nil
}

// bulkHold holds what should not even be staged.
func (w *worktree) bulkHold(ctx context.Context, it *item) (*hold, error) {
	after := it.claim.After
	if after.Mode == git.Gitlink {
		return w.submoduleHold(ctx, it.path, after.Digest)
	}
	if after.Size <= w.opts.MaxFileBytes || it.untracked {
		return nil, nil
	}
	if filter, err := w.repo.Attribute(ctx, it.path, "filter"); err != nil || filter == "lfs" {
		return nil, err
	}
	return w.sizeHold(after.Size), nil
}

func (w *worktree) sizeHold(size int64) *hold {
	const mb = 1 << 20
	return &hold{HeldTooLarge, fmt.Sprintf("it has %.1f MB, GIT_HOOK_MAX_FILE_MB is %g, and LFS does not track it", float64(size)/mb, float64(w.opts.MaxFileBytes)/mb)}
}

func (w *worktree) submoduleHold(ctx context.Context, path string, commit git.ID) (*hold, error) {
	declared, err := w.repo.Submodules(ctx)
	if err != nil {
		return nil, err
	}
	nested, ok := w.repo.Nested(path)
	if !ok || commit == "" || !slices.Contains(declared, path) {
		return &hold{HeldSubmodule, "it is a nested repository"}, nil
	}
	if unpushed, err := nested.Log(ctx, git.Range{From: []git.ID{commit}, NotOnRemotes: "*", Limit: 1}); err != nil || len(unpushed) > 0 {
		return &hold{HeldSubmodule, "it points to " + commit.Short() + ", which the submodule's remote lacks"}, nil
	}
	return nil, nil
}

// massDeletion reports whether changes delete so much that a person should look first. Renames delete nothing.
func massDeletion(changes []git.Change, tracked int) (deleted int, mass bool) {
	for _, change := range changes {
		if !change.New.Exists() {
			deleted++
		}
	}
	return deleted, deleted > maxQuietDeletions && 2*deleted > tracked
}

// describeMassDeletion is empty unless changes to a commit are one.
func (w *worktree) describeMassDeletion(ctx context.Context, base git.ID, changes []git.Change) (string, error) {
	if _, many := massDeletion(changes, 0); !many {
		return "", nil
	}
	tracked, err := w.repo.Between(ctx, "", base, git.NoRenames)
	if deleted, mass := massDeletion(changes, len(tracked)); mass && err == nil {
		return fmt.Sprintf("deletes %d of %d files", deleted, len(tracked)), nil
	}
	return "", err
}
