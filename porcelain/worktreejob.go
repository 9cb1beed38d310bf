package porcelain

import (
	"context"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit/compose"
	"github.com/hermes-git/hermes-git/porcelain/internal/commit/planned"
	"github.com/hermes-git/hermes-git/porcelain/internal/move"
	"github.com/hermes-git/hermes-git/porcelain/internal/pull"
	"github.com/hermes-git/hermes-git/porcelain/internal/push"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/review"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/record"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/whole"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// worktreeJob is a job's view of one worktree. It hands out the steps that need no lock.
type worktreeJob struct {
	*occasion
	// job is for the few verbs that look beyond this worktree.
	job      *job
	state    *ledger.State
	tree     *worktree.Worktree
	reporter *report.Reporter
	recorder *record.Recorder
	// opts are the Engine's, with this worktree's own settings. If those could not be read, unconfigured says why.
	opts         Options
	unconfigured error
	// fetched is true once this job has made a turn's fetch here.
	fetched bool
}

// dryRun keeps all that follows in memory.
func (w *worktreeJob) dryRun() {
	w.tree.Store.DryRun()
	w.reporter.DryRun()
}

func (w *worktreeJob) tracker() *track.Tracker {
	return &track.Tracker{Tree: w.tree, Session: w.session, Reporter: w.reporter, Recorder: w.recorder, Editors: w.opts.Editors}
}

func (w *worktreeJob) fetcher() *pull.Fetcher {
	return &pull.Fetcher{Tree: w.tree, Reporter: w.reporter, Timeout: w.opts.PullTimeout, LocalBranches: w.opts.LocalBranches}
}

func (w *worktreeJob) planner() push.Planner {
	return push.Planner{Tree: w.tree, Options: push.Options{
		Off: !w.opts.Push, LocalBranches: w.opts.LocalBranches, Timeout: w.opts.PushTimeout,
	}}
}

func (w *worktreeJob) branches() session.Branches {
	return session.Branches{
		Session: w.session, Top: w.tree.Repo.Top, Protected: w.opts.Protected,
		PRFlow: w.opts.Flow == PRFlow, Base: w.opts.BaseBranch, Store: w.tree.Store, Tasks: w.tree.Tasks,
	}
}

// lockedJob is a worktreeJob whose repository is locked. It hands out the steps that change the repository.
type lockedJob struct {
	*worktreeJob
	locked   *worktree.Locked
	screener *screen.Screener
}

func (w *worktreeJob) with(locked *worktree.Locked) *lockedJob {
	inside := *w
	inside.tree = locked.Worktree
	screener := &screen.Screener{Tree: locked.Worktree, Meter: w.reporter.Meter, Username: w.opts.Username, FormerEnvFiles: w.formerEnvFiles}
	return &lockedJob{&inside, locked, screener}
}

func (w *worktreeJob) formerEnvFiles() (files []scan.EnvFile) {
	l, err := w.tree.Store.ReadView(context.Background(), ledger.View{})
	if err != nil {
		return nil // What breaks this stops the commit too.
	}
	for turn := range l.Turns {
		for path, content := range w.recorder.Store.Replaced(turn) {
			if filters.IsEnvFile(path) {
				files = append(files, scan.EnvFile{Path: path, Content: content})
			}
		}
	}
	return files
}

func (w *lockedJob) committer() *commit.Committer {
	return &commit.Committer{
		Tree: w.locked, Tracker: w.tracker(), Screener: w.screener, Reporter: w.reporter, Branches: w.branches(),
		Composer: w.composer(), Runner: w.commitRunner(), Whole: w.wholeTurns(),
		Options: commit.Options{MixedWhole: w.opts.MixedWhole, Paused: w.paused(), Interactive: w.interactive},
	}
}

func (w *lockedJob) composer() *compose.Composer {
	return &compose.Composer{Tree: w.locked, Screener: w.screener, Reporter: w.reporter, Options: compose.Options{
		Subject: w.opts.CommitMessage, Command: w.opts.CommitMessageCommand, Suggested: w.opts.suggested,
		FollowHistory: w.opts.Flow == PRFlow, Trailer: w.opts.Trailer, Timeout: w.opts.CommitTimeout,
	}}
}

func (w *lockedJob) commitRunner() *planned.Runner {
	return &planned.Runner{Tree: w.locked, Screener: w.screener, Reporter: w.reporter, Timeout: w.opts.CommitTimeout, Signoff: w.opts.Signoff}
}

func (w *worktreeJob) wholeTurns() whole.Turns {
	return whole.Turns{Tree: w.tree, Timeline: w.finalizer(), Enabled: w.opts.WholeTurns}
}

func (w *lockedJob) mover() *move.Mover {
	return &move.Mover{Tree: w.locked, Tracker: w.tracker(), Reporter: w.reporter, FetchTimeout: w.opts.PullTimeout, SignTimeout: w.opts.CommitTimeout}
}

func (w *lockedJob) puller() *pull.Puller {
	return &pull.Puller{Tree: w.locked, Fetcher: w.fetcher(), Mover: w.mover(), Tracker: w.tracker(), Reporter: w.reporter, EvenIfDirty: w.opts.PullDirty}
}

func (w *lockedJob) pusher() *push.Pusher {
	return &push.Pusher{
		Planner: w.planner(), Tree: w.locked, Fetcher: w.fetcher(), Mover: w.mover(), Screener: w.screener,
		Reporter: w.reporter, Branches: w.branches(), Committer: w.committer(), Conditions: w.conditions(),
	}
}

func (w *lockedJob) reviewer() *review.Reviewer {
	return &review.Reviewer{Tree: w.locked, Screener: w.screener, Planner: w.planner(), Meter: w.reporter.Meter, Timeout: w.opts.PullTimeout}
}
