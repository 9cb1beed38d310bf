package conclude

import (
	"cmp"
	"context"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/describe"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/task"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Wording is what a person or an agent has written for a pull request.
type Wording struct {
	// Title is "" and Body is nil to keep what there is.
	Title string
	Body  *string
}

// Screened returns the wording as plain text. It refuses one that has a secret by the repository's rules.
func (w Wording) Screened(policy *scan.Scanner) (Wording, error) {
	w.Title = strings.Join(strings.Fields(phrase.Visible(w.Title)), " ")
	texts := [][2]string{{"title", w.Title}}
	if w.Body != nil {
		w.Body = new(describe.Plain([]byte(phrase.WithoutEscapes(*w.Body))))
		texts = append(texts, [2]string{"description", phrase.Visible(*w.Body)})
	}
	for _, text := range texts {
		if secret, err := screen.SecretIn(policy, text[0], text[1]); err != nil {
			return w, err
		} else if secret != "" {
			return w, refusef("take it out, and run that again", "%s", secret)
		}
	}
	return w, nil
}

// edit also brings the block and the title up to date, for the last time as a draft.
func (w Wording) edit(story describe.Story, request forge.PullRequest) forge.Edit {
	edit := story.Update(request)
	edit.Title, edit.Ready = cmp.Or(w.Title, edit.Title), request.State == ledger.Draft
	switch {
	case w.Body == nil:
	case describe.HasBlock(request.Body):
		edit.Body = story.Body(*w.Body)
	default:
		edit.Body = *w.Body
	}
	return edit
}

// Ready lifts the current task's draft, or opens a request where there is none.
func Ready(ctx context.Context, tasks *task.Watcher, wording Wording) error {
	unlock, err := tasks.Tree.Store.LockForge(ctx, true)
	if err != nil {
		return err
	}
	defer unlock()
	c, _, err := allPushed(ctx, tasks)
	if err != nil {
		return err
	}
	request, err := submit(ctx, tasks, c, wording)
	switch {
	case err != nil:
		return forgeFailed(tasks, err)
	case request.State.IsOver():
		return refusef("to go on from a fresh base, run: "+tasks.Reporter.Hints.Command("next"), "%s is %s", phrase.Quote(request.Link), request.State)
	case request.State == ledger.Draft:
		return refusef("lift the draft at "+phrase.Quote(request.Link), "the forge still takes it for a draft")
	}
	tasks.Reporter.Answer(report.Successf("%s is ready for review at %s", phrase.Excerpt(request.Title), phrase.Quote(request.Link)))
	return tasks.Change(ctx, c.Head.Branch, func(known *ledger.Task) {
		known.Request = task.Recorded(request, known.Request)
		known.Request.Wanted, known.Request.Described = true, c.Pushed
	})
}

func submit(ctx context.Context, tasks *task.Watcher, c task.Current, wording Wording) (request forge.PullRequest, err error) {
	story, err := tasks.Story(ctx, c)
	if err != nil {
		return request, err
	}
	ctx, end := tasks.Reporter.Step(ctx, tasks.Timeout, "making the pull request ready")
	defer end()
	site, client, err := tasks.Client(ctx, c.Base, c.Head.Branch)
	if err != nil {
		return request, err
	}
	if c.Request.Number != 0 {
		request, err = client.Get(ctx, c.Request.Number)
	} else {
		request, err = client.Find(ctx, c.Head.Branch)
	}
	if err != nil || request.State.IsOver() {
		return request, err
	}
	if request.Number == 0 {
		proposal, err := tasks.Proposal(ctx, c, site.Kind, story)
		if err != nil {
			return request, err
		}
		proposal.Title, proposal.Ready = cmp.Or(wording.Title, proposal.Title), true
		if wording.Body != nil {
			proposal.Body = story.Body(*wording.Body)
		}
		return client.Open(ctx, proposal)
	}
	if edit := wording.edit(story, request); edit != (forge.Edit{}) {
		return client.Edit(ctx, request, edit)
	}
	return request, nil
}
