package feedback

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A host may cut what a hook tells its model at 10,000 characters, and there are two of these notes.
const longestNote = 4000

// news is the part of a task's feedback that a session has not heard.
type news struct {
	failed             []ledger.ForgeCheck
	comments, withheld []ledger.Comment
	// keys are what the session remembers of all that stands, heard or not.
	keys []string
}

func newsOf(request ledger.Request, feedback ledger.Feedback, heard []string) (n news) {
	isNew := func(parts ...any) bool {
		key := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendln(nil, request.Number, parts)))
		n.keys = append(n.keys, key)
		return !slices.Contains(heard, key)
	}
	for _, check := range feedback.ChecksIn(ledger.CheckFailed) {
		if isNew(feedback.Commit, check.Name) {
			n.failed = append(n.failed, check)
		}
	}
	for _, comment := range feedback.Comments {
		switch {
		case !isNew(comment.ID, comment.Withheld):
		case comment.Withheld:
			n.withheld = append(n.withheld, comment)
		default:
			n.comments = append(n.comments, comment)
		}
	}
	return n
}

func (n news) isEmpty() bool { return len(n.failed)+len(n.comments)+len(n.withheld) == 0 }

// item is a line of ours over other people's text.
type item struct{ heading, quote string }

func checkItems(checks []ledger.ForgeCheck) (items []item) {
	for _, check := range checks {
		items = append(items, item{strings.TrimSpace(phrase.Excerpt(check.Name) + " " + check.URL), check.Log})
	}
	return items
}

func commentItems(comments []ledger.Comment) (items []item) {
	for _, comment := range comments {
		heading := phrase.Quote(comment.Author)
		switch {
		case comment.Withheld:
			heading = "someone who is not known to be a reviewer"
		case comment.WantsChanges:
			heading += " requests changes"
		case comment.Path != "":
			heading += " on " + phrase.Excerpt(comment.Place())
		}
		items = append(items, item{strings.TrimSpace(heading + " " + comment.URL), comment.Body})
	}
	return items
}

// listed quotes as much as fits in a note, then names what fits, and counts the rest.
func listed(items []item) string {
	var text strings.Builder
	for i, it := range items {
		heading := "\n- " + it.heading
		if text.Len()+len(heading) > longestNote {
			return text.String() + fmt.Sprintf("\n- and %d more", len(items)-i)
		}
		text.WriteString(heading)
		// One quote leaves room for the headings after it.
		room := (longestNote - text.Len()) * 3 / 4
		if quote := quoted(it.quote); i == 0 || len(quote) <= room {
			text.WriteString(phrase.Shorten(quote, room))
		}
	}
	return text.String()
}

func quoted(text string) string {
	if text == "" {
		return ""
	}
	return strings.ReplaceAll("\n"+text, "\n", "\n  > ")
}
