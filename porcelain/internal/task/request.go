package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A turn's start may be waiting for the answer to a question that history mostly settles.
const forgePatience = 3 * time.Second

var errNoForge = errors.New("no forge is known")

// Client connects to the forge of a branch that is to be merged into base.
func (w *Watcher) Client(ctx context.Context, base ledger.Base, branch string) (forge.Site, forge.Forge, error) {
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
	// With no time for ssh's answer, an alias would pass for no forge.
	if ctx.Err() != nil {
		return site, nil, fmt.Errorf("%w: it was not found in time", forge.ErrUnavailable)
	}
	if site.Kind == forge.None || w.Connect == nil {
		return site, nil, errNoForge
	}
	client, err := w.Connect(ctx, site, w.Tree.Repo)
	return site, client, err
}

// isPersonsJob reports whether a failure means that the user does without a forge, or without a token for it.
func isPersonsJob(failure error) bool {
	return errors.Is(failure, errNoForge) || errors.Is(failure, forge.ErrNoToken)
}

// failureTopic has a session told of one cause once, whichever question met it.
func failureTopic(failure error) string {
	if errors.Is(failure, forge.ErrUnavailable) {
		return "forge"
	}
	return "forge " + failure.Error()
}

// TellFailure tells once of a forge's failure in a step that nobody has asked for.
func (w *Watcher) TellFailure(consequence string, failure error) {
	if failure != nil && !isPersonsJob(failure) {
		w.Reporter.Note(report.Noticef("%s: %s", consequence, phrase.ErrorText(failure)).
			Hint("a later turn tries again; to see more, run: " + w.Reporter.Hints.Command("doctor")).Once(failureTopic(failure)))
	}
}

// RequestOwed reports whether a turn end has a pull request to open, even if it has no other work.
func (w *Watcher) RequestOwed(ctx context.Context, l *ledger.Ledger) bool {
	head, _ := w.Tree.Repo.Head(ctx)
	pushed := pushedFrom(l)
	return slices.ContainsFunc(lists.AppendNew(slices.Clone(pushed), head.Branch), func(branch string) bool {
		task, _, _ := w.Tree.Tasks.Get(branch)
		return (task.Pushed != "" || slices.Contains(pushed, branch)) && lacksRequest(task) && !task.Request.Offered
	})
}

// pushedFrom lists the branches to which a worktree's turns have lately pushed.
func pushedFrom(l *ledger.Ledger) (branches []string) {
	for _, commit := range l.Commits {
		if commit.Pushed {
			branches = lists.AppendNew(branches, commit.Branch)
		}
	}
	return branches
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

// OpenRequest gives each task that has been pushed from here its pull request, or else tells where to open one.
// Then it brings that of the current task up to date.
func (w *Watcher) OpenRequest(ctx context.Context, asking Asking) error {
	l, readErr := w.Tree.Store.Read(ctx)
	c, err := w.Current(ctx)
	if err = errors.Join(readErr, err); err != nil {
		return err
	}
	for _, branch := range pushedFrom(l) {
		if task, _, _ := w.Tree.Tasks.Get(branch); branch != c.Head.Branch && lacksRequest(task) && !task.Request.Offered {
			err = errors.Join(err, w.openFor(ctx, branch, Asking{}))
		}
	}
	if !c.IsTask {
		return err
	}
	return errors.Join(err, w.openFor(ctx, c.Head.Branch, asking), w.Describe(ctx))
}

func (w *Watcher) openFor(ctx context.Context, branch string, asking Asking) error {
	if c, _, err := w.RecordPushedOn(ctx, branch); err != nil || c.Pushed == "" || !lacksRequest(c.Task) && !asking.ByHand {
		return err
	}
	unlock, err := w.Tree.Store.LockForge(ctx, false)
	if errors.Is(err, ledger.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	c, err := w.On(ctx, branch)
	if err != nil || !lacksRequest(c.Task) && !asking.ByHand {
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

// findOrOpen returns the record of the request. One that was only found may not have been described.
func (w *Watcher) findOrOpen(ctx context.Context, c Current) (site forge.Site, opened ledger.Request, err error) {
	if !c.Request.Wanted {
		linksOnly := *w
		linksOnly.Connect = nil
		site, _, err = linksOnly.Client(ctx, c.Base, c.Head.Branch)
		return site, opened, err
	}
	limited, end := w.Reporter.Step(ctx, w.Timeout, "opening a pull request")
	defer end()
	site, client, err := w.Client(limited, c.Base, c.Head.Branch)
	if err != nil {
		return site, opened, err
	}
	// A person may have been quicker, or an earlier try may have succeeded without its answer.
	found, err := client.Find(limited, c.Head.Branch)
	if err != nil || found.Number != 0 {
		return site, Recorded(found, ledger.Request{Wanted: true}), err
	}
	story, err := w.Story(ctx, c)
	if err != nil {
		return site, opened, err
	}
	proposal, err := w.Proposal(ctx, c, site.Kind, story)
	if err != nil {
		return site, opened, err
	}
	request, err := client.Open(limited, proposal)
	return site, Recorded(request, ledger.Request{Wanted: true, Described: c.Pushed}), err
}

// outcome words the end of a try. The note is empty if there is nothing new to say.
func outcome(c Current, opened ledger.Request, link string, failure error, hints phrase.Hints) (ledger.Request, report.Message) {
	request, branch := c.Request, phrase.Quote(c.Head.Branch)
	if failure == nil {
		kind := "pull request"
		if opened.State == ledger.Draft {
			kind = "draft pull request"
		}
		return opened, report.Noticef("the %s for %s is %s", kind, branch, phrase.Quote(opened.Link))
	}
	if !isPersonsJob(failure) {
		note := report.Noticef("%s is pushed, but its pull request could not be opened: %s", branch, phrase.ErrorText(failure)).
			Hint("the next turn end tries again, or run: " + hints.Command("flush"))
		if link != "" {
			note.Remedy = "you can open it at " + phrase.Quote(link) + " yourself; " + note.Remedy
		}
		request.Offered, request.Note = false, note.Text()
		return request, note.Once(failureTopic(failure) + " opening " + c.Head.Branch)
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
