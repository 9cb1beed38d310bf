package porcelain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
)

// job is one run of a verb, or the handling of one event.
type job struct {
	*Engine
	*occasion
	worktrees []*worktreeJob
	// timelines are those whose lost work has been reported.
	timelines []string
	// places has the paths that an event names.
	places filters.Resolver
}

// occasion is for whom a job runs, which is the same in all of its worktrees.
type occasion struct {
	session *session.Current
	// interactive jobs have a person waiting: they wait for locks.
	interactive bool
	// forHook jobs run on an agent's every call or turn end, so their cost must not grow with what is held.
	forHook bool
	// tidying jobs run after the hook has returned, when the host may be deleting the worktree.
	tidying   bool
	overrides overrides
}

func (e *Engine) newJob(dir string) *job {
	return &job{Engine: e, occasion: &occasion{session: session.None(e.state, dir)}, places: e.opts.Scope.Resolver()}
}

func (e *Engine) tidyingJob(dir string) *job {
	j := e.newJob(dir)
	j.tidying = true
	return j
}

// jobAt starts a job in the worktree that holds dir, enabled or not.
func (e *Engine) jobAt(dir string) (*worktreeJob, error) {
	repo, err := e.discover(dir)
	if err != nil {
		return nil, err
	}
	return e.newJob(dir).in(repo), nil
}

// jobByHand starts a job in the enabled worktree that holds dir.
func (e *Engine) jobByHand(dir string) (*job, *worktreeJob, error) {
	w, err := e.jobAt(dir)
	if err != nil {
		return nil, nil, err
	}
	w.interactive = true
	return w.job, w, cmp.Or(e.checkEnabled(w.tree.Repo), w.opts.Git.Check())
}

func (j *job) in(repo *git.Repo) *worktreeJob {
	if i := slices.IndexFunc(j.worktrees, func(w *worktreeJob) bool { return w.tree.Repo.Top == repo.Top }); i >= 0 {
		return j.worktrees[i]
	}
	enabled := j.scopeOf(repo) == filters.Enabled
	w := &worktreeJob{occasion: j.occasion, job: j, state: j.state, reporter: report.New(phrase.Hints{Top: repo.Top, Program: j.opts.Program}, j.session, enabled, j.opts.Progress)}
	w.configure(repo, enabled && !j.tidying)
	w.tree = worktree.New(repo.RunBy(w.opts.Git), hold.Rules{Top: repo.Top, Scope: j.opts.Scope, Exclude: w.opts.Exclude, MaxFileBytes: w.opts.MaxFileBytes})
	// A task's branch takes every held file along.
	if j.forHook && w.opts.Flow == DirectFlow {
		w.tree.Store.Narrow()
	}
	w.reporter.Mask = w.tree.Mask
	w.tree.Store.OnDamage = w.reporter.Damaged
	w.startRecording()
	j.worktrees = append(j.worktrees, w)
	return w
}

// enabledAt returns the enabled worktree that holds a resolved path, or nil.
func (j *job) enabledAt(path string) *worktreeJob {
	repo, ok := j.opts.Git.Discover(path)
	if !ok || j.scopeOf(repo) != filters.Enabled {
		return nil
	}
	return j.in(repo)
}

// visited returns the session's worktrees that are still there and enabled. A
// submodule comes before its parent, whose pointer waits for the submodule's push.
func (j *job) visited() []*worktreeJob {
	var worktrees []*worktreeJob
	for _, top := range slices.Backward(j.session.Worktrees.Paths()) {
		if w := j.enabledAt(top); w != nil && w.tree.Repo.Top == top {
			worktrees = append(worktrees, w)
		}
	}
	return worktrees
}

// result completes the reports, for a person with where each branch now stands.
func (j *job) result(ctx context.Context) Result {
	result := Result{Worktrees: []*Report{}}
	j.finalize(ctx, j.worktrees)
	for _, w := range j.worktrees {
		if j.interactive {
			w.trim(ctx)
			w.reporter.Failed("read the branch", describeBranch(ctx, w))
		}
		slices.SortFunc(w.reporter.Report.Held, func(a, b Held) int { return strings.Compare(string(a.Path), string(b.Path)) })
		result.Worktrees = append(result.Worktrees, w.reporter.Report)
	}
	return result
}

func describeBranch(ctx context.Context, w *worktreeJob) error {
	head, err := w.tree.Repo.Head(ctx)
	w.reporter.Report.Branch = head.Branch
	if err != nil {
		return err
	}
	if current, err := w.tasks().Current(ctx); err == nil {
		w.reporter.Report.PullRequest = current.Request.Link
	}
	tip, err := w.fetcher().Followed(ctx, head.Branch)
	if err == nil && tip.Commit != "" {
		w.reporter.Report.Ahead, w.reporter.Report.Behind, err = w.tree.Repo.AheadBehind(ctx, head.Commit, tip.Commit)
	}
	return err
}

// Result is what a verb did.
type Result struct {
	Worktrees []*Report `json:"worktrees"`
	// Listen is for Outcome.Listen, after a SyncRead that a hook has called.
	Listen []string `json:"-"`
}

// NeedsPerson reports whether anything is left that only a person can resolve.
func (r Result) NeedsPerson() bool {
	return slices.ContainsFunc(r.Worktrees, func(report *Report) bool { return report.NeedsPerson })
}
