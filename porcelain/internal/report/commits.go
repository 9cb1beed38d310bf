package report

import (
	"slices"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Commit is a commit that the verb has made, to be told of once its fate is known.
type Commit struct {
	ID        git.ID
	Paths     []string
	Listeners []ledger.SessionKey
	pushedTo  string
	leftOut   []string
}

// Made adds a commit.
func (r *Reporter) Made(commit Commit) { r.made = append(r.made, commit) }

// LeftOut records the files of a commit's turn that were held, so that the commit does not read as a plain success.
func (r *Reporter) LeftOut(id git.ID, paths []string) {
	if i := slices.IndexFunc(r.made, func(commit Commit) bool { return commit.ID == id }); i >= 0 {
		r.made[i].leftOut = paths
	}
}

// Renamed follows commits through a replay. One whose new id is empty was left out.
func (r *Reporter) Renamed(ids map[git.ID]git.ID) {
	for i, commit := range r.made {
		if id, ok := ids[commit.ID]; ok {
			r.made[i].ID = id
		}
	}
	r.Dropped([]git.ID{""})
}

// Dropped forgets commits that were taken back.
func (r *Reporter) Dropped(ids []git.ID) {
	r.made = slices.DeleteFunc(r.made, func(commit Commit) bool { return slices.Contains(ids, commit.ID) })
}

// Pushed records a push, and tells the listeners of those of its commits that an earlier call made.
func (r *Reporter) Pushed(ids []git.ID, to string, listeners []ledger.SessionKey) {
	r.Report.Pushed, r.Report.PushFailure = true, ""
	earlier := len(ids)
	for i, commit := range r.made {
		if slices.Contains(ids, commit.ID) {
			r.made[i].pushedTo, earlier = to, earlier-1
		}
	}
	if earlier > 0 {
		r.Tell(listeners, Successf("pushed %s to %s", phrase.Count(earlier, "commit"), phrase.Quote(to)))
	}
}

// TellCommits tells of the commits that were made and kept.
func (r *Reporter) TellCommits() {
	for _, commit := range r.made {
		r.Report.Commits = append(r.Report.Commits, commit.ID)
		m := Successf("committed %s as %s", phrase.Files(commit.Paths), commit.ID.Short())
		if commit.pushedTo != "" {
			m.What += " and pushed to " + phrase.Quote(commit.pushedTo)
		}
		if len(commit.Paths) > 1 {
			m.What += " (" + scan.Redact(phrase.List(commit.Paths)) + ")"
		}
		if len(commit.leftOut) > 0 {
			m.What += ", without " + scan.Redact(phrase.List(commit.leftOut))
		}
		r.Tell(commit.Listeners, m)
	}
	r.made = nil
}
