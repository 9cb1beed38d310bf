package ledger

import (
	"fmt"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// Feedback is what a forge last said of a task's pull request. Its texts are other people's, and have been cleaned, redacted and cut.
type Feedback struct {
	Asked time.Time `json:"asked,omitzero"`
	// Commit is the one that the Checks are of. It is ahead of Pushed, the task's at the time, if a reviewer had added to that.
	Commit   git.ID       `json:"commit,omitempty"`
	Pushed   git.ID       `json:"pushed,omitempty"`
	Checks   []ForgeCheck `json:"checks,omitempty"`
	Comments []Comment    `json:"comments,omitempty"`
}

// ForgeCheck is one job or status of a commit.
type ForgeCheck struct {
	Name  string     `json:"name"`
	State CheckState `json:"state"`
	URL   string     `json:"url"`
	// Log has the lines that say why it failed.
	Log string `json:"log"`
}

// CheckState is how a ForgeCheck stands.
type CheckState string

// The states of a check.
const (
	CheckPending CheckState = "pending"
	CheckPassed  CheckState = "passed"
	CheckFailed  CheckState = "failed"
)

// Comment is an unresolved review comment, or a request for changes.
type Comment struct {
	ID     string `json:"id"`
	Author string `json:"author"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	URL    string `json:"url"`
	Body   string `json:"body"`
	// WantsChanges marks a review that requests changes.
	WantsChanges bool `json:"wants_changes,omitempty"`
	// Withheld is true if the author is not known to be a reviewer. Then there is no Path, Line or Body.
	Withheld bool `json:"withheld,omitempty"`
}

// Feedback returns as much of a task's feedback as still holds: none once it is over, and no checks of an earlier push.
func (t Task) Feedback() Feedback {
	feedback := t.Request.Feedback
	if t.Over() {
		return Feedback{}
	}
	if t.Pushed != feedback.Pushed && t.Pushed != feedback.Commit {
		feedback.Checks = nil
	}
	return feedback
}

// ChecksIn returns the checks that are in a state.
func (f Feedback) ChecksIn(state CheckState) []ForgeCheck {
	return slices.DeleteFunc(slices.Clone(f.Checks), func(check ForgeCheck) bool { return check.State != state })
}

// Place is the file and line that a comment is on, as far as it has those.
func (c Comment) Place() string {
	if c.Path == "" || c.Line == 0 {
		return c.Path
	}
	return fmt.Sprintf("%s:%d", c.Path, c.Line)
}
