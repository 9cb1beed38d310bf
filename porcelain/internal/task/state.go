package task

import (
	"context"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// askForge returns a task's pull request. It is zero if there is none, or the forge does not say: history alone must do then.
func (w *Watcher) askForge(ctx context.Context, c Current) forge.PullRequest {
	switch byHand := c.Request.Offered && c.Request.Wanted; {
	case c.Merged != "", c.Request.Number == 0 && !byHand:
		return forge.PullRequest{}
	case c.Request.Number == 0:
		return w.findRequest(ctx, c.Base, c.Head.Branch)
	}
	return w.briefly(ctx, c.Base, c.Head.Branch, func(ctx context.Context, client forge.Forge) (forge.PullRequest, error) {
		request, err := client.Get(ctx, c.Request.Number)
		if err != nil || request.State != ledger.Closed {
			return request, err
		}
		// Someone may have opened another in its place.
		if other, err := client.Find(ctx, c.Head.Branch); err == nil && other.Number != 0 {
			return other, nil
		}
		return request, nil
	})
}

func (w *Watcher) findRequest(ctx context.Context, base ledger.Base, branch string) forge.PullRequest {
	return w.briefly(ctx, base, branch, func(ctx context.Context, client forge.Forge) (forge.PullRequest, error) {
		return client.Find(ctx, branch)
	})
}

// briefly puts a question that a push or a turn's first read may be waiting for. A failure is only logged.
func (w *Watcher) briefly(ctx context.Context, base ledger.Base, branch string, ask func(context.Context, forge.Forge) (forge.PullRequest, error)) (request forge.PullRequest) {
	ctx, end := w.Reporter.Step(ctx, min(w.Timeout, forgePatience), "asking about the pull request")
	defer end()
	_, client, err := w.Client(ctx, base, branch)
	if err == nil {
		request, err = ask(ctx, client)
	}
	if err == nil {
		return request
	}
	if !isPersonsJob(err) {
		w.Reporter.Log("could not ask about the pull request of " + phrase.Quote(branch) + ": " + phrase.ErrorText(err))
	}
	return forge.PullRequest{}
}

// recordRequest keeps what the forge has said, and tells of a request that is new to us.
func (w *Watcher) recordRequest(ctx context.Context, c Current, request forge.PullRequest) error {
	if request.Number == 0 {
		return nil
	}
	if request.Number != c.Request.Number {
		w.Reporter.Note(report.Noticef("the pull request for %s is %s", phrase.Quote(c.Head.Branch), phrase.Quote(request.Link)))
	}
	return w.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Request = Recorded(request, task.Request) })
}

// Recorded brings what is known of a request up to what the forge has said.
func Recorded(request forge.PullRequest, known ledger.Request) ledger.Request {
	known.Number, known.Link, known.State, known.Title, known.Note = request.Number, request.Link, request.State, request.Title, ""
	return known
}

// retarget has a pull request follow its task, whose target has been merged or removed. The next look tries again.
func (w *Watcher) retarget(ctx context.Context, branch string, seen sighting) {
	request := seen.request
	if isOpen := request.State == ledger.Draft || request.State == ledger.InReview; !isOpen || request.Base == "" || request.Base == seen.target.Branch {
		return
	}
	w.briefly(ctx, seen.target, branch, func(ctx context.Context, client forge.Forge) (forge.PullRequest, error) {
		return client.Edit(ctx, request, forge.Edit{Base: seen.target.Branch})
	})
}

// BranchOf returns the branch of an open pull request that was made elsewhere, or "".
func (w *Watcher) BranchOf(ctx context.Context, number int) (string, error) {
	base, err := w.Default(ctx)
	if err != nil {
		return "", err
	}
	return w.briefly(ctx, base, base.Branch, func(ctx context.Context, client forge.Forge) (forge.PullRequest, error) {
		request, err := client.Get(ctx, number)
		if err != nil {
			return request, err
		}
		// A branch of someone's fork may have the name of one of ours.
		if ours, err := client.Find(ctx, request.Branch); err != nil || ours.Number != number {
			return forge.PullRequest{}, err
		}
		return request, nil
	}).Branch, nil
}

// HasRequest reports whether the forge has an open pull request for a branch.
func (w *Watcher) HasRequest(ctx context.Context, branch string) bool {
	base, err := w.Default(ctx)
	return err == nil && w.findRequest(ctx, base, branch).Number != 0
}
