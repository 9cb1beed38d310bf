package track

import (
	"context"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
)

const maxStashes = 50

// versions are a person's unpublished changes that are kept in commits or stashes.
type versions struct {
	exact map[git.Change]bool
	// applied are the files that count in any version, because git may have merged the change in.
	applied map[string]bool
}

func newVersions(changes []git.Change, applied func(git.Change) bool) *versions {
	v := &versions{map[git.Change]bool{}, map[string]bool{}}
	for _, change := range changes {
		v.exact[git.Change{Path: change.Path, New: git.Entry{ID: change.New.ID}}] = change.New.Exists()
		v.applied[change.Path] = v.applied[change.Path] || applied(change)
	}
	return v
}

func (v *versions) has(path string, content git.ID) bool {
	return v.applied[path] || v.exact[git.Change{Path: path, New: git.Entry{ID: content}}]
}

// findRestored marks the edits that a command took from a stash, or from a commit that a person has not pushed.
func (t *Tracker) findRestored(ctx context.Context, c *shellEffects) error {
	var picked *versions
	for i, e := range c.edits {
		stashed, err := t.stashed(ctx, c)
		if err != nil {
			return err
		}
		if stashed.has(e.Path, e.After.Digest) {
			c.edits[i].Mixed = hold.FromStash
		}
		// A squash, a cherry-pick and a checkout of files all stage what they bring.
		now := c.after.Dirty[e.Path]
		if now.Index == now.Head {
			continue
		}
		if picked == nil {
			merged := t.Tree.Repo.HasPickedChanges()
			if _, picked, err = t.personsBranches(ctx, c, c.after.Head.Commit, func(git.Change) bool { return merged }); err != nil {
				return err
			}
		}
		if picked.has(e.Path, now.Index.ID) {
			c.edits[i].Mixed = hold.FromUnpushedCommit
		}
	}
	return nil
}

// stashed returns what the stashes held before a command. One that is gone was popped.
func (t *Tracker) stashed(ctx context.Context, c *shellEffects) (*versions, error) {
	if c.stashed != nil {
		return c.stashed, nil
	}
	var changes []git.Change
	var left []git.Stash
	var err error
	if len(c.before.Stashes) > 0 {
		changes, err = t.Tree.Repo.StashChanges(ctx, c.before.Stashes)
		if err == nil && c.after.Refs[git.StashRef] != "" {
			left, err = t.Tree.Repo.Stashes(ctx, 2*maxStashes)
		}
	}
	c.stashed = newVersions(changes, func(change git.Change) bool {
		return c.appliesStash || !slices.ContainsFunc(left, func(s git.Stash) bool { return s.ID == change.Commit || s.Untracked == change.Commit })
	})
	return c.stashed, err
}

// personsBranches returns the unpushed commits that people had on any branch before a command, less those under tip.
func (t *Tracker) personsBranches(ctx context.Context, c *shellEffects, tip git.ID, applied func(git.Change) bool) ([]git.Commit, *versions, error) {
	branches := maps.Clone(c.before.Refs)
	delete(branches, git.StashRef)
	commits, err := t.personsCommits(ctx, c, slices.Collect(maps.Values(branches)), tip)
	if err != nil {
		return nil, nil, err
	}
	changes, err := t.Tree.Repo.CommitChanges(ctx, git.IDs(commits), git.NoRenames)
	return commits, newVersions(changes, applied), err
}

// personsCommits lists the unpushed commits that are under from, are not under tip, and are no turn's.
func (t *Tracker) personsCommits(ctx context.Context, c *shellEffects, from []git.ID, tip git.ID) ([]git.Commit, error) {
	commits, err := t.Tree.Repo.Log(ctx, git.Range{From: from, Not: []git.ID{tip}, NotOnRemotes: "*", Limit: maxCommitsOfCall})
	return slices.DeleteFunc(commits, func(commit git.Commit) bool {
		record := t.knownCommit(ctx, c, commit.ID)
		return record != nil && record.Blocked == ""
	}), err
}
