package render

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/hermes-git/hermes-git/porcelain"
)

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
