package blame

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
)

type squashKey struct {
	commit git.ID
	path   string
}

// taskLines are the lines that a task's own commits wrote, by their text and in order.
type taskLines map[string][]git.BlamedLine

// take returns the next line with a text. The last one serves again, since a range may have begun anywhere.
func (t taskLines) take(text string) (git.BlamedLine, bool) {
	lines := t[text]
	if len(lines) == 0 {
		return git.BlamedLine{}, false
	}
	if len(lines) > 1 {
		t[text] = lines[1:]
	}
	return lines[0], true
}

// beforeSquash returns a line as the task had it, if its commit is the squash of a task whose commits are still here.
func (b *blamer) beforeSquash(ctx context.Context, line git.BlamedLine, turns []*turn) (git.BlamedLine, error) {
	key := squashKey{line.Commit, line.Path}
	if _, known := b.squashes[key]; !known {
		task, err := b.findTask(ctx, key, turns)
		if err != nil {
			return line, err
		}
		b.squashes[key] = task
	}
	if original, found := b.squashes[key].take(line.Text); found {
		return original, nil
	}
	return line, nil
}

// findTask looks for the newest turn whose branch had written what a commit adds to a file.
func (b *blamer) findTask(ctx context.Context, key squashKey, turns []*turn) (taskLines, error) {
	tasks, err := b.tasksOf(ctx, key.path, turns)
	if err != nil || len(tasks) == 0 {
		return nil, err
	}
	var squash origin.Diff
	squash.Old, err = b.linesAt(ctx, b.commits[key.commit].Parent(), key.path)
	if err != nil {
		return nil, err
	}
	squash.New, err = b.linesAt(ctx, key.commit, key.path)
	if err != nil {
		return nil, err
	}
	for _, lines := range tasks {
		var text strings.Builder
		task := taskLines{}
		for _, line := range lines {
			text.WriteString(line.Text + "\n")
			task[line.Text] = append(task[line.Text], line)
		}
		if origin.Carries(squash, origin.Diff{Old: origin.Lines{}, New: origin.LinesOf([]byte(text.String()))}, false) {
			return task, b.readCommits(ctx, lines)
		}
	}
	return nil, nil
}

func (b *blamer) linesAt(ctx context.Context, commit git.ID, path string) (origin.Lines, error) {
	files, err := b.Tree.Repo.FilesAt(ctx, commit, path)
	return origin.LinesOf(files[path]), err
}

// A task that was merged long ago has lost its commits anyway.
const mostTasks = 50

// tasksOf returns, for each turn whose last commit HEAD lacks, the lines that its branch had written by then.
func (b *blamer) tasksOf(ctx context.Context, path string, turns []*turn) ([][]git.BlamedLine, error) {
	if tasks, known := b.tasks[path]; known {
		return tasks, nil
	}
	var tips []git.ID
	for _, t := range turns {
		if len(t.Commits) > 0 && t.State != browse.Undone {
			tips = append(tips, t.Commits[len(t.Commits)-1])
		}
	}
	repo := b.Tree.Repo
	present, err := repo.Commits(ctx, tips)
	if err != nil {
		return nil, err
	}
	unmerged, err := repo.Log(ctx, git.Range{From: git.IDs(present), Not: []git.ID{"HEAD"}})
	own := map[git.ID]bool{}
	for _, commit := range unmerged {
		own[commit.ID] = true
	}
	tips = slices.DeleteFunc(tips, func(tip git.ID) bool { return !own[tip] })
	b.tasks[path] = nil
	for _, tip := range tips[:min(len(tips), mostTasks)] {
		lines, _ := repo.Blame(ctx, tip, path, nil) // The turn may have deleted the file.
		b.tasks[path] = append(b.tasks[path], slices.DeleteFunc(lines, func(line git.BlamedLine) bool { return !own[line.Commit] }))
	}
	return b.tasks[path], err
}
