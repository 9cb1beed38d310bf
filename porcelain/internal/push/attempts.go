package push

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/protect"
)

// A lock on the server that outlasts this many pushes is stale, not contended.
const maxContendedPushes = 4

// attempts is what the tries at pushing one branch have learnt so far.
type attempts struct {
	*Pusher
	config   git.Config
	branch   admit.Branch
	deadline time.Time
	// fetched is true once the remote has been asked, and gone if it had removed the branch then.
	fetched, gone bool
	// overtaken is true from a refusal as behind until the next push or replay.
	overtaken bool
	// unexplained counts the refusals that no fetch could account for.
	unexplained int
	race        contention
	outcome     *Outcome
}

// pushBranch pushes until the commits land, the remote refuses them, or the time is up.
func (p *Pusher) pushBranch(ctx context.Context, branch string, to git.RemoteBranch, request Request, outcome *Outcome) error {
	config, err := p.Tree.Config(ctx)
	a := &attempts{Pusher: p, config: config, outcome: outcome}
	defer p.reportReplays(to)
	for again := true; again && err == nil; {
		var o *Outgoing
		if o, err = p.Reconcile(ctx, branch, to, request); err != nil || len(o.Commits) == 0 {
			break
		}
		again, err = a.next(ctx, o)
	}
	return err
}

// next takes one step: a fetch, a replay or a push. It reports whether there is reason for another.
func (a *attempts) next(ctx context.Context, o *Outgoing) (again bool, err error) {
	a.branch, err = a.facts(ctx, o)
	if err != nil {
		return false, err
	}
	admission := admit.Judge(a.branch)
	if admission != admit.Admitted && !admission.NeedsAnother() {
		return false, a.stopAtTask(ctx, o, a.branch)
	}
	v, err := a.verdictOn(ctx, o)
	if err != nil {
		return false, err
	}
	level, err := a.descends(ctx, o)
	if err != nil {
		return false, err
	}
	if doubt, err := a.needsFreshLook(ctx, o, v, level); err != nil {
		return false, err
	} else if doubt {
		return a.fetch(ctx, o)
	}
	if mayBeMerged := v.objection == branchGone && a.branch.Task != nil; mayBeMerged && a.reroute(o) {
		return false, nil
	}
	if blocker, err := a.pushBlocker(ctx, o, v); err != nil {
		return false, err
	} else if blocker != nil {
		return false, a.pushProblem(ctx, o, "", *blocker)
	}
	if admission.NeedsAnother() {
		return false, a.strandedOnClosed(ctx, o, a.branch.Why(), phrase.Count(len(o.Commits), "commit")+" cannot be pushed")
	}
	if a.deadline.IsZero() {
		a.deadline = time.Now().Add(a.Timeout)
	}
	overtaken := a.overtaken
	a.overtaken = false
	if !level {
		return a.catchUp(ctx, o, a.deadline)
	}
	if overtaken {
		if a.unexplained++; a.unexplained > maxContendedPushes {
			return false, a.pushProblem(ctx, o, protect.Behind, a.kept(o, "the remote says that someone pushed first, but a fetch finds nothing new"))
		}
	}
	return a.pushIfAdmitted(ctx, o)
}

// descends reports whether the push would be a fast-forward of the remote's tip as last seen.
func (a *attempts) descends(ctx context.Context, o *Outgoing) (bool, error) {
	if slices.ContainsFunc(o.Commits, func(commit git.Commit) bool { return slices.Contains(commit.Parents, o.theirs) }) {
		return true, nil
	}
	return a.Tree.Repo.Contains(ctx, o.Commits[0].ID, o.theirs)
}

// needsFreshLook reports whether what is known of the remote is too little, or too old, to act on.
func (a *attempts) needsFreshLook(ctx context.Context, o *Outgoing, v verdict, level bool) (bool, error) {
	switch {
	case a.fetched, v.objection == branchDiverted, admit.Judge(a.branch) != admit.Admitted:
		return false, nil
	case !level, v.objection == commitRemoved, o.ledger.Deleted[o.To.Tracking], a.severalURLs(o):
		return true, nil
	case o.theirs != "":
		return false, nil
	case a.isURL(o):
		return true, nil
	}
	// A fetch with --prune leaves no other sign of a removed branch.
	return a.Fetcher.WasThere(ctx, o.branch, o.To)
}

func (a *attempts) severalURLs(o *Outgoing) bool { return len(a.config.PushURLs(o.To.Remote)) > 1 }

