package porcelain

import "slices"

// Result is what a verb did.
type Result struct {
	Worktrees []*Report `json:"worktrees"`
	// Listen is for Outcome.Listen, after a SyncRead that a hook has called.
	Listen []string `json:"-"`
}

// NeedsPerson reports whether anything is left that only a person can resolve.
func (r Result) NeedsPerson() bool {
	return slices.ContainsFunc(r.Worktrees, func(report *Report) bool { return report.NeedsPerson })
}
