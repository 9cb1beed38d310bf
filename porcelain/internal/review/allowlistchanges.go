package review

import (
	"context"
	"slices"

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
	policy, err := r.worktreePolicy(ctx, nil)
	if err != nil {
		return nil, err
	}
	names := slices.Concat(screen.PolicyFiles, policy.Extended())
	published, err := r.Tree.Repo.FilesAt(ctx, base, names...)
	if err != nil {
		return nil, err
	}
	lines := []string{}
	for _, name := range names {
		now, err := worktree.ReadIfExists(r.Tree.File(name))
		if err != nil {
			return nil, err
		}
		for _, line := range scan.LinesBeyond(now, published[name]) {
			lines = append(lines, phrase.Quote(name)+": "+phrase.Quote(r.Tree.Redact("- "+line)))
		}
		for _, line := range scan.LinesBeyond(published[name], now) {
			lines = append(lines, phrase.Quote(name)+": "+phrase.Quote(r.Tree.Redact("+ "+line)))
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
			lines = lists.AppendNew(lines, phrase.Quote(r.Tree.Redact(path))+": a line with gitleaks:allow changes")
		}
	}
	return lines, nil
}
