package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// BlamedLine is a line of a file, with the commit that wrote it.
type BlamedLine struct {
	Number int
	Text   string
	// Commit is empty for an uncommitted line. Path is the name that the file had there.
	Commit ID
	Path   string
}

// Blame reads a file of a commit or, with none, of the worktree. The ranges are those of git blame -L.
func (r *Repo) Blame(ctx context.Context, commit ID, path string, ranges []string) ([]BlamedLine, error) {
	args := []string{"blame", "--porcelain", "--no-textconv"}
	for _, span := range ranges {
		args = append(args, "-L", span)
	}
	if commit != "" {
		args = append(args, string(commit))
	}
	out, err := r.output(ctx, append(args, "--", path)...)
	if err != nil {
		return nil, err
	}
	return parseBlame(string(out))
}

// parseBlame reads, for each line, a header, what is new about its commit, and the text after a tab.
func parseBlame(out string) (lines []BlamedLine, err error) {
	paths := map[ID]string{}
	var line BlamedLine
	for record := range strings.Lines(out) {
		record = strings.TrimSuffix(record, "\n")
		if line.Number == 0 {
			var id string
			if _, err := fmt.Sscan(record, &id, new(int), &line.Number); err != nil {
				return nil, fmt.Errorf("git blame printed an unknown record %q", record)
			}
			line.Commit = parseID(id)
		} else if path, ok := strings.CutPrefix(record, "filename "); ok {
			paths[line.Commit] = unquotePath(path)
		} else if text, ok := strings.CutPrefix(record, "\t"); ok {
			line.Text, line.Path = text, paths[line.Commit]
			lines, line = append(lines, line), BlamedLine{}
		}
	}
	return lines, nil
}

func unquotePath(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
