package render

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/cmd/internal/when"
	"github.com/hermes-git/hermes-git/porcelain"
)

const (
	bold    colour = "1"
	cyan    colour = "36"
	added   colour = "32"
	removed colour = "31"
)

func stateColour(state porcelain.TurnState) colour {
	switch state {
	case porcelain.TurnPublished:
		return added
	case porcelain.TurnHeld, porcelain.TurnUnfinished:
		return red
	case porcelain.TurnOpen, porcelain.TurnUnpushed:
		return yellow
	}
	return plain
}

// A session's id is often a UUID, and a subject may be a whole paragraph.
const (
	longestSession = 24
	longestBranch  = 30
	longestSubject = 50
)

type cell struct {
	colour colour
	text   string
}

// Turns writes a line for each turn, in columns. The worktree has one only if there are several.
func Turns(w Writer, turns []porcelain.Turn, now time.Time) {
	several := slices.ContainsFunc(turns, func(turn porcelain.Turn) bool { return turn.Worktree != turns[0].Worktree })
	var rows [][]cell
	for _, turn := range turns {
		row := []cell{
			{yellow, Name(turn.ID)}, {plain, when.Ago(turn.Ended, now)}, {plain, shorten(Name(turn.Session), longestSession)},
			{cyan, shorten(Name(turn.Branch), longestBranch)}, {plain, lastCommit(turn)},
			{stateColour(turn.State), string(turn.State)}, {plain, shorten(inert(turn.Subject), longestSubject)}, {plain, w.size(turn.Files)},
		}
		if several {
			row = slices.Insert(row, 2, cell{plain, Name(filepath.Base(string(turn.Worktree)))})
		}
		rows = append(rows, row)
	}
	w.table(rows)
}

func lastCommit(turn porcelain.Turn) string {
	if len(turn.Commits) == 0 {
		return "-"
	}
	return Name(turn.Commits[len(turn.Commits)-1].Short())
}

// Blame writes a file as git blame does, with the turn in place of the commit, and the agent in place of the author.
func Blame(w Writer, lines []porcelain.BlamedLine) {
	const longestBlamed = 30
	var rows [][]cell
	for _, line := range lines {
		id, who, date := cell{plain, "-"}, cmp.Or(line.Session, line.Author, "Not committed"), ""
		switch {
		case len(line.Among) > 0:
			id = cell{yellow, Name(line.Turn) + "?"}
		case line.Turn != "":
			id = cell{yellow, Name(line.Turn)}
		case line.Commit != "":
			id.text = line.Commit.Short()
		}
		if !line.Date.IsZero() {
			date = line.Date.Local().Format(time.DateOnly)
		}
		number := fmt.Sprintf("%*d) ", len(strconv.Itoa(lines[len(lines)-1].Line)), line.Line)
		rows = append(rows, []cell{
			id, {plain, shorten(inert(who), longestSession)}, {plain, date}, {cyan, shorten(inert(line.Subject), longestBlamed)},
			{plain, number + inert(strings.TrimSuffix(line.Text, "\r"))},
		})
	}
	w.table(rows)
}

func (w Writer) table(rows [][]cell) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, c := range row {
			widths[i] = max(widths[i], columns(c.text))
		}
	}
	for _, row := range rows {
		for i, c := range row[:len(row)-1] {
			fmt.Fprint(w.Out, w.paint(c.colour, c.text), strings.Repeat(" ", widths[i]-columns(c.text)+2))
		}
		fmt.Fprintln(w.Out, row[len(row)-1].text)
	}
}

// columns is how wide a terminal shows a text.
func columns(text string) (n int) {
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Mn, r):
		case unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana):
			n += 2
		default:
			n++
		}
	}
	return n
}

func shorten(text string, length int) string {
	if utf8.RuneCountInString(text) <= length {
		return text
	}
	return string([]rune(text)[:length-1]) + "…"
}

func (w Writer) size(files []porcelain.TurnFile) string {
	var total porcelain.TurnFile
	for _, file := range files {
		total.Added, total.Removed = total.Added+file.Added, total.Removed+file.Removed
	}
	if len(files) == 1 {
		return "1 file " + w.lines(total)
	}
	return fmt.Sprintf("%d files %s", len(files), w.lines(total))
}

func (w Writer) lines(file porcelain.TurnFile) string {
	return w.paint(added, fmt.Sprint("+", file.Added)) + " " + w.paint(removed, fmt.Sprint("-", file.Removed))
}

// Turn writes one turn as git show writes a commit.
func Turn(w Writer, turn porcelain.Turn, stat bool, now time.Time) {
	fmt.Fprintf(w.Out, "%s (%s)\n", w.paint(yellow, "turn "+Name(turn.ID)), w.paint(stateColour(turn.State), string(turn.State)))
	fmt.Fprintf(w.Out, "Session:  %s\nWorktree: %s\n", Name(turn.Session), Name(turn.Worktree))
	if turn.Branch != "" {
		fmt.Fprintf(w.Out, "Branch:   %s\n", Name(turn.Branch))
	}
	fmt.Fprintf(w.Out, "Date:     %s (%s)\n", turn.Ended.Local().Format("Mon Jan 2 15:04:05 2006 -0700"), when.Ago(turn.Ended, now))
	for _, commit := range turn.Commits {
		fmt.Fprintf(w.Out, "Commit:   %s\n", Name(commit.Short()))
	}
	fmt.Fprintf(w.Out, "\n    %s\n\n", inert(turn.Subject))
	if !stat {
		for _, file := range turn.Files {
			w.diff(file.Diff)
		}
		return
	}
	var rows [][]cell
	for _, file := range turn.Files {
		size := w.lines(file)
		if file.NoCopy != "" {
			size = "no copy: " + file.NoCopy
		}
		rows = append(rows, []cell{{plain, " " + Name(file.Path)}, {plain, "| " + size}})
	}
	w.table(rows)
	fmt.Fprintln(w.Out, "", w.size(turn.Files))
}

func (w Writer) diff(text string) {
	inHunks := false
	for line := range strings.Lines(text) {
		c := plain
		inHunks = inHunks || strings.HasPrefix(line, "@@")
		switch {
		case !inHunks:
			c = bold
		case line[0] == '@':
			c = cyan
		case line[0] == '+':
			c = added
		case line[0] == '-':
			c = removed
		}
		fmt.Fprintln(w.Out, w.paint(c, inert(strings.TrimSuffix(line, "\n"))))
	}
}

// inert spells out whatever could move the cursor or reorder the line. Tabs and unusual spaces stay.
func inert(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\t' && (unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
