package render

import (
	"fmt"

	"github.com/hermes-git/hermes-git/porcelain"
)

// Task writes how one task stands.
func Task(w Writer, task porcelain.Task) {
	fmt.Fprintf(w.Out, "%s: %s\n", Name(task.Branch), Name(task.Title))
	row := func(c colour, label, format string, args ...any) {
		fmt.Fprintf(w.Out, "  %s%s\n", w.paint(c, fmt.Sprintf("%-11s", label)), fmt.Sprintf(format, args...))
	}
	row(plain, "state", "%s", task.State)
	row(plain, "target", "%s, %d behind", Name(task.Target), task.Behind)
	if task.PullRequest != "" {
		row(plain, "review at", "%s", Name(task.PullRequest))
	}
	for _, path := range task.Conflicts {
		row(red, "conflict", "%s", Name(path))
	}
}
