package review

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Allowance is what it takes to let some files through.
type Allowance struct {
	// Lines are for the allowlist, and Findings are what they allow.
	Lines    []string
	Findings []scan.Finding
	// Held are those of the files that turns changed, and that the scanner holds.
	Held []string
}

// Allowance finds what the committed allowlist does not allow at or under some paths: in
// the uncommitted changes, and in the turns' unpushed commits. The path "." is the whole worktree.
func (r *Reviewer) Allowance(ctx context.Context, paths []string) (Allowance, error) {
	chosen := func(file string) bool { return filters.Covers(file, paths...) }
	l, err := r.Tree.Store.Read(ctx)
	if err != nil {
		return Allowance{}, err
	}
	head, err := r.Tree.Repo.Head(ctx)
	if err != nil {
		return Allowance{}, err
	}
	changes, err := r.unpublishedChanges(ctx, l, head, chosen)
	if err != nil {
		return Allowance{}, err
	}
	options, err := r.Screener.OptionsAt(ctx, head.Commit, nil)
	if err != nil {
		return Allowance{}, err
	}
	options.Digests = true
	policy, err := scan.New(options)
	if err != nil {
		return Allowance{}, err
	}

	var a Allowance
	held := map[string]bool{}
	err = r.Screener.Scan(ctx, policy, changes, func(change screen.Scanned) {
		findings := slices.DeleteFunc(change.Findings, func(f scan.Finding) bool { return f.Allowed })
		for _, name := range []string{change.Path, change.RenamedFrom} {
			if name == "" {
				continue
			}
			record := holdOf(l, name)
			if change.Commit == "" && record != nil && hold.Stored(record).Allowable() {
				held[name] = true
			}
			// The scanner looks at new names only. A tracked file, the old name of a rename and a copy are held for a name too.
			byName := r.Screener.ByName(policy, name, change.Old.Exists(), change.Change)
			isCopy := record != nil && record.Copy != "" && !policy.AllowsName(name)
			if (isCopy || byName != nil && byName.Reason == hold.SecretName) && !hasNameFinding(findings, name) {
				findings = append(findings, scan.NameFinding(name))
			}
		}
		a.Findings = append(a.Findings, findings...)
	})
	a.Lines, a.Held = scan.NarrowestLines(a.Findings), slices.Sorted(maps.Keys(held))
	return a, err
}

func hasNameFinding(findings []scan.Finding, path string) bool {
	return slices.ContainsFunc(findings, func(f scan.Finding) bool {
		return f.Category == scan.SecretFile && f.Path == path && f.Member == "" && f.Rule != scan.RuleUnreadArchive
	})
}

func holdOf(l *ledger.Ledger, path string) *ledger.Hold {
	if claim := l.Claims[path]; claim != nil && claim.Hold != nil {
		return claim.Hold
	}
	return l.Withheld[path]
}

func (r *Reviewer) unpublishedChanges(ctx context.Context, l *ledger.Ledger, head git.Head, chosen func(string) bool) ([]git.Change, error) {
	var agents []git.ID
	for _, commit := range l.Unpushed() {
		if !commit.Own && commit.Branch == head.Branch {
			agents = append(agents, commit.ID)
		}
	}
	index, err := r.stageWhere(ctx, chosen)
	if err != nil {
		return nil, err
	}
	committed, committedErr := r.Tree.Repo.CommitChanges(ctx, agents, git.FindRenames)
	uncommitted, err := index.Staged(ctx, head.Commit, git.FindRenames)
	return slices.DeleteFunc(append(committed, uncommitted...), func(c git.Change) bool { return !chosen(c.Path) && !chosen(c.RenamedFrom) }), errors.Join(committedErr, err)
}
