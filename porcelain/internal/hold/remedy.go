package hold

import (
	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

// Remedy ends with the command that resolves a hold. Where a person must edit
// the file, that is commit-turn, since their edit makes the work theirs.
func Remedy(reason Reason, paths []string, hints phrase.Hints) string {
	commit := hints.For("commit-turn " + phrase.PathArguments(paths))
	switch reason {
	case SecretName:
		line := "path:GLOB"
		if len(paths) == 1 {
			line = phrase.Show(scan.Finding{Category: scan.SecretFile, Path: paths[0]}.AllowLine())
		}
		return `add it to .gitignore; or, if it holds no secret, a person can commit and push "` + line + `" in ` + filters.AllowlistFile + ", and run: " + commit
	case AgentState, Excluded:
		return "it is never committed automatically; a person can ignore it, or run: " + hints.Shell("git add "+phrase.PathArguments(paths)+" && git commit")
	case SecretContent:
		return "remove the secret, then run: " + commit
	case TooLarge:
		if len(paths) > phrase.MaxListed {
			return "check git status, and if that is meant, run: " + hints.For("commit-turn --all")
		}
		return "ignore it or track it with git lfs, then run: " + commit
	case Submodule:
		return "push the submodule, or ignore or declare the nested repository, then run: " + commit
	case Mixed:
		return "to commit it whole, with everyone's lines, run: " + commit
	case Shared:
		return "it lands when that has finished; " + hints.FlushAll()
	case BranchChanged:
		return "switch back and flush; or, to commit it here, run: " + hints.For("flush --all")
	case Refused:
		return "fix what the remote refuses, then run: " + commit
	case Detached:
		return "switch to a branch, then run: " + hints.For("flush --all")
	case CommitFailed:
		return "fix the cause and flush; or, if that means editing the file, run: " + commit
	case Busy:
		return "once that is over, run: " + hints.For("flush")
	case Protected:
		return "run: " + hints.For("propose BRANCH")
	}
	return "see: " + hints.For("status")
}
