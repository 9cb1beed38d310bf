package review

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// allowlistChanges shows how the scanner's settings differ from the published ones, and
// the lines that gain a gitleaks:allow comment. They are why a finding may be only "known".
func (r *Reviewer) allowlistChanges(ctx context.Context, base git.ID, all Unpublished, findings []scan.Finding) ([]string, error) {
	published, err := r.Tree.Repo.FilesAt(ctx, base, screen.PolicyFiles...)
	if err != nil {
		return nil, err
	}
	lines := []string{}
	for _, name := range screen.PolicyFiles {
		now, err := worktree.ReadIfExists(r.Tree.File(name))
		if err != nil {
			return nil, err
		}
		for _, line := range lineChanges(string(published[name]), string(now)) {
			lines = append(lines, name+": "+phrase.Show(scan.Redact(line)))
		}
	}
	steps := []git.Commit{{ID: all.tree, Parents: []git.ID{all.Head.Commit}}}
	for _, commit := range all.Unpushed.Commits {
		if slices.ContainsFunc(findings, func(f scan.Finding) bool { return f.Allowed && f.Commit == string(commit.ID) }) {
			steps = append(steps, commit)
		}
	}
	for _, step := range steps {
		commented, err := r.Tree.Repo.PathsChanging(ctx, step.Parent(), step.ID, "gitleaks:allow")
		if err != nil {
			return nil, err
		}
		for _, path := range commented {
			lines = lists.AppendNew(lines, phrase.Show(scan.Redact(path))+": a line with gitleaks:allow changes")
		}
	}
	return lines, nil
}

func lineChanges(before, after string) []string {
	var changes []string
	for _, side := range []struct{ sign, text, other string }{{"- ", before, after}, {"+ ", after, before}} {
		other := map[string]bool{"": true}
		for line := range strings.Lines(side.other) {
			other[strings.TrimSpace(line)] = true
		}
		for line := range strings.Lines(side.text) {
			if line = strings.TrimSpace(line); !other[line] {
				changes = append(changes, side.sign+line)
			}
		}
	}
	return changes
}
