package git

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Change is the difference between two versions of one path.
type Change struct {
	Path string
	// RenamedFrom is the path that Old had, if it was another.
	RenamedFrom string
	Old, New    Entry
	// Commit is set only by CommitChanges.
	Commit ID
}

// Renames says whether a diff pairs deleted and added files.
type Renames string

// The choices of Renames.
const (
	FindRenames Renames = "--find-renames"
	NoRenames   Renames = "--no-renames"
)

var rawDiff = []string{"--raw", "-z", "--no-abbrev", "--ignore-submodules=dirty"}

// Staged compares a commit, or nothing, with the index. What `git add -N` announced is an empty file.
func (r *Repo) Staged(ctx context.Context, base ID, renames Renames) ([]Change, error) {
	return r.diff(ctx, []string{"diff-index", "--cached", string(renames)}, base)
}

// WorktreeRenames finds the renames between a commit and the worktree's copies
// of the files in the index. It stores no object.
func (r *Repo) WorktreeRenames(ctx context.Context, base ID) ([]Change, error) {
	return r.diff(ctx, []string{"diff-index", "--diff-filter=R", string(FindRenames)}, base)
}

// Between compares two commits or trees; either may be empty.
func (r *Repo) Between(ctx context.Context, from, to ID, renames Renames) ([]Change, error) {
	if renames == NoRenames {
		// diff-tree reads the whole index, which only a search for renames can need, for attributes.
		r = r.UsingIndex(filepath.Join(r.Dir, "no-index"))
	}
	return r.diff(ctx, []string{"diff-tree", "-r", string(renames)}, from, to)
}

func (r *Repo) diff(ctx context.Context, args []string, trees ...ID) ([]Change, error) {
	out, err := r.onTrees(ctx, slices.Concat(args, rawDiff), trees...)
	if err != nil {
		return nil, err
	}
	return parseRawDiff(out)
}

func (r *Repo) onTrees(ctx context.Context, args []string, trees ...ID) ([]byte, error) {
	for _, tree := range trees {
		tree, err := r.orEmptyTree(ctx, tree)
		if err != nil {
			return nil, err
		}
		args = append(args, string(tree))
	}
	return r.output(ctx, append(args, "--")...)
}

// CommitChanges returns what each commit changes. For a merge that is the files
// that differ from every parent, compared with the first.
func (r *Repo) CommitChanges(ctx context.Context, commits []ID, renames Renames) ([]Change, error) {
	return r.diffEach(ctx, joinLines("", commits), "-c", string(renames))
}

// FirstParentChanges returns how each commit differs from its first parent. For a stash, that is what applying it would change.
func (r *Repo) FirstParentChanges(ctx context.Context, commits []Commit) ([]Change, error) {
	var pairs []byte
	for _, commit := range commits {
		pairs = append(pairs, strings.TrimSpace(string(commit.ID+" "+commit.Parent()))+"\n"...)
	}
	return r.diffEach(ctx, pairs, string(NoRenames))
}

// diffEach has git compare the commit of each line with the parents that follow it there, or else with its own.
func (r *Repo) diffEach(ctx context.Context, lines []byte, flags ...string) ([]Change, error) {
	if len(lines) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, command{args: slices.Concat([]string{"diff-tree", "--stdin", "-r", "--root"}, flags, rawDiff), stdin: lines})
	if err != nil {
		return nil, err
	}
	return parseRawDiff(out.stdout)
}

func parseRawDiff(out []byte) ([]Change, error) {
	changes, _, err := parseRawRecords(out)
	return changes, err
}

// parseRawRecords reads records of the form ":MODE MODE ID ID STATUS", with one more
// colon, mode and id for each further parent, and the commit ids between them.
func parseRawRecords(out []byte) (changes []Change, unmerged bool, err error) {
	var commit ID
	for records := splitNUL(out); len(records) > 0; {
		header := strings.TrimLeft(records[0], ":")
		parents := len(records[0]) - len(header)
		if parents == 0 {
			commit, records = ID(header), records[1:]
			continue
		}
		fields := strings.Fields(header)
		paths := 1
		if parents == 1 && len(fields) == 5 && fields[4][0] == 'R' {
			paths = 2
		}
		if len(fields) != 2*parents+3 || len(records) <= paths {
			return nil, false, fmt.Errorf("git printed an unknown diff record %q", records[0])
		}
		change := Change{
			Path: records[paths], Commit: commit,
			Old: parseEntry(fields[0], fields[parents+1]), New: parseEntry(fields[parents], fields[2*parents+1]),
		}
		if paths == 2 {
			change.RenamedFrom = records[1]
		}
		if records = records[paths+1:]; fields[len(fields)-1] == "U" {
			unmerged = true
		} else {
			changes = append(changes, change)
		}
	}
	return changes, unmerged, nil
}

// StagedPatch returns the difference between a commit and the index as text.
func (r *Repo) StagedPatch(ctx context.Context, base ID) ([]byte, error) {
	return r.onTrees(ctx, []string{"diff-index", "--cached", "--patch", string(FindRenames)}, base)
}

// PathsChanging lists the files in which a line that matches a regular expression is added or removed.
func (r *Repo) PathsChanging(ctx context.Context, from, to ID, pattern string) ([]string, error) {
	out, err := r.onTrees(ctx, []string{"diff-tree", "-r", "-z", "--name-only", "--no-textconv", "--text", "-G" + pattern}, from, to)
	return splitNUL(out), err
}

// Modified lists the files that differ from their entries in the index, whose stat data must be fresh.
func (r *Repo) Modified(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, "diff-files", "--name-only", "-z")
	return splitNUL(out), err
}

// ChangedFiles lists the tracked files, but no submodules, whose content differs from a commit's after the user's filters. It may write the index.
func (r *Repo) ChangedFiles(ctx context.Context, commit ID) ([]string, error) {
	tree, err := r.orEmptyTree(ctx, commit)
	if err != nil {
		return nil, err
	}
	return r.records(ctx, command{
		args:   []string{"diff", "--name-only", "-z", string(NoRenames), "--no-ext-diff", "--ignore-submodules=all", string(tree), "--"},
		config: []string{"diff.autoRefreshIndex=true"},
	})
}
