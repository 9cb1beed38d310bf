package task

import (
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
)

// Notes says what is still open about a task, for status.
func (c Current) Notes() (notes []report.Message) {
	if c.Stuck != "" {
		notes = append(notes, report.Stored(report.Problem, c.Stuck))
	}
	if c.Request.Note != "" && !c.Over() {
		notes = append(notes, report.Stored(report.Notice, c.Request.Note))
	}
	return notes
}
