package restore

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
)

const modulesFile = ".gitmodules"

// submodulePaths reads a .gitmodules file as git writes it, and returns the path in each section.
func submodulePaths(modules []byte) map[string]string {
	paths, section := map[string]string{}, ""
	for line := range strings.Lines(string(modules)) {
		line = strings.TrimSpace(line)
		if path, isPath := strings.CutPrefix(line, "path = "); isPath {
			paths[section] = path
		} else if strings.HasPrefix(line, "[") {
			section = line
		}
	}
	return paths
}

// findMovedSubmodules lists the commands that must come before a change of .gitmodules. Only git can move a submodule.
func (p *Prepared) findMovedSubmodules(now, result timeline.Content) {
	wanted := submodulePaths(result.Data)
	for section, from := range submodulePaths(now.Data) {
		_, checkedOut := p.Tree.Repo.Nested(from)
		if to := wanted[section]; to != "" && to != from && checkedOut {
			p.submoduleMoves = append(p.submoduleMoves, "git mv -- "+phrase.ShellWord(from)+" "+phrase.ShellWord(to))
		}
	}
	slices.Sort(p.submoduleMoves)
}

// tellMissingSubmodules names those that the turn removed. git status shows nothing in such a
// folder, and the next git submodule update writes over it.
func (p *Prepared) tellMissingSubmodules(ctx context.Context) {
	repo, hints := p.Tree.Repo, p.Reporter.Hints
	wrote := func(prefix string) bool {
		return slices.ContainsFunc(p.Changes.Files, func(file timeline.File) bool {
			return file.After.Exists() && strings.HasPrefix(string(file.Path), prefix)
		})
	}
	submodules, _ := repo.Submodules(ctx)
	for _, path := range submodules {
		hasFiles := wrote(path + "/")
		if _, checkedOut := repo.Nested(path); checkedOut || !hasFiles && !wrote(modulesFile) {
			continue
		}
		line := "git submodule update --init -- " + phrase.ShellWord(path)
		if entries, _ := repo.LookUp(ctx, map[string]bool{path: true}); entries[path].Mode != git.Gitlink {
			commit := p.lastCommitWith(ctx, path)
			if commit == "" {
				continue
			}
			line = "git reset -q " + commit.Short() + " -- " + phrase.ShellWord(path) + " && " + line
		} else if !hasFiles {
			continue
		}
		if hasFiles {
			line += " && " + hints.Call("restore "+string(p.Turn.ID)+" --force "+phrase.PathArguments([]string{path}))
		}
		p.Reporter.Note(report.Noticef("the submodule %s is not checked out, so only its uncommitted files are back", phrase.Quote(path)).
			Hint("to get the rest and keep those, run: " + hints.Shell(line)))
	}
}

// lastCommitWith looks for a submodule's pointer in HEAD, and then under the turn's commits.
func (p *Prepared) lastCommitWith(ctx context.Context, path string) git.ID {
	head, _ := p.Tree.Repo.Head(ctx)
	candidates := []git.ID{head.Commit}
	commits, _ := p.Tree.Repo.Commits(ctx, p.Turn.CommitIDs())
	for _, commit := range commits {
		candidates = append(candidates, commit.Parent())
	}
	for _, commit := range candidates {
		if all, _ := p.Tree.Between(ctx, "", commit); all[path].New.Mode == git.Gitlink {
			return commit
		}
	}
	return ""
}
