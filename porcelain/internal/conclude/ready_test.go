package conclude

import (
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/internal/describe"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestTheEditThatMakesReady(t *testing.T) {
	story := describe.Story{{Subject: "Add a test", Lines: 1}, {Subject: "Round totals", Lines: 9}}
	draft := forge.PullRequest{State: ledger.Draft, Title: "Add a test", Body: story[:1].Body("Template")}
	persons := forge.PullRequest{State: ledger.InReview, Title: "Mine", Body: "Mine."}
	for name, test := range map[string]struct {
		wording Wording
		request forge.PullRequest
		want    forge.Edit
	}{
		"no wording":         {Wording{}, draft, forge.Edit{Title: "Round totals", Body: story.Body("Template"), Ready: true}},
		"both":               {Wording{"Totals", new("Why.")}, draft, forge.Edit{Title: "Totals", Body: story.Body("Why."), Ready: true}},
		"a copy of the body": {Wording{Body: new(draft.Body + "\nMore.")}, draft, forge.Edit{Title: "Round totals", Body: story.Body("Template") + "\nMore.", Ready: true}},
		"nothing to do":      {Wording{}, persons, forge.Edit{}},
		"a person's request": {Wording{Body: new("Why.")}, persons, forge.Edit{Body: "Why."}},
	} {
		if got := test.wording.edit(story, test.request); got != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
