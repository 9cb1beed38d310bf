// Package describe writes the title and the description of a task's pull request. It does no I/O.
package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	// GitHub takes 65,536 characters in all, and the rest of them are people's.
	longestBlock = 30_000
	// The forges take 255, with the prefix of a draft.
	longestTitle = 240
)

// Commit is one of a task's commits. Its texts are single lines, and have been scanned.
type Commit struct {
	Subject, Reason string
	// Lines counts those that it adds and removes.
	Lines int
}

// Story is a task's commits, oldest first.
type Story []Commit

// Title is the subject of the commit with the most changed lines, and of the earliest on a tie.
func (s Story) Title() string {
	if len(s) == 0 {
		return ""
	}
	return slices.MaxFunc(s, func(a, b Commit) int { return cmp.Compare(a.Lines, b.Lines) }).title()
}

func (c Commit) title() string {
	letters := []rune(c.Subject)
	return strings.TrimSpace(string(letters[:min(len(letters), longestTitle)]))
}

// Body is the block with a text around it. It takes the place of any block that the text has.
func (s Story) Body(text string) string {
	if before, after, found := aroundBlock(text); found {
		return before + s.block() + after
	}
	return strings.TrimLeft(withoutMarks(text)+"\n\n", "\n") + s.block()
}

// Update is the edit that keeps a request up to date. One without the block is a person's, and gets none.
func (s Story) Update(request forge.PullRequest) (edit forge.Edit) {
	if !HasBlock(request.Body) || len(s) == 0 {
		return edit
	}
	// A browser saves a description with CRLF.
	if body := s.Body(request.Body); strings.ReplaceAll(body, "\r", "") != strings.ReplaceAll(request.Body, "\r", "") {
		edit.Body = body
	}
	titleIsOurs := slices.ContainsFunc(s, func(c Commit) bool { return c.title() == request.Title })
	if request.State == ledger.Draft && titleIsOurs && s.Title() != request.Title {
		edit.Title = s.Title()
	}
	return edit
}

// block has one line for each commit, so that no text of theirs starts a line, as a command or a mark would.
func (s Story) block() string {
	var lines []string
	length := 0
	for i, commit := range slices.Backward(s) {
		line := "- " + commit.title()
		if commit.Reason != "" {
			line += " — " + commit.Reason
		}
		line = asText(line)
		if length += len(line) + 1; length > longestBlock {
			lines = append(lines, "- "+phrase.Count(i+1, "earlier commit"))
			break
		}
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return strings.Join(slices.Concat([]string{beginMark, "### Changes", ""}, lines, []string{"", endMark}), "\n")
}

// asText keeps a line of Markdown from opening HTML or loading an image. Plain spans of code stay as they are.
func asText(line string) string {
	escape := strings.NewReplacer("<", "&lt;", "![", "!&#91;").Replace
	parts := strings.Split(line, "`")
	if spansArePlain := len(parts)%2 == 1 && !strings.Contains(line, "``") && !strings.Contains(line, `\`); !spansArePlain {
		return escape(line)
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escape(parts[i])
	}
	return strings.Join(parts, "`")
}
