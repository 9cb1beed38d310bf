package porcelain

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/blame"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/finalize"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/record"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Turn is the record of a turn that changed files. It has an ID, a Session, a State,
// when it Ended, its Worktree, a Subject, the Commits that have its work, and its Files.
type Turn = browse.Turn

// TurnFile is a turn's change to one file. It has a Path, counts of Added and
// Removed lines, why there is NoCopy if so, and from Show a Diff.
type TurnFile = browse.File

// TurnState is what has become of a turn. It is a string, such as "published".
type TurnState = browse.State

// The states of a turn that is still on its way, or has arrived.
const (
	TurnOpen       = browse.Open
	TurnUnfinished = browse.Unfinished
	TurnHeld       = browse.Held
	TurnUnpushed   = browse.Unpushed
	TurnPublished  = browse.Published
)

// LastTurn names a worktree's newest record, other than the caller's open turn.
const LastTurn = browse.Last

// TurnsOptions select turns. The zero value takes all of one repository's.
type TurnsOptions struct {
	// Paths, relative to the directory, are files or folders of which a turn must have changed one.
	Paths []string
	Since time.Time
	Limit int
	// All takes every repository that hermes-git has worked in.
	All bool
}

// Timeline is a list of turns, newest first.
type Timeline struct {
	Turns []Turn `json:"turns"`
	// Damaged are the ids of records that could not be read.
	Damaged []string `json:"damaged,omitempty"`
}

// Turns lists the recorded turns of the repository that holds dir.
func (e *Engine) Turns(ctx context.Context, dir string, opts TurnsOptions) (Timeline, error) {
	j, filter := e.newJob(dir), browse.Filter{Since: opts.Since, Limit: opts.Limit}
	if opts.All {
		for _, top := range e.state.Worktrees() {
			j.enabledAt(top)
		}
	}
	if !opts.All || len(opts.Paths) > 0 {
		_, here, err := e.jobByHand(dir)
		if err == nil {
			filter.Paths, err = here.tree.AllNamed(ctx, here.session.Dir, opts.Paths)
		}
		if err != nil {
			return Timeline{}, err
		}
		j.in(here.tree.Repo)
	}
	j.finalize(ctx, j.worktrees)
	list := Timeline{Turns: []Turn{}}
	for _, w := range slices.DeleteFunc(j.worktrees, func(w *worktreeJob) bool { return !w.isFirstOfItsRepository() }) {
		browser := w.browser()
		turns, err := browser.List(ctx, filter)
		if err != nil {
			return Timeline{}, err
		}
		list.Turns = append(list.Turns, turns...)
		list.Damaged = append(list.Damaged, lists.As[string](browser.Damaged)...)
	}
	slices.SortStableFunc(list.Turns, browse.NewestFirst)
	for i, turn := range list.Turns {
		list.Turns[i].Ended = turn.Ended.Truncate(time.Second)
	}
	if opts.Limit > 0 {
		list.Turns = list.Turns[:min(opts.Limit, len(list.Turns))]
	}
	return list, nil
}

// Show returns the turn with an id or a commit, or LastTurn. With diffs, each of its files has one, with secrets redacted.
func (e *Engine) Show(ctx context.Context, c Caller, name string, diffs bool) (Turn, error) {
	j, w, err := e.begin(c)
	if err != nil {
		return Turn{}, err
	}
	j.finalize(ctx, j.worktrees)
	browser := w.browser()
	turn, err := browser.Find(ctx, name, w.session.Key)
	if err != nil {
		return Turn{}, err
	}
	shown, err := browser.Show(ctx, turn, diffs)
	if err != nil {
		return Turn{}, err
	}
	shown.Ended = shown.Ended.Truncate(time.Second)
	err = addParts(ctx, w, &shown, turn, diffs)
	return shown, err
}

// BlamedLine is a line of a file, with the turn or the person that wrote it.
type BlamedLine = blame.Line

// Blame is a file, line by line.
type Blame struct {
	Lines []BlamedLine `json:"lines"`
}

