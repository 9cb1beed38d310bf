package render

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const faint colour = "2"

// More passed checks than this are only counted.
const passedListed = 10

// Task writes how one task stands. Other people's text is quoted, since a model may be reading.
func Task(w Writer, task porcelain.Task) {
	title := w.paint(bold, inert(task.Title))
	if task.Number != 0 {
		title += w.paint(faint, fmt.Sprint(" #", task.Number))
	}
	facts := []string{w.paint(taskColour(task.State), string(task.State)), w.paint(cyan, Name(task.Branch)) + " into " + w.paint(cyan, Name(task.Target))}
	if task.Behind > 0 {
		facts = append(facts, fmt.Sprint(task.Behind, " behind"))
	}
	fmt.Fprintf(w.Out, "%s\n%s\n", title, strings.Join(facts, " • "))
	if task.PullRequest != "" {
		fmt.Fprintln(w.Out, w.paint(faint, Name(task.PullRequest)))
	}
	if task.Conflict {
		w.heading("Conflict", "with "+Name(task.Target))
	}
	for _, path := range task.Conflicts {
		fmt.Fprintf(w.Out, "  %s %s\n", w.paint(red, "✗"), Name(path))
	}
	w.checks(task.Checks)
	w.comments(task.Comments)
}

func taskColour(state ledger.TaskState) colour {
	return map[ledger.TaskState]colour{ledger.InReview: green, ledger.Queued: yellow, ledger.Merged: "1;35", ledger.Closed: red}[state]
}

func (w Writer) heading(name, summary string) {
	fmt.Fprintf(w.Out, "\n%s %s\n", w.paint(bold, name+":"), summary)
}

func (w Writer) entry(head, link, quote string) {
	if link != "" {
		head += "  " + w.paint(faint, inert(link))
	}
	fmt.Fprintf(w.Out, "  %s\n", head)
	for line := range strings.Lines(quote) {
		fmt.Fprintf(w.Out, "    %s %s\n", w.paint(faint, ">"), inert(strings.TrimSuffix(line, "\n")))
	}
}

func (w Writer) checks(checks []ledger.ForgeCheck) {
	if len(checks) == 0 {
		return
	}
	w.heading("Checks", checksInShort(checks))
	listsPassed := len(ledger.Feedback{Checks: checks}.ChecksIn(ledger.CheckPassed)) <= passedListed
	for _, check := range checks {
		switch name := inert(check.Name); {
		case check.State == ledger.CheckFailed:
			w.entry(w.paint(red, "✗")+" "+name+" failed", check.URL, check.Log)
		case check.State == ledger.CheckPending:
			w.entry(w.paint(yellow, "*")+" "+name+" pending", check.URL, "")
		case listsPassed:
			w.entry(w.paint(green, "✓")+" "+name, "", "")
		}
	}
}

func (w Writer) comments(comments []ledger.Comment) {
	if len(comments) == 0 {
		return
	}
	w.heading("Comments", fmt.Sprint(len(comments), " unresolved"))
	for _, comment := range comments {
		head := w.paint(bold, Name(comment.Author))
		switch {
		case comment.Withheld:
			head += ", who is not known to have write access"
		case comment.WantsChanges:
			head += " " + w.paint(red, "requests changes")
		case comment.Path != "":
			head += " on " + w.paint(cyan, Name(comment.Place()))
		}
		w.entry(head, comment.URL, comment.Body)
	}
	if slices.ContainsFunc(comments, func(comment ledger.Comment) bool { return comment.Withheld }) {
		w.Say("hint: to show them, a person can add their author to the setting reviewers (GIT_HOOK_REVIEWERS) with hermes-git config")
	}
}

func checksInShort(checks []ledger.ForgeCheck) string {
	var counts []string
	for _, state := range []ledger.CheckState{ledger.CheckFailed, ledger.CheckPending, ledger.CheckPassed} {
		if n := len(ledger.Feedback{Checks: checks}.ChecksIn(state)); n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", state))
		}
	}
	return strings.Join(counts, ", ")
}

// feedbackRows are the lines of status about a task's pull request.
func feedbackRows(feedback ledger.Feedback, row func(c colour, label, format string, args ...any)) {
	if len(feedback.Checks) > 0 {
		row(plain, "checks", "%s", checksInShort(feedback.Checks))
	}
	for _, check := range feedback.ChecksIn(ledger.CheckFailed) {
		row(red, "failed", "%s", strings.TrimSpace(inert(check.Name+" "+check.URL)))
	}
	if len(feedback.Comments) > 0 {
		row(yellow, "comments", "%d unresolved", len(feedback.Comments))
	}
}

// feedbackInShort is for a line of the list of tasks.
func feedbackInShort(task porcelain.Task) (text string) {
	if len(task.Checks) > 0 {
		text += ", checks " + string(task.Checks[0].State) // The most urgent one is first.
	}
	if len(task.Comments) > 0 {
		text += fmt.Sprint(", ", len(task.Comments), " unresolved")
	}
	return text
}

// Tasks writes one line for each task.
func Tasks(w io.Writer, tasks []porcelain.Task) error {
	if len(tasks) == 0 {
		fmt.Fprintln(w, "no task is open")
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, task := range tasks {
		number, state, where := "", string(task.State), ""
		if task.Number != 0 {
			number = fmt.Sprint("#", task.Number)
		}
		if task.Conflict {
			state += ", conflict"
		}
		state += feedbackInShort(task)
		if task.Worktree != "" {
			where = "\vin " + Name(task.Worktree)
		}
		fmt.Fprintf(table, "%s\v%s\v%s\v%s%s\n", Name(task.Branch), number, state, Name(task.Title), where)
	}
	return table.Flush()
}
