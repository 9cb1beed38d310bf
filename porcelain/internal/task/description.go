package task

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/describe"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Story reads a task's pushed commits, but for merges. A person's may never have been scanned, so all are redacted.
func (w *Watcher) Story(ctx context.Context, c Current) (story describe.Story, err error) {
	target, err := w.Tip(ctx, c.Base)
	if err != nil {
		return nil, err
	}
	commits, err := w.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Pushed}, Not: []git.ID{c.Start, target, c.Inherited.Commit}, Limit: maxBaseCommits})
	if err != nil {
		return nil, err
	}
	commits = slices.DeleteFunc(commits, git.Commit.IsMerge)
	stats, err := w.Tree.Repo.CommitStats(ctx, git.IDs(commits))
	for _, commit := range slices.Backward(commits) {
		stat := stats[commit.ID]
		commit.Message = w.Tree.Redact(phrase.Visible(commit.Message))
		story = append(story, describe.Commit{Subject: commit.Subject(), Reason: message.ReasonIn(commit.Message, stat.Paths), Lines: stat.Lines})
	}
	return story, err
}

// Proposal is the draft that a task's story makes, in the target's template.
func (w *Watcher) Proposal(ctx context.Context, c Current, kind forge.Kind, story describe.Story) (forge.Proposal, error) {
	template, err := w.template(ctx, c, kind)
	return forge.Proposal{Title: cmp.Or(story.Title(), c.Head.Branch), Body: story.Body(template), Branch: c.Head.Branch, Base: c.Base.Branch}, err
}

// template is the target's template for pull requests, or "".
func (w *Watcher) template(ctx context.Context, c Current, kind forge.Kind) (string, error) {
	target, err := w.Tip(ctx, c.Base)
	if err != nil || target == "" {
		return "", err
	}
	paths, err := w.Tree.Repo.NamesIn(ctx, target, describe.TemplateFolders())
	path := describe.PickTemplate(kind, paths)
	if err != nil || path == "" {
		return "", err
	}
	files, err := w.Tree.Repo.FilesAt(ctx, target, path)
	return describe.Template(files[path]), err
}

func descriptionIsOwed(task ledger.Task) bool {
	return task.Request.Number != 0 && task.Request.Described != task.Pushed && !task.Over()
}

// Describe brings the current task's pull request up to date with what is pushed. It tells of a failure of the forge itself.
func (w *Watcher) Describe(ctx context.Context) error {
	if c, err := w.Current(ctx); err != nil || !descriptionIsOwed(c.Task) {
		return err
	}
	unlock, err := w.Tree.Store.LockForge(ctx, false)
	if errors.Is(err, ledger.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	// A turn end that pushes meanwhile finds the lock taken, and leaves its part to us.
	for described := git.ID(""); ; {
		c, err := w.Current(ctx)
		if err != nil || !descriptionIsOwed(c.Task) || c.Pushed == described {
			return err
		}
		if err := w.describe(ctx, c); err != nil {
			w.TellFailure("the description of the pull request is not up to date", err)
			return nil
		}
		described = c.Pushed
	}
}

func (w *Watcher) describe(ctx context.Context, c Current) error {
	story, err := w.Story(ctx, c)
	if err != nil {
		return err
	}
	ctx, end := w.Reporter.Step(ctx, w.Timeout, "updating the pull request")
	defer end()
	_, client, err := w.Client(ctx, c.Base, c.Head.Branch)
	if err != nil {
		return err
	}
	request, err := client.Get(ctx, c.Request.Number)
	if err != nil {
		return err
	}
	if edit := story.Update(request); edit != (forge.Edit{}) && !request.State.IsOver() {
		if request, err = client.Edit(ctx, request, edit); err != nil {
			return err
		}
	}
	return w.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Request.Title, task.Request.Described = request.Title, c.Pushed })
}
