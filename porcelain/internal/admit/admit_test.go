package admit

import (
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestJudge(t *testing.T) {
	pushed := func(change func(*ledger.Task)) *ledger.Task {
		task := &ledger.Task{Start: "start", Pushed: "pushed"}
		change(task)
		return task
	}
	open, unpushed := pushed(func(*ledger.Task) {}), &ledger.Task{Start: "start"}
	merged := pushed(func(task *ledger.Task) { task.Merged, task.Gone = "pushed", true })
	inState := func(state ledger.TaskState) *ledger.Task {
		return pushed(func(task *ledger.Task) { task.Request = ledger.Request{Number: 1, State: state} })
	}
	for name, test := range map[string]struct {
		branch     Branch
		pr, direct Verdict
	}{
		"a colleague's":             {Branch{Name: "v1"}, Admitted, Admitted},
		"main, not the default":     {Branch{Name: "main", Defaults: []string{"next"}}, Shared, Admitted},
		"the default":               {Branch{Name: "next", Defaults: []string{"", "next"}}, Shared, Admitted},
		"a task made the default":   {Branch{Name: "next", Defaults: []string{"next"}, Task: open}, Shared, Admitted},
		"a repository's first":      {Branch{Name: "x", Defaults: []string{"x"}, Task: &ledger.Task{Pushed: "root"}}, Admitted, Admitted},
		"a release":                 {Branch{Name: "release/1.2"}, Shared, Admitted},
		"a release of one part":     {Branch{Name: "release/api/1.2"}, Shared, Admitted},
		"only like a release":       {Branch{Name: "release-notes"}, Admitted, Admitted},
		"a person's own, on main":   {Branch{Name: "main", PersonsOwn: true}, Admitted, Admitted},
		"protected, whoever asks":   {Branch{Name: "live", Protected: []string{"l*"}, PersonsOwn: true}, Protected, Protected},
		"one that has refused":      {Branch{Name: "x", Refusal: "no", Task: open}, Refusing, Refusing},
		"an open task":              {Branch{Name: "x", Task: open, OnRemote: true}, Admitted, Admitted},
		"a queued task":             {Branch{Name: "x", Task: inState(ledger.Queued)}, Admitted, Admitted},
		"merged, whoever asks":      {Branch{Name: "x", Task: merged, PersonsOwn: true, Refusal: "no"}, Merged, Refusing},
		"merged, by the forge only": {Branch{Name: "x", Task: inState(ledger.Merged)}, Merged, Admitted},
		"closed":                    {Branch{Name: "x", Task: inState(ledger.Closed)}, Closed, Admitted},
		"gone":                      {Branch{Name: "x", Task: pushed(func(task *ledger.Task) { task.Gone = true })}, Gone, Admitted},
		"a name that was taken":     {Branch{Name: "x", Task: unpushed, OnRemote: true}, NameTaken, Admitted},
		"a name that we were given": {Branch{Name: "x", Task: &ledger.Task{Start: "start", Adopted: true}, OnRemote: true}, Admitted, Admitted},
		"in a merge":                {Branch{Name: "x", Task: pushed(func(task *ledger.Task) { task.Merging = "merge" })}, Merging, Admitted},
		"new, on merged work":       {Branch{Name: "x", Task: unpushed, HasMergedWork: true}, Outdated, Admitted},
		"pushed before that merge":  {Branch{Name: "x", Task: open, HasMergedWork: true}, Admitted, Admitted},
	} {
		for prFlow, want := range map[bool]Verdict{true: test.pr, false: test.direct} {
			test.branch.PRFlow = prFlow
			if got := Judge(test.branch); got != want || (test.branch.Why() == "") != (want == Admitted) {
				t.Errorf("%s, pr flow %t: got %d (%q), want %d", name, prFlow, got, test.branch.Why(), want)
			}
		}
	}
}
