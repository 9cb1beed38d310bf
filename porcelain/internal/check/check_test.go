package check

import (
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func at(second int64) time.Time { return time.Unix(second, 0) }

func TestJudge(t *testing.T) {
	passed := ledger.CheckRun{Commit: "c", Started: at(10), Ended: at(20), Work: "w"}
	failed, disturbed, running, other := passed, passed, passed, passed
	failed.Failure, disturbed.Disturbed, running.Ended, other.Commit = "FAIL", true, time.Time{}, "d"
	for _, tt := range []struct {
		name  string
		runs  []ledger.CheckRun
		since int64
		work  string
		want  State
	}{
		{"another commit", []ledger.CheckRun{other}, 0, "w", Unchecked},
		{"a pass", []ledger.CheckRun{passed, other}, 0, "new", Passed},
		{"a failure", []ledger.CheckRun{passed, failed}, 0, "w", Failed},
		{"a failure beside other work", []ledger.CheckRun{passed, failed}, 0, "new", Unchecked},
		{"asked for afresh", []ledger.CheckRun{passed}, 15, "w", Unchecked},
		{"disturbed", []ledger.CheckRun{passed, disturbed}, 0, "w", Unchecked},
		{"running", []ledger.CheckRun{failed, running}, 0, "w", Running},
		{"killed", []ledger.CheckRun{running, other}, 0, "w", Unchecked},
	} {
		if got := judge(tt.runs, "c", at(tt.since), tt.work).State; got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.name, got, tt.want)
		}
	}
}

func TestAuthorOf(t *testing.T) {
	for _, tt := range []struct {
		name, path              string
		changed                 int64
		named, tracked, watched bool
		want                    author
	}{
		{name: "before the run", path: "report", changed: 5, want: theCommand},
		{name: "after the run", path: "report", changed: 25, want: theCommand},
		{name: "known output", path: "report", changed: 15, want: theCheck},
		{name: "named by the command", path: "report", changed: 15, named: true, want: theCommand},
		{name: "a new file", path: "new", changed: 15, watched: true, want: either},
		{name: "tracked, in the first run", path: "app", changed: 15, tracked: true, want: either},
		{name: "tracked, and never seen written", path: "app", changed: 15, tracked: true, watched: true, want: theCommand},
	} {
		overlap := Overlap{ledger.Checks{
			Runs: []ledger.CheckRun{{Started: at(10), Ended: at(20)}}, Writes: ledger.ByPath[bool]{"report": true}, Watched: tt.watched,
		}}
		after := ledger.Image{Mode: git.Regular, Stamp: ledger.Stamp{Changed: at(tt.changed).UnixNano()}}
		if got := overlap.authorOf(Change{claims.Edit{Path: tt.path, After: after}, tt.named, tt.tracked}); got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.name, got, tt.want)
		}
	}
}