func (a *attempts) isURL(o *Outgoing) bool { return a.config.RemoteURL(o.To.Remote) == "" }

func (a *attempts) fetch(ctx context.Context, o *Outgoing) (again bool, err error) {
	tip, err := a.Fetcher.FetchFor(ctx, o.branch, o.To)
	a.fetched, a.gone = true, tip.Gone
	if err == nil && tip.Commit == "" && a.isURL(o) {
		// Nothing else says which commits a new branch shares with that repository.
		_, _, err = a.Fetcher.FetchBase(ctx, a.config, o.To.Remote, "")
	}
	if err == nil {
		return true, nil
	}
	class, why := protect.Behind, "someone pushed first, and the fetch failed: "
	if !a.overtaken {
		class = protect.Classify(protect.Push{Local: []string{err.Error()}}, o.branch)
		why = fmt.Sprintf("the remote could not be asked what it has (%s): ", class)
	}
	failed := a.kept(o, why+phrase.ErrorText(err))
	if git.TimedOut(err) {
		failed = a.withMoreTime(o, failed, "")
	}
	return false, a.pushProblem(ctx, o, class, failed)
}

// push is only for a commit that descends from the remote's tip, so its lease forces nothing.
func (a *attempts) push(ctx context.Context, o *Outgoing) (again bool, err error) {
	// A mirror may lag behind the URL that has just been fetched from, and must be let catch up.
	toMirror := a.severalURLs(o) || a.unexplained > 1 && a.config.PushURLs(o.To.Remote)[0] != a.config.FetchURL(o.To.Remote)
	limited, end := a.Reporter.Step(ctx, time.Until(a.deadline), "pushing to "+o.To.String())
	result, err := a.Tree.Repo.Push(limited, a.config, git.PushRequest{Commit: o.Commits[0].ID, To: o.To, Theirs: o.theirs, Exactly: !toMirror})
	if end(); err != nil {
		return false, err
	}
	said := result.Push
	if result.Partly {
		a.Reporter.Tell(o.listeners(), report.Noticef("not every push URL of %s took %s: %s", phrase.Quote(o.To.Label()), phrase.Quote(o.branch), wordsOf(said)).
			Hint("the next push tries it again").Once("partly "+o.branch))
	}
	if result.Landed {
		a.outcome.ServerLines = append(a.outcome.ServerLines, said.Remote...)
		return false, a.landed(ctx, o, said, result.Partly)
	}
	return a.answer(ctx, o, said)
}

// answer reacts to a push that did not land.
func (a *attempts) answer(ctx context.Context, o *Outgoing, said protect.Push) (again bool, err error) {
	switch class := protect.Classify(said, o.branch); {
	case class == protect.Protected && !a.isSettledTask(o) && a.reroute(o):
		a.outcome.Refusing = append(a.outcome.Refusing, o.branch)
		return false, a.Branches.Close(ctx, o.branch, whyProtected(o, said), o.listeners())
	case class == protect.Protected, class == protect.Content:
		return false, a.guard(ctx, o, class, said)
	case class == protect.Behind:
		a.race.backOff(a.deadline)
		a.overtaken = true
		return a.fetch(ctx, o)
	case class == protect.Transient && protect.Contended(said) && o.request.MayReplay && a.unexplained < maxContendedPushes:
		a.unexplained++
		a.race.backOff(a.deadline)
		return true, nil
	case class == protect.LocalHook && said.TimedOut:
		stopped := a.kept(o, fmt.Sprintf("the pre-push hook was stopped at the push timeout of %gs (local-hook)", a.Timeout.Seconds()))
		return false, a.pushProblem(ctx, o, class, a.withMoreTime(o, stopped, "move slow tests to GIT_HOOK_CHECK, which may take longer; or, "))
	default:
		failed := a.kept(o, fmt.Sprintf("the push failed (%s): %s", class, wordsOf(said)))
		if said.TimedOut {
			failed = a.withMoreTime(o, failed, "")
		}
		return false, a.pushProblem(ctx, o, class, failed)
	}
}

func wordsOf(said protect.Push) string {
	if said.TimedOut {
		return "it timed out, and may have landed"
	}
	if said.Status == "" {
		return phrase.Excerpt(slices.Concat(said.Remote, said.Local)...)
	}
	return phrase.Excerpt(append(slices.Clone(said.Remote), said.Reason)...)
}
