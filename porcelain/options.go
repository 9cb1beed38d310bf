package porcelain

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/editor"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
)

// Options are the settings that every verb shares. Start from DefaultOptions.
type Options struct {
	Git   git.Runner
	Scope filters.Scope
	// StateDir holds the session index and the log.
	StateDir string
	// Editors says where people's editors keep their traces of a save.
	Editors EditorFolders
	// Username is the login name that scans look for.
	Username string
	// Program is the path by which a note's commands call hermes-git. If it is empty, they rely on PATH.
	Program string
	// InAgentsShell is true if a host has started the call, so that a terminal is no sign of a person.
	InAgentsShell bool
	// Hosts are the agents whose sessions a Caller may name as "HOST/ID".
	Hosts []string
	// Progress, if set, hears of fetches, scans, commits and pushes. It must be quick, and safe for concurrent use.
	Progress func(Progress)
	// Committed, if set, is called under Background once all that is left of a turn end may wait for the network.
	Committed func()
	// ForWorktree, if set, gives a worktree options of its own. It gets these, and the hermes-git section of git's
	// configuration there if that has entries. Its problems are logged. It must be safe for concurrent use.
	ForWorktree func(shared Options, own []git.Setting) (Options, []error)

	// Unreadable is why a setting that limits publishing has no value. While it is set, nothing is committed or pushed.
	Unreadable error
	// Warnings are about the settings, and each is told once.
	Warnings []string

	Commit, Push, PullDirty, Replay, Trailer bool
	// MixedWhole commits a file whole where its lines cannot be separated.
	MixedWhole bool

	CommitMessage, CommitMessageCommand     string
	PullTimeout, PushTimeout, CommitTimeout time.Duration
	// Exclude holds path globs; Protected and LocalBranches hold branch globs.
	Exclude, Protected, LocalBranches []string
	MaxFileBytes                      int64
	BaseRemote, BaseBranch            string

	// PullEvery is how long a fetch or a push spares later turns their fetch.
	PullEvery time.Duration
	// Background keeps hooks from waiting for the network, except at a turn's first read or command.
	Background bool

	Flow Flow
	// Branch is the name of a task's branch, in which {slug} stands for its subject.
	Branch string
	// Forge is "github", "gitlab", "gitea" or "none", and ForgeURL the repository's web address. Empty ones are found from the remote.
	Forge, ForgeURL string
	// Reviewers are logins whose comments reach the model, whatever the forge says of their rights.
	Reviewers []string
	// ConnectForge returns a forge's client, or ErrNoToken. Without it, people get a link to open each pull request.
	ConnectForge func(ctx context.Context, site ForgeSite, worktree *git.Repo) (Forge, error)

	SubjectFrom SubjectSource
	Signoff     bool
	// WholeTurns holds the rest of a turn while one of its files is held.
	WholeTurns bool
	// Check is a shell command that must pass before a push.
	Check        string
	CheckTimeout time.Duration

	// KeepFor and KeepBytes limit the record of turns. With no KeepFor, nothing is kept.
	KeepFor   time.Duration
	KeepBytes int64
}

// EditorFolders are the user's Home, and the XDG folders Config, Data and State.
type EditorFolders = editor.Folders

// Flow says where a turn's work is published.
type Flow string

// The flows.
const (
	// DirectFlow publishes to the branch that is checked out.
	DirectFlow Flow = "direct"
	// PRFlow gives each task a branch and a pull request.
	PRFlow Flow = "pr"
)

// SubjectSource says where a commit's subject comes from, when the user gave none.
type SubjectSource string

// The sources of a subject.
const (
	SubjectFromFiles  SubjectSource = "files"
	SubjectFromAgent  SubjectSource = "agent"
	SubjectFromPrompt SubjectSource = "prompt"
)

// DefaultOptions returns the documented defaults. Git, Scope and StateDir are for the caller to fill in.
func DefaultOptions() Options {
	return Options{
		Commit: true, Push: true, Replay: true, Trailer: true, WholeTurns: true,
		PullTimeout: 12 * time.Second, PushTimeout: 20 * time.Second, CommitTimeout: 2 * time.Minute,
		LocalBranches: []string{"worktree-agent-*", "worktree-wf_*"}, MaxFileBytes: 50 << 20,
		PullEvery: time.Minute, Flow: DirectFlow, Branch: "agent/{slug}", SubjectFrom: SubjectFromAgent,
		CheckTimeout: 15 * time.Minute, KeepFor: 30 * 24 * time.Hour, KeepBytes: 500 << 20,
	}
}

// configure gives a worktreeJob its options. Writing their cache makes its folders, so only a job with work to do there should.
func (w *worktreeJob) configure(repo *git.Repo, mayCache bool) {
	w.opts = w.job.opts
	if w.opts.ForWorktree == nil {
		return
	}
	own, err := repo.Settings(context.Background(), mayCache)
	if err != nil {
		w.unconfigured = fmt.Errorf("reading the repository's settings: %w", err)
	}
	if len(own) == 0 {
		return
	}
	var problems []error
	w.opts, problems = w.opts.ForWorktree(w.opts, own)
	for _, problem := range problems {
		w.reporter.Log(w.opts.Consequence(problem))
	}
}

// Consequence words a problem with a setting, and what a hook does about it.
func (o Options) Consequence(problem error) string {
	if o.Unreadable != nil {
		return problem.Error() + "; nothing is published"
	}
	return problem.Error() + "; the default applies"
}

func (w *worktreeJob) tellWarnings() {
	for _, warning := range w.opts.Warnings {
		if w.state.FirstTime(warning) {
			w.reporter.Note(report.Noticef("%s", warning).Hint("this lists the settings: " + w.reporter.Hints.Command("config")))
		}
	}
}

// committing leaves out the worktrees where commits are off.
func committing(worktrees []*worktreeJob) []*worktreeJob {
	return slices.DeleteFunc(slices.Clone(worktrees), func(w *worktreeJob) bool { return !w.opts.Commit })
}