// Blame says who wrote each line of a file, or those in some ranges as git blame -L takes them. Secrets are redacted.
// It changes nothing, and works in a repository that is not enabled.
func (e *Engine) Blame(ctx context.Context, dir, file string, ranges []string) (Blame, error) {
	repo, err := e.discover(filepath.Dir(filters.Resolver{}.StoredLink(filters.Absolute(dir, file))))
	if err != nil {
		return Blame{}, err
	}
	w := e.newJob(dir).in(repo)
	path, err := w.tree.Named(ctx, w.session.Dir, file)
	if err != nil {
		return Blame{}, err
	}
	if info, err := os.Lstat(w.tree.File(path)); err != nil || info.IsDir() {
		return Blame{}, phrase.Problemf("%s is no file of the worktree", phrase.Quote(file)).Hint("for the turns of a folder or a deleted file, run: hermes-git turns " + phrase.PathArguments([]string{file}))
	}
	lines, err := blame.File(ctx, w.browser(), path, ranges)
	return Blame{lines}, err
}

// SameRepository returns a test for whether a worktree's top, even that of a deleted one, belongs to the repository that holds dir.
func (e *Engine) SameRepository(dir string) (func(top string) bool, error) {
	here, err := e.discover(dir)
	if err != nil {
		return nil, err
	}
	store := e.newJob(dir).in(here).recorder.Store
	recorded, known := sync.OnceValue(store.Worktrees), map[string]bool{}
	return func(top string) bool {
		if _, seen := known[top]; !seen && top != "" {
			repo, alive := e.opts.Git.Open(top)
			known[top] = alive && filters.RealPath(repo.CommonDir()) == filters.RealPath(here.CommonDir()) || !alive && recorded()[ledger.Path(top)]
		}
		return known[top]
	}, nil
}

// TrimTimelines enforces the limits of age and size where an event's session has worked. No hook should wait for it.
func (e *Engine) TrimTimelines(ctx context.Context, outcome Outcome) {
	if j := e.tidyingJob(outcome.Dir); j.session.Load(outcome.Session) == nil {
		for _, w := range j.visited() {
			w.trim(ctx)
		}
	}
}

func (w *worktreeJob) startRecording() {
	store := timeline.New(w.tree.Repo, timeline.Limits{Age: w.opts.KeepFor, Bytes: w.opts.KeepBytes}, w.state.Vaults())
	w.recorder = &record.Recorder{Tree: w.tree, Store: store, Reporter: w.reporter}
	if !store.Off() {
		w.reporter.Hints.RecordOf = func(turn ledger.TurnID) string { return string(store.IDOf(turn)) }
	}
	w.reporter.Hints.Reattach = w.reattachHint
	w.tree.Store.OnChange = w.recorder.Follow
}

func (w *worktreeJob) browser() *browse.Browser {
	return &browse.Browser{Tree: w.recorder.Tree, Store: w.recorder.Store}
}

func (w *worktreeJob) finalizer() *finalize.Finalizer {
	return &finalize.Finalizer{Tree: w.tree, Store: w.recorder.Store, Reporter: w.reporter, Sessions: w.state}
}

// finalize completes the records of the turns that have ended.
func (j *job) finalize(ctx context.Context, worktrees []*worktreeJob) {
	for _, w := range worktrees {
		w.recorder.Failed(w.finalizer().All(ctx))
	}
}

func (w *worktreeJob) trim(ctx context.Context) {
	if w.tree.Store.IsDryRun() || w.unconfigured != nil {
		return
	}
	browser := w.browser()
	err := w.recorder.Store.Trim(ctx, w.tree, func(turn *timeline.Record) bool { return len(browser.Stranded(ctx, turn)) > 0 })
	if err != nil && !errors.Is(err, context.Canceled) {
		w.reporter.Log("cannot delete old turns: " + phrase.ErrorText(err))
	}
}

// isFirstOfItsRepository is true once for each timeline in a job.
func (w *worktreeJob) isFirstOfItsRepository() bool {
	dir := w.recorder.Store.Dir()
	first := !slices.Contains(w.job.timelines, dir)
	w.job.timelines = append(w.job.timelines, dir)
	return first
}
