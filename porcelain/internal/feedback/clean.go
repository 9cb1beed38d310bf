package feedback

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxChecks, maxComments, maxWithheld = 200, 100, 20
	longestName, longestLink            = 120, 400
	longestComment, linesOfComment      = 2000, 40
	// A text is redacted well past where it is cut, so that the cut cannot hide a secret's start.
	longestRedacted = 64 << 10
)

// cleaner makes other people's text fit to be stored, shown, and given to a model.
type cleaner struct {
	redact func(string) string
	// reviewers are trusted whatever the forge says.
	reviewers []string
}

func (c cleaner) text(raw string) string {
	return strings.TrimSpace(c.redact(phrase.Visible(raw[:min(len(raw), longestRedacted)])))
}

func (c cleaner) name(raw string) string {
	return phrase.Shorten(strings.Join(strings.Fields(c.text(raw)), " "), longestName)
}

// link is "" for anything but a web address.
func (c cleaner) link(raw string) string {
	address, err := url.Parse(raw)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || len(raw) > longestLink {
		return ""
	}
	address.User = nil
	return strings.Join(strings.Fields(c.text(address.String())), "%20")
}

// mostUrgentFirst leaves out the checks that matter least, if there are too many.
func mostUrgentFirst(checks []forge.Check) []forge.Check {
	order := []ledger.CheckState{ledger.CheckFailed, ledger.CheckPending, ledger.CheckPassed}
	sorted := slices.SortedStableFunc(slices.Values(checks), func(a, b forge.Check) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.State), slices.Index(order, b.State)), cmp.Compare(a.Name, b.Name))
	})
	failed := len(sorted) - len(slices.DeleteFunc(slices.Clone(sorted), func(check forge.Check) bool { return check.State == ledger.CheckFailed }))
	// A flood of failures must not hide that some are still running.
	sorted = slices.Delete(sorted, min(failed, maxChecks/2), failed)
	return sorted[:min(len(sorted), maxChecks)]
}

func (c cleaner) check(check forge.Check) ledger.ForgeCheck {
	return ledger.ForgeCheck{Name: c.name(check.Name), State: check.State, URL: c.link(check.Link)}
}

// log keeps the lines that say why. The runner's own marks go first, since they could split a secret that has several lines.
func (c cleaner) log(raw string) string {
	var bare strings.Builder
	for line := range strings.Lines(raw) {
		if line = withoutRunnersMarks(line); strings.TrimSpace(line) != "" {
			bare.WriteString(line + "\n")
		}
	}
	return phrase.Why(strings.Split(strings.TrimSpace(c.redact(bare.String())), "\n"))
}

func withoutRunnersMarks(line string) string {
	// A terminal shows only what follows the last carriage return. GitLab hides the marks of its sections that way.
	line = strings.TrimRight(line, "\r\n")
	line = phrase.Visible(line[strings.LastIndexByte(line, '\r')+1:])
	stamp, rest, _ := strings.Cut(line, " ")
	if _, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
		line = rest
	}
	if line == "##[endgroup]" {
		return ""
	}
	return strings.TrimPrefix(line, "##[group]")
}

// comments keeps only the link of a stranger's, and puts those last, so that no number of them can push a reviewer's out.
func (c cleaner) comments(all []forge.Comment) []ledger.Comment {
	var kept, withheld []ledger.Comment
	for _, raw := range all {
		isListed := slices.ContainsFunc(c.reviewers, func(reviewer string) bool {
			return raw.Author != "" && strings.EqualFold(strings.TrimPrefix(reviewer, "@"), raw.Author)
		})
		comment := ledger.Comment{ID: raw.ID, Author: raw.Author, URL: raw.Link, WantsChanges: raw.WantsChanges}
		if raw.Trusted || isListed {
			comment.Path, comment.Line, comment.Body = raw.Path, raw.Line, raw.Body
			kept = append(kept, comment)
		} else {
			comment.Withheld = true
			withheld = append(withheld, comment)
		}
	}
	comments := slices.Concat(lists.Latest(kept, maxComments), lists.Latest(withheld, maxWithheld))
	for i, comment := range comments {
		comments[i] = c.comment(comment)
	}
	return comments
}

func (c cleaner) comment(comment ledger.Comment) ledger.Comment {
	body := c.text(comment.Body)
	if lines := strings.SplitN(body, "\n", linesOfComment+1); len(lines) > linesOfComment {
		body = strings.Join(append(lines[:linesOfComment], "…"), "\n")
	}
	comment.ID, comment.Author, comment.URL = phrase.Shorten(phrase.Visible(comment.ID), longestName), c.name(comment.Author), c.link(comment.URL)
	comment.Path, comment.Body = c.name(comment.Path), phrase.Shorten(body, longestComment)
	return comment
}
