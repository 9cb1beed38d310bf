package hold

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

// Rules are the filters of one worktree that need no file's content.
type Rules struct {
	Top   string
	Scope filters.Scope
	// Exclude holds the user's path globs.
	Exclude      []string
	MaxFileBytes int64
}

// ByName applies the filters by path to a file that is new, or may be. Without a policy, the allowlist lifts nothing.
func (r Rules) ByName(path string, policy *scan.Scanner) *Hold {
	return r.ByNameOf(path, false, policy)
}

// ByNameOf is ByName for a caller that knows whether the file is tracked.
func (r Rules) ByNameOf(path string, tracked bool, policy *scan.Scanner) *Hold {
	if filters.HoldsSecrets(path, tracked) && (policy == nil || !policy.AllowsName(path)) {
		h := New(SecretName, "files of that name hold secrets")
		if tracked {
			h.Cause = Tracked
		}
		return h
	}
	return r.ByNameOfEncrypted(path, policy)
}

// ByNameOfEncrypted applies the filters by path that also hold a file whose content is encrypted.
func (r Rules) ByNameOfEncrypted(path string, policy *scan.Scanner) *Hold {
	var ownRule string
	var extended []string
	if policy != nil {
		ownRule, extended = policy.RuleForName(path), policy.Extended()
	}
	switch {
	case ownRule != "":
		return New(SecretName, "the rule "+phrase.Quote(ownRule)+" in "+filters.GitleaksFile+" names it")
	case r.Scope.AgentState(filepath.Join(r.Top, path)):
		return New(AgentState, "that is the agent's own state")
	case filters.Excluded(nil, path), slices.Contains(extended, path):
		return New(Excluded, "only a person may change what the scanner allows")
	case filters.Excluded(r.Exclude, path):
		return New(Excluded, "GIT_HOOK_EXCLUDE matches")
	}
	return nil
}

// BySize holds a file that is over the limit. It is for files that LFS does not track.
func (r Rules) BySize(size int64) *Hold {
	const mb = 1 << 20
	if size <= r.MaxFileBytes {
		return nil
	}
	return For(TooLarge, OverSize, fmt.Sprintf("it has %.1f MB, GIT_HOOK_MAX_FILE_MB is %g, and LFS does not track it", float64(size)/mb, float64(r.MaxFileBytes)/mb))
}

const (
	// MaxFilesOfTurn is the most files that a turn commits unasked.
	MaxFilesOfTurn    = 10_000
	maxQuietDeletions = 20
)

// ByCount holds all files of a turn that has too many.
func ByCount(files int) *Hold {
	if files <= MaxFilesOfTurn {
		return nil
	}
	return For(TooLarge, ManyFiles, fmt.Sprintf("the turn changed %d files, and the limit is %d", files, MaxFilesOfTurn))
}

// MassDeletion reports whether changes delete so much that a person should look first. Renames delete nothing.
func MassDeletion(changes []git.Change, tracked int) (deleted int, mass bool) {
	for _, change := range changes {
		if !change.New.Exists() {
			deleted++
		}
	}
	return deleted, deleted > maxQuietDeletions && 2*deleted > tracked
}

// SecretCopy holds a file that has the content of one with a secret's name.
func SecretCopy(source string) *Hold {
	return New(SecretName, "it is a copy of "+phrase.Quote(source)+", and files of that name hold secrets")
}
