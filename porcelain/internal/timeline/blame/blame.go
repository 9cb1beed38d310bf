// Package blame leads from each line of a file to the turn that wrote it.
//
// git says which commit has a line. The timeline knows most about that commit, and its trailers serve in any other clone.
package blame

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Line is one line of a file, with who wrote it.
type Line struct {
	Line int `json:"line"`
	// Turn and Session are empty for a person's line.
	Turn    string `json:"turn"`
	Session string `json:"session"`
	// Among lists all the turns of a commit that has several, where nothing tells them apart. Turn is then the last.
	Among []string `json:"among,omitempty"`
	// Commit is empty for an uncommitted line.
	Commit  git.ID    `json:"commit"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date,omitzero"`
	Subject string    `json:"subject"`
	Text    string    `json:"text"`
}

// File blames the worktree's copy of a file, or the parts of it that some ranges of git blame -L name.
func File(ctx context.Context, browser *browse.Browser, path string, ranges []string) ([]Line, error) {
	b := &blamer{Browser: browser, commits: map[git.ID]git.Commit{}, touching: map[string][]*turn{}, tasks: map[string][][]git.BlamedLine{}, squashes: map[squashKey]taskLines{}}
	blamed, err := b.inWorktree(ctx, path, ranges)
	if err == nil {
		err = b.readCommits(ctx, blamed)
	}
	if err != nil {
		return nil, err
	}
	lines := make([]Line, len(blamed))
	for i, line := range blamed {
		if lines[i], err = b.explain(ctx, line); err != nil {
			return nil, err
		}
		lines[i].Line, lines[i].Commit, lines[i].Text = line.Number, line.Commit, line.Text
		lines[i].Subject = browser.Tree.Mask(lines[i].Subject)
	}
	redactAll(lines, browser.Tree.Redact)
	return lines, nil
}

// redactAll reads the lines together, since a key may span several.
func redactAll(lines []Line, redact func(string) string) {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	redacted := strings.Split(redact(strings.Join(texts, "\n")), "\n")
	if len(redacted) == len(lines) {
		for i := range lines {
			lines[i].Text = redacted[i]
		}
		return
	}
	// A key has taken its line breaks with it, so only the lines that have come through whole are shown.
	whole := map[string]bool{}
	for _, text := range redacted {
		whole[text] = true
	}
	for i, line := range lines {
		if !whole[line.Text] {
			lines[i].Text = "[redacted]"
		}
	}
}

type blamer struct {
	*browse.Browser
	commits  map[git.ID]git.Commit
	touching map[string][]*turn
	tasks    map[string][][]git.BlamedLine
	squashes map[squashKey]taskLines
}

// inWorktree also takes an untracked file, which git blames only once an index has it.
func (b *blamer) inWorktree(ctx context.Context, path string, ranges []string) ([]git.BlamedLine, error) {
	repo := b.Tree.Repo
	lines, failure := repo.Blame(ctx, "", path, ranges)
	if failure == nil || timeline.IsSecret(b.Tree, path) {
		return lines, failure
	}
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "hermes-git-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	repo = repo.UsingIndex(filepath.Join(dir, "index"))
	if repo.SetEntries(ctx, map[string]git.Entry{path: {Mode: git.Regular, ID: objectid.Of(nil, head.Commit)}}) != nil {
		return nil, failure
	}
	return repo.Blame(ctx, "", path, ranges)
}

func (b *blamer) readCommits(ctx context.Context, lines []git.BlamedLine) error {
	ids := make([]git.ID, len(lines))
	for i, line := range lines {
		ids[i] = line.Commit
	}
	slices.Sort(ids)
	commits, err := b.Tree.Repo.Commits(ctx, slices.Compact(ids))
	for _, commit := range commits {
		b.commits[commit.ID] = commit
	}
	return err
}

func (b *blamer) explain(ctx context.Context, line git.BlamedLine) (Line, error) {
	turns, err := b.turnsTouching(ctx, line.Path)
	if err != nil {
		return Line{}, err
	}
	if line.Commit == "" {
		if i := slices.IndexFunc(turns, func(t *turn) bool { return t.waits && t.wrote(line.Text) }); i >= 0 {
			return Line{Turn: turns[i].ID, Session: turns[i].Session, Date: turns[i].Ended, Subject: turns[i].Subject}, nil
		}
		return Line{}, nil
	}
	if !slices.ContainsFunc(turns, func(t *turn) bool { return slices.Contains(t.Commits, line.Commit) }) {
		if line, err = b.beforeSquash(ctx, line, turns); err != nil {
			return Line{}, err
		}
	}
	return whoWrote(line.Text, b.commits[line.Commit], turns), nil
}

// whoWrote decides among a commit's turns and its author. The turns are those that changed the file, newest first.
func whoWrote(text string, commit git.Commit, turns []*turn) Line {
	line := Line{Author: commit.Author.Name, Date: commit.Authored().UTC(), Subject: commit.Subject()}
	sessions, named := message.Trailers(commit.Message)
	for _, t := range turns {
		if (slices.Contains(t.Commits, commit.ID) || slices.Contains(named, t.ID)) && t.wrote(text) {
			line.Turn, line.Session = t.ID, t.Session
			if !slices.Contains(t.Commits, commit.ID) && len(named) > 1 {
				line.Subject = t.Subject
			}
			return line
		}
	}
	if len(sessions) > 0 {
		line.Session = sessions[len(sessions)-1]
	}
	if len(named) > 0 {
		line.Turn = named[len(named)-1]
	}
	if len(named) > 1 {
		line.Among = named
	}
	return line
}

// turn is a recorded turn that changed the file.
type turn struct {
	browse.Turn
	// waits is true if it has left the file uncommitted in this worktree.
	waits bool
	// added returns the lines that it added, or nil if there is no copy.
	added func() timeline.Lines
}

// wrote takes a blank line for the turn's, since those are not counted.
func (t *turn) wrote(text string) bool {
	lines, added := timeline.Gained(nil, []byte(text)), t.added()
	for hash := range lines {
		return added == nil || added[hash] > 0
	}
	return true
}

func (b *blamer) turnsTouching(ctx context.Context, path string) ([]*turn, error) {
	if turns, known := b.touching[path]; known {
		return turns, nil
	}
	entries, err := b.Touching(ctx, path)
	b.touching[path] = nil
	for _, entry := range entries {
		isPath := func(file timeline.File) bool { return file.Path == ledger.Path(path) }
		waiting := entry.Ended == nil || slices.ContainsFunc(entry.Uncommitted(), isPath)
		b.touching[path] = append(b.touching[path], &turn{
			Turn:  b.Describe(ctx, entry),
			waits: waiting && !entry.Undone && b.Store.IsHere(entry.Origin),
			added: sync.OnceValue(func() timeline.Lines { return b.Added(ctx, entry, path) }),
		})
	}
	return b.touching[path], err
}
