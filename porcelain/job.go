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
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// job is one run of a verb, or the handling of one event.
type job struct {
	*Engine
	// session is the caller's, as last read. A call by hand may have an empty one.
	session *ledger.Session
	turn    ledger.Turn
	// dir anchors relative paths.
	dir string
	// byHand jobs have a person waiting: they wait for locks.
	byHand bool
	// solo jobs have no session before or after them.
	solo      bool
	worktrees []*worktree
}

func (e *Engine) newJob(dir string) *job {
	return &job{Engine: e, session: &ledger.Session{}, dir: dir}
}

// jobByHand starts a job in the enabled worktree that holds dir.
func (e *Engine) jobByHand(dir string) (*job, *worktree, error) {
	repo, err := e.discover(dir)
	if err != nil {
		return nil, nil, err
	}
	j := e.newJob(dir)
	j.byHand = true
	return j, j.in(repo), cmp.Or(e.checkEnabled(repo.Top), e.opts.Git.Check())
}

// worktree is a job's view of one worktree.
type worktree struct {
	*job
	repo   *git.Repo
	store  *ledger.Store
	report *Report

	// scratch is a directory for private indexes, while exclusively or inQuarantine runs.
	scratch string

	config    *git.Config
	snapshots map[string]*ledger.Snapshot
	realDirs  map[string]bool
	diffs     map[[2]git.ID]ledger.ByPath[git.Change]
	policy    *policy
	survey    *survey
	made      []madeCommit
	lastMade  git.Commit
	heldAt    map[string]int
	replayed  replayed
	// confirmed are the commits that a person has just chosen to publish.
	confirmed map[git.ID]bool
	// onRemote stands in for the remote-tracking refs, once the remote itself has been asked.
	onRemote []git.ID
	// pullRequestLink is what the server offered after the last push.
	pullRequestLink string
}

func (j *job) in(repo *git.Repo) *worktree {
	if i := slices.IndexFunc(j.worktrees, func(w *worktree) bool { return w.repo.Top == repo.Top }); i >= 0 {
		return j.worktrees[i]
	}
	w := &worktree{
		job: j, repo: repo, store: ledger.NewStore(repo.Dir), report: newReport(repo.Top),
		heldAt: map[string]int{}, confirmed: map[git.ID]bool{},
		snapshots: map[string]*ledger.Snapshot{}, realDirs: map[string]bool{}, diffs: map[[2]git.ID]ledger.ByPath[git.Change]{},
	}
	w.store.OnDamage = func(aside string) { w.note(Problem, "%s", w.damageNote(aside)) }
	j.worktrees = append(j.worktrees, w)
	return w
}

func (w *worktree) damageNote(aside string) string {
	return "the ledger was damaged, and is now " + phrase.Show(aside) + "; no file was touched, but queued work must be named again\n" +
		"hint: delete that file, see git status, then run: " + w.hints().For("commit-turn PATH...")
}

// enabledAt returns the enabled worktree that holds a resolved path, or nil.
func (j *job) enabledAt(path string) *worktree {
	repo, ok := j.opts.Git.Discover(path)
	if !ok || j.opts.Scope.Standing(repo.Top) != filters.Enabled {
		return nil
	}
	return j.in(repo)
}

// visited returns the session's worktrees that are still there and enabled. A
// submodule comes before its parent, whose pointer waits for the submodule's push.
func (j *job) visited() []*worktree {
	var worktrees []*worktree
	for _, top := range slices.Backward(j.session.Worktrees.Paths()) {
		if w := j.enabledAt(top); w != nil && w.repo.Top == top {
			worktrees = append(worktrees, w)
		}
	}
	return worktrees
}

// result completes the reports, for a person with where each branch now stands.
func (j *job) result(ctx context.Context) Result {
	result := Result{Worktrees: []*Report{}}
	for _, w := range j.worktrees {
		if j.byHand {
			w.failed("read the branch", w.describeBranch(ctx))
		}
		slices.SortFunc(w.report.Held, func(a, b Held) int { return strings.Compare(string(a.Path), string(b.Path)) })
		result.Worktrees = append(result.Worktrees, w.report)
	}
	return result
}

func (w *worktree) describeBranch(ctx context.Context) error {
	head, err := w.repo.Head(ctx)
	if w.report.Branch = head.Branch; err != nil {
		return err
	}
	config, err := w.gitConfig(ctx)
	upstream, ok := config.Upstream(head.Branch)
	if err != nil || !ok {
		return err
	}
	theirs, err := w.repo.Resolve(ctx, upstream.Tracking)
	if err == nil {
		w.report.Ahead, w.report.Behind, err = w.repo.AheadBehind(ctx, head.Commit, theirs)
	}
	return err
}

func (w *worktree) gitConfig(ctx context.Context) (git.Config, error) {
	if w.config == nil {
		config, err := w.repo.Config(ctx)
		if err != nil {
			return config, err
		}
		w.config = &config
	}
	return *w.config, nil
}

// update changes the ledger, for changes that cannot fail.
func (w *worktree) update(ctx context.Context, change func(*ledger.Ledger)) error {
	_, err := w.store.Update(ctx, func(l *ledger.Ledger) error { change(l); return nil })
	return err
}

// between compares two commits, path by path.
func (w *worktree) between(ctx context.Context, from, to git.ID) (ledger.ByPath[git.Change], error) {
	if changes, ok := w.diffs[[2]git.ID{from, to}]; ok || from == to {
		return changes, nil
	}
	changes, err := w.repo.Between(ctx, from, to, git.NoRenames)
	if err != nil {
		return nil, err
	}
	w.diffs[[2]git.ID{from, to}] = byPath(changes)
	return w.diffs[[2]git.ID{from, to}], nil
}

// byPath indexes changes, with a rename as a deletion and an addition.
func byPath(changes []git.Change) ledger.ByPath[git.Change] {
	indexed := make(ledger.ByPath[git.Change], len(changes))
	for _, change := range changes {
		if from := change.RenamedFrom; from != "" {
			indexed[from] = git.Change{Path: from, Old: change.Old}
			change.RenamedFrom, change.Old = "", git.Entry{}
		}
		indexed[change.Path] = change
	}
	return indexed
}

func (w *worktree) rules() hold.Rules {
	return hold.Rules{Top: w.repo.Top, Scope: w.opts.Scope, Exclude: w.opts.Exclude, MaxFileBytes: w.opts.MaxFileBytes}
}
