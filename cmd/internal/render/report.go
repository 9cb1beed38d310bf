package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Report writes a scan or a review as plain text or as Markdown.
type Report struct {
	Writer
	Markdown bool
}

// Scan writes the findings, the flags and the verdict.
func (r Report) Scan(report porcelain.ScanReport) {
	r.findings(report)
	r.verdict(report)
}

// Review writes all that safe-push would publish.
func (r Report) Review(review porcelain.Review) {
	target := "committed here only"
	if review.Target != "" {
		target = "pushed to " + r.Code(review.Target)
	}
	r.Line("%s on %s, to be %s", r.Code(string(review.Path)), r.Code(review.Branch), target)

	var files, commits [][]string
	added, deleted := 0, 0
	for _, file := range review.Files {
		change := fmt.Sprintf("+%d -%d", file.Added, file.Deleted)
		if file.Binary {
			change = "binary"
		}
		files, added, deleted = append(files, []string{r.Code(string(file.Path)), change}), added+file.Added, deleted+file.Deleted
	}
	noun := "files"
	if len(files) == 1 {
		noun = "file"
	}
	r.table(fmt.Sprintf("Changes: %d %s, +%d -%d", len(files), noun, added, deleted), []string{"file", "lines"}, files)
	for _, commit := range review.Commits {
		commits = append(commits, []string{r.Code(commit.ID.Short()), r.Code(commit.Subject)})
	}
	r.table("Unpushed commits", []string{"commit", "subject"}, commits)
	r.block("Changes to what the scanner allows", review.Loosened)
	r.findings(review.ScanReport)
	if review.Message != "" {
		r.block("Commit message", strings.Split(review.Message, "\n"))
	}
	r.verdict(review.ScanReport)
}

// Line writes a paragraph of one line.
func (r Report) Line(format string, args ...any) { fmt.Fprintf(r.Out, format+"\n\n", args...) }

func (r Report) findings(report porcelain.ScanReport) {
	var rows [][]string
	var allowLines []string
	for _, finding := range report.Findings {
		state := "found"
		if finding.Allowed {
			state = "known"
		} else if line := finding.AllowLine(); !slices.Contains(allowLines, line) && len(allowLines) < 10 && finding.Rule != string(porcelain.HeldAgentState) {
			allowLines = append(allowLines, line)
		}
		what := finding.Summary
		if finding.Redacted != "" {
			what += " " + r.Code(finding.Redacted)
		}
		rows = append(rows, []string{state, r.Code(place(finding)), string(finding.Category), r.Code(finding.Rule), what})
	}
	r.table("Findings", []string{"state", "where", "category", "rule", "looks like"}, rows)
	if report.Verdict == porcelain.Blocked {
		r.block("If a finding is wrong, add its line to "+filters.AllowlistFile, allowLines)
	}
	if report.ReadmeAudit {
		r.Line("%s: skills, knowledge or AGENTS.md change, so check that the README still describes them.", r.Code("README_AUDIT_REQUIRED"))
	}
	var memories []string
	for _, path := range report.PIIReview {
		memories = append(memories, string(path))
	}
	r.block("PII review: read these for personal data", memories)
}

func place(finding scan.Finding) string {
	where := cmp.Or(Name(finding.Path), "commit message")
	if finding.Member != "" {
		where += "!" + Name(finding.Member)
	}
	if finding.Line > 0 {
		where += fmt.Sprintf(":%d", finding.Line)
	}
	return strings.TrimSpace(git.ID(finding.Commit).Short() + " " + where)
}

func (r Report) verdict(report porcelain.ScanReport) {
	known := 0
	for _, finding := range report.Findings {
		if finding.Allowed {
			known++
		}
	}
	word := string(report.Verdict)
	switch {
	case r.Markdown:
		word = "**" + word + "**"
	case report.Verdict == porcelain.Clean:
		word = r.paint(green, word)
	default:
		word = r.paint(red, word)
	}
	fmt.Fprintf(r.Out, "Verdict: %s (%d found, %d known)\n", word, len(report.Findings)-known, known)
}

func (r Report) heading(title string) {
	if r.Markdown {
		r.Line("**%s**", title)
	} else {
		fmt.Fprintln(r.Out, title)
	}
}

func (r Report) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	r.heading(title)
	defer fmt.Fprintln(r.Out)
	if r.Markdown {
		for _, row := range append([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows...) {
			for _, cell := range row {
				fmt.Fprintf(r.Out, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
			}
			fmt.Fprintln(r.Out, "|")
		}
		return
	}
	columns := tabwriter.NewWriter(r.Out, 0, 0, 2, ' ', 0)
	defer columns.Flush()
	for _, row := range rows {
		fmt.Fprintln(columns, "  "+strings.Join(row, "\t"))
	}
}

// block writes lines verbatim. Indented, they are code in Markdown whatever they hold.
func (r Report) block(title string, lines []string) {
	if len(lines) == 0 {
		return
	}
	r.heading(title)
	margin := "  "
	if r.Markdown {
		margin = "    "
	}
	for _, line := range lines {
		fmt.Fprintln(r.Out, margin+Name(line))
	}
	fmt.Fprintln(r.Out)
}

// Code keeps users' text from being read as Markdown, with a fence longer than any in it.
func (r Report) Code(text string) string {
	text = Name(text)
	if !r.Markdown {
		return text
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if first, _ := utf8.DecodeRuneInString(text); first == '`' || strings.HasSuffix(text, "`") {
		text = " " + text + " "
	}
	return fence + text + fence
}
