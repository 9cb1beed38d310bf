package git

import (
	"context"
	"strconv"
	"strings"
)

// CommitStat is the size of a commit.
type CommitStat struct {
	// Paths has both names of a renamed file.
	Paths []string
	// Lines counts those that are added or removed. A rename alone has none.
	Lines int
}

// CommitStats measures commits that are no merges.
func (r *Repo) CommitStats(ctx context.Context, commits []ID) (map[ID]CommitStat, error) {
	out, err := r.run(ctx, command{args: []string{"diff-tree", "--stdin", "-r", "--root", "-z", "--numstat", "--find-renames"}, stdin: joinLines("", commits)})
	stats := map[ID]CommitStat{}
	var commit ID
	for records := splitNUL(out.stdout); len(records) > 0; records = records[1:] {
		fields := strings.SplitN(records[0], "\t", 3)
		if len(fields) != 3 {
			commit = ID(records[0])
			continue
		}
		paths := fields[2:]
		if isRename := fields[2] == "" && len(records) > 2; isRename {
			paths, records = records[1:3], records[2:]
		}
		added, _ := strconv.Atoi(fields[0])
		removed, _ := strconv.Atoi(fields[1])
		stats[commit] = CommitStat{append(stats[commit].Paths, paths...), stats[commit].Lines + added + removed}
	}
	return stats, err
}

// FileStat counts a file's added and deleted lines.
type FileStat struct {
	Path           string
	Added, Deleted int
	Binary         bool
}

// Stat counts the changed lines between two commits or trees.
func (r *Repo) Stat(ctx context.Context, from, to ID) ([]FileStat, error) {
	out, err := r.onTrees(ctx, []string{"diff-tree", "-r", "-z", "--numstat", string(NoRenames)}, from, to)
	var stats []FileStat
	for _, record := range splitNUL(out) {
		if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 {
			added, _ := strconv.Atoi(fields[0])
			deleted, _ := strconv.Atoi(fields[1])
			stats = append(stats, FileStat{fields[2], added, deleted, fields[0] == "-"})
		}
	}
	return stats, err
}
