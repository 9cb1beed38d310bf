package task

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A turn's start may be waiting for the answer to a question that history mostly settles.
const forgePatience = 3 * time.Second

var errNoForge = errors.New("no forge is known")

func (w *Watcher) connect(ctx context.Context, base ledger.Base, branch string) (forge.Site, forge.Forge, error) {
	config, err := w.Tree.Config(ctx)
	if err != nil {
		return forge.Site{}, nil, err
	}
	to, _ := config.PushTarget(branch)
	site := forge.Locate(forge.Clues{
		Kind: w.Forge, WebURL: w.ForgeURL,
		Base:        forge.Remote{Written: config.Get("remote." + base.Remote + ".url"), Used: config.FetchURL(base.Remote)},
		Push:        forge.Remote{Written: cmp.Or(config.RemoteURL(to.Remote), to.Remote), Used: config.PushURLs(to.Remote)[0]},
		SSHHostName: func(name string) string { return w.Tree.Repo.SSHHostName(ctx, config, name) },
	})
	if site.Kind == forge.None || w.Connect == nil {
		return site, nil, errNoForge
	}
	client, err := w.Connect(ctx, site, w.Tree.Repo)
	return site, client, err
}

// RequestOwed reports whether a turn end has a pull request to open for the current task, even if it has no other work.
func (w *Watcher) RequestOwed(ctx context.Context, l *ledger.Ledger) bool {
	head, _ := w.Tree.Repo.Head(ctx)
	branch := head.Branch
	task, _, _ := w.Tree.Tasks.Get(branch)
	pushed := task.Pushed != "" || slices.ContainsFunc(l.Commits, func(c *ledger.Commit) bool { return c.Pushed && c.Branch == branch })
	return pushed && lacksRequest(task) && !task.Request.Offered
}

func lacksRequest(task ledger.Task) bool {
	return task.Request.Wanted && task.Request.Number == 0 && !task.Over()
}

// Asking is how a pull request is being asked for.
type Asking struct {
	// ServerLines are what the remote said about the push, which may have a link.
	ServerLines []string
	// ByHand is true for propose, whose caller gets a link in any case, and for whom a failure is a problem.
	ByHand bool
}

// OpenRequest gives the current task its pull request once it has been pushed, or else tells where to open one.
func (w *Watcher) OpenRequest(ctx context.Context, asking Asking) error {
	if c, err := w.Current(ctx); err != nil || !c.IsTask {
		return err
	}
	unlock, err := w.Tree.Store.LockForge(ctx)
	if errors.Is(err, ledger.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	c, _, err := w.RecordPushed(ctx)
	if err != nil || c.Pushed == "" || !lacksRequest(c.Task) && !asking.ByHand {
		return err
	}
	site, opened, failure := w.findOrOpen(ctx, c)
	link := cmp.Or(forge.LinkFrom(asking.ServerLines), site.Link(c.Base.Branch, c.Head.Branch))
	request, note := outcome(c, opened, link, failure, w.Reporter.Hints)
	if err := w.Change(ctx, c.Head.Branch, func(task *ledger.Task) { task.Request = request }); err != nil {
		return err
	}
	if asking.ByHand && note.Remedy != "" && !request.Offered {
		note.Kind = report.Problem
	}
	if note.What != "" {
		w.Reporter.Note(note)
	}
	return nil
}

func (w *Watcher) findOrOpen(ctx context.Context, c Current) (site forge.Site, request forge.PullRequest, err error) {
	if !c.Request.Wanted {
		linksOnly := *w
		linksOnly.Connect = nil
		site, _, err = linksOnly.connect(ctx, c.Base, c.Head.Branch)
		return site, request, err
	}
	title, err := w.title(ctx, c)
	if err != nil {
		return site, request, err
	}
	ctx, end := w.Reporter.Step(ctx, w.Timeout, "opening a pull request")
	defer end()
	site, client, err := w.connect(ctx, c.Base, c.Head.Branch)
	if err != nil {
		return site, request, err
	}
	// A person may have been quicker, or an earlier try may have succeeded without its answer.
	if request, err = client.Find(ctx, c.Head.Branch); err == nil && request.Number == 0 {
		request, err = client.Open(ctx, forge.Proposal{Title: title, Branch: c.Head.Branch, Base: c.Base.Branch})
	}
	return site, request, err
}

// title is the subject of the task's first commit, which has passed the scan and the user's hooks.
func (w *Watcher) title(ctx context.Context, c Current) (string, error) {
	baseTip, err := w.Tip(ctx, c.Base)
	if err != nil {
		return "", err
	}
	commits, err := w.Tree.Repo.Log(ctx, git.Range{From: []git.ID{c.Pushed}, Not: []git.ID{c.Start, baseTip}, Limit: maxBaseCommits})
	if len(commits) == 0 {
		return c.Head.Branch, err
	}
	return commits[len(commits)-1].Subject(), err
}

// outcome words the end of a try. The note is empty if there is nothing new to say.
func outcome(c Current, opened forge.PullRequest, link string, failure error, hints phrase.Hints) (ledger.Request, report.Message) {
	request, branch := c.Request, phrase.Quote(c.Head.Branch)
	if failure == nil {
		kind := "pull request"
		if opened.State == ledger.Draft {
			kind = "draft pull request"
		}
		return ledger.Request{Wanted: true, Number: opened.Number, Link: opened.Link, State: opened.State, Title: opened.Title}, report.Noticef("the %s for %s is %s", kind, branch, phrase.Quote(opened.Link))
	}
	if personsJob := errors.Is(failure, errNoForge) || errors.Is(failure, forge.ErrNoToken); !personsJob {
		note := report.Noticef("%s is pushed, but its pull request could not be opened: %s", branch, phrase.ErrorText(failure)).
			Hint("the next turn end tries again, or run: " + hints.Command("flush"))
		if link != "" {
			note.Remedy = "you can open it at " + phrase.Quote(link) + " yourself; " + note.Remedy
		}
		request.Offered, request.Note = false, note.Text()
		return request, note.Once("pull request " + note.What)
	}
	var note report.Message
	switch {
	case request.Offered:
		return request, note
	case link != "":
		note = report.Noticef("open a pull request at %s", phrase.Quote(link))
	case request.Wanted:
		note = report.Noticef("open a pull request from %s to %s yourself, since the remote is no known forge", branch, phrase.Quote(c.Base.Branch))
	}
	if errors.Is(failure, forge.ErrNoToken) {
		note = note.Hint("it was not opened for you, since " + phrase.OneLine(failure.Error()))
	}
	request.Offered, request.Note = true, note.Text()
	return request, note
}
