package check

import (
	"testing"
	"time"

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
