package hold

import (
	"cmp"
	"path"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Remedy ends with the command that resolves a hold. Where a person must edit
// the file, that is commit-turn, since their edit makes the work theirs.
func Remedy(kind Kind, paths []string, hints phrase.Hints) string {
	commit := hints.Command("commit-turn " + phrase.PathArguments(paths))
	allow := hints.Command("allow " + phrase.PathArguments(paths))
	switch kind.Reason {
	case SecretName:
		if kind.Cause == Tracked {
			return "git tracks it, so keep secrets in a file that it ignores; or, if it holds none, a person can run: " + allow
		}
		return "add it to .gitignore; or, if it holds no secret, a person can run: " + allow
	case Artifact:
		return "delete or ignore it; or, if it belongs in the repository, run: " + commit
	case Conflict:
		return conflictRemedy(kind.Cause, commit)
	case AgentState, Excluded:
		if files := phrase.PathArguments(paths); kind.Cause == Overlooked {
			// git takes one of these flags at a time.
			unmark := "git update-index --no-assume-unchanged " + files + " && git update-index --no-skip-worktree " + files
			return "to commit it whole, with everyone's lines, a person can run: " + hints.Shell(unmark+" && "+hints.Call("commit-turn --no-push "+files)+" && "+hints.Call("flush"))
		}
		return "it is never committed automatically; a person can ignore it, or run: " + hints.Shell("git add "+phrase.PathArguments(paths)+" && git commit")
	case SecretContent:
		if !kind.Allowable() {
			return "with no secret in the message, run: " + commit
		}
		return "remove the secret, then run: " + commit + "; or, if it is none, a person can run: " + allow
	case PersonalData:
		return "delete it, or move it out of the worktree; or, if it may be published, a person can run: " + allow
	case TooLarge:
		if kind.Allowable() {
			return "ignore it; or, if it holds no secret, a person can run: " + allow
		}
		ifMeant := "check git status, and if that is meant, a person can run: " + hints.Command("flush --all")
		if folder := mainFolder(paths); kind.Cause == ManyFiles && folder != "" {
			ignore := `printf '\n%s\n' ` + phrase.ShellWord(ignoreRule(folder)) + " >>.gitignore && " + hints.Call("flush")
			return ifMeant + "; or, to ignore the folder " + phrase.Quote(folder) + " and publish the rest, run: " + hints.Shell(ignore)
		}
		if len(paths) > phrase.MaxListed {
			return ifMeant
		}
		return "ignore it or track it with git lfs, then run: " + commit
	case Submodule:
		if kind.Cause == InSubmodule {
			return cmp.Or(reattach(hints, paths[0]), "it lands with that work; to try both again, run: "+hints.Command("flush"))
		}
		return "push the submodule, or ignore or declare the nested repository, then run: " + commit
	case Mixed:
		return "to commit it whole, with everyone's lines, a person can run: " + commit
	case Shared:
		return "it lands when that has finished; " + hints.FlushAll()
	case BranchChanged:
		if kind.Cause == TwoBranches {
			return "on the branch that is to have all of it, a person can run: " + hints.Command("flush --all")
		}
		return "switch back and flush; or, to commit it here, a person can run: " + hints.Command("flush --all")
	case Refused:
		return "fix what the remote refuses, then run: " + commit
	case Detached:
		return cmp.Or(reattach(hints, "."), "switch to a branch, then run: "+hints.Command("flush --all"))
	case CommitFailed:
		return "fix the cause and flush; or, if that means editing the file, run: " + commit
	case Busy:
		return "once that is over, run: " + hints.Command("flush")
	case Destructive:
		return "to take the turn back, run: " + hints.AboutTurn("restore", kind.Turn) + "; or, to publish it all the same, a person can run: " + hints.AboutTurn("keep", kind.Turn)
	case Incomplete:
		if kind.Cause == CutShort {
			return KeepOrRestore(kind.Turn, hints)
		}
		return "it lands with that file, or at a flush once that is reverted; to publish it without, a person can run: " + hints.Command("flush --all")
	case Paused:
		return "a person can publish it, and end the pause, with: " + hints.Command("resume")
	case Protected:
		return "run: " + hints.Command("propose")
	}
	return "see: " + hints.Command("status")
}

// KeepOrRestore is the remedy for a turn that was cut short.
func KeepOrRestore(turn ledger.TurnID, hints phrase.Hints) string {
	keep := "if the user wants the unfinished work, run: " + hints.AboutTurn("keep", turn)
	if hints.RecordOf == nil {
		return keep + "; if not, revert those files"
	}
	return keep + "; if not, run: " + hints.AboutTurn("restore", turn)
}

func reattach(hints phrase.Hints, path string) string {
	if hints.Reattach == nil {
		return ""
	}
	if command := hints.Reattach(path); command != "" {
		return "to publish the submodule's work on a branch, run: " + command
	}
	return ""
}

// mainFolder is the deepest folder that has nine in ten of the paths, or "".
func mainFolder(paths []string) (deepest string) {
	counts := map[string]int{}
	for _, name := range paths {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			counts[folder]++
		}
	}
	for folder, count := range counts {
		if 10*count >= 9*len(paths) && len(folder) > len(deepest) {
			deepest = folder
		}
	}
	return deepest
}

func ignoreRule(folder string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?").Replace(folder) + "/"
}
