package porcelain

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const maxSubject = 72

// Review is what SafePush would publish, and what a scan makes of it.
type Review struct {
	ScanReport
	Path   ledger.Path `json:"path"`
	Branch string      `json:"branch"`
	// Target is the remote branch, or empty if the commit would stay local.
	Target string `json:"target"`
	// Files are the uncommitted changes, and Commits the unpushed ones, oldest first.
	Files   []FileStat       `json:"files"`
	Commits []UnpushedCommit `json:"commits"`
	// Loosened shows each change to what the scanner allows.
	Loosened []string `json:"allowlist_changes"`
	Message  string   `json:"message"`
	// Confirm is bound to the content, the branch and the remote. It is empty if there is nothing to publish.
	Confirm string `json:"confirm"`
}

// FileStat counts a file's added and deleted lines.
type FileStat struct {
	Path    ledger.Path `json:"path"`
	Added   int         `json:"added"`
	Deleted int         `json:"deleted"`
	Binary  bool        `json:"binary"`
}

// UnpushedCommit is a commit that SafePush would publish along with its own.
type UnpushedCommit struct {
	ID      git.ID `json:"id"`
	Subject string `json:"subject"`
}

// everything is all that a worktree has not published.
type everything struct {
	head     git.Head
	index    *git.Repo
	tree     git.ID
	changes  []git.Change
	unpushed *outgoing
	pushes   bool
	confirm  string
}

// Review scans all changes and unpushed commits of any repository. It changes nothing there.
func (e *Engine) Review(ctx context.Context, dir, message string) (Review, error) {
	repo, err := e.discover(dir)
	if err != nil {
		return Review{}, err
	}
	w := e.newJob(dir).in(repo)
	w.store.Rehearse()
	var review Review
	err = w.inQuarantine(func() error {
		all, err := w.gatherEverything(ctx)
		if err == nil {
			review, err = w.reviewEverything(ctx, all, message)
		}
		return err
	})
	if err == nil && review.Confirm != "" && e.state.Message(review.Confirm) != message {
		err = e.state.KeepMessage(review.Confirm, message)
	}
	return review, err
}

func (w *worktree) gatherEverything(ctx context.Context) (all everything, err error) {
	if all.head, err = w.repo.Head(ctx); err != nil {
		return all, err
	}
	busy, err := w.obstacle(ctx, all.head)
	if err != nil {
		return all, err
	}
	listing, err := w.repo.ListIndex(ctx, nil)
	if err != nil {
		return all, err
	}
	if listing.Unmerged && busy == nil {
		busy = &hold{HeldBusy, "the index has unmerged paths"}
	}
	if busy != nil {
		return all, fmt.Errorf("cannot publish %s: %s\nhint: git status says what to do first", show(w.repo.Top), busy.detail)
	}
	to, pushes, err := w.pushTarget(ctx, all.head.Branch)
	if err != nil {
		return all, err
	}
	if all.pushes, all.unpushed = pushes, (&outgoing{}); pushes {
		if err := w.askRemote(ctx, to); err != nil {
			return all, err
		}
		if all.unpushed, err = w.unpushed(ctx, all.head.Branch, to, 0); err != nil {
			return all, err
		}
	}
	if all.index, err = w.stageEverything(ctx); err != nil {
		return all, err
	}
	if all.tree, err = all.index.WriteTree(ctx); err != nil {
		return all, err
	}
	if all.changes, err = w.repo.Between(ctx, all.head.Commit, all.tree, git.FindRenames); err != nil {
		return all, err
	}
	config, err := w.gitConfig(ctx)
	if len(all.changes)+len(all.unpushed.commits) > 0 {
		bound := fmt.Sprintf("%q", []any{w.repo.Top, all.head, all.tree, to, config.RemoteURL(to.Remote), git.IDs(all.unpushed.commits)})
		all.confirm = fmt.Sprintf("%.6x", sha256.Sum256([]byte(bound)))
	}
	return all, err
}

// askRemote finds out what the remote really has. It may have been rewound, or replaced,
// since the last fetch. If it is out of reach, the remote-tracking refs have to do.
func (w *worktree) askRemote(ctx context.Context, to git.RemoteBranch) error {
	config, err := w.gitConfig(ctx)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, w.opts.PullTimeout)
	defer cancel()
	branches, err := w.repo.RemoteBranches(limited, config.RemoteURL(to.Remote))
	if err != nil {
		return nil
	}
	if tip, exists := branches[to.Branch]; exists {
		branches = map[string]git.ID{to.Branch: tip}
	}
	w.onRemote = []git.ID{}
	for branch, tip := range branches {
		if tip == "" {
			if tip, err = w.repo.Resolve(ctx, config.RemoteBranch(to.Remote, branch).Tracking); err != nil {
				return err
			}
		}
		w.onRemote = append(w.onRemote, tip)
	}
	return nil
}

func (w *worktree) reviewEverything(ctx context.Context, all everything, message string) (Review, error) {
	review := Review{
		Path: ledger.Path(w.repo.Top), Branch: all.head.Branch, Confirm: all.confirm,
		Files: []FileStat{}, Commits: []UnpushedCommit{}, Loosened: []string{},
	}
	if all.pushes {
		review.Target = all.unpushed.to.String()
	}
	commits := slices.Clone(all.unpushed.commits)
	slices.Reverse(commits)
	changes, err := w.repo.CommitChanges(ctx, git.IDs(commits), git.FindRenames)
	if err != nil {
		return review, err
	}
	for _, commit := range commits {
		review.Commits = append(review.Commits, UnpushedCommit{commit.ID, scan.Redact(commit.Subject())})
	}
	if changes = append(changes, all.changes...); len(all.changes) > 0 {
		message = cmp.Or(strings.TrimSpace(message), imperativeSubject(all.changes))
		review.Message, commits = scan.Redact(message), append(commits, git.Commit{Message: message})
	}
	if review.ScanReport, err = w.review(ctx, changes, commits); err != nil {
		return review, err
	}
	for _, change := range changes {
		if change.New.Exists() && !filters.SecretName(change.Path) && w.opts.Scope.AgentState(w.file(change.Path)) && !filters.Excluded(nil, change.Path) && !filters.Match("memories/", change.Path) {
			review.Findings = append(review.Findings, scan.Finding{
				Category: scan.SecretFile, Rule: string(HeldAgentState), Path: change.Path, Commit: string(change.Commit), Summary: "the agent's own state",
			})
		}
	}
	review.judge(nil)
	stats, err := w.repo.Stat(ctx, all.head.Commit, all.tree)
	if err != nil {
		return review, err
	}
	for _, stat := range stats {
		review.Files = append(review.Files, FileStat{ledger.Path(scan.Redact(stat.Path)), stat.Added, stat.Deleted, stat.Binary})
	}
	base := all.head.Commit
	if n := len(all.unpushed.commits); n > 0 {
		base = all.unpushed.commits[n-1].Parent()
	}
	review.Loosened, err = w.loosened(ctx, base, all, review.Findings)
	return review, err
}

// loosened shows how the scanner's settings differ from the published ones, and
// the lines that gain a gitleaks:allow comment. They are why a finding may be only "known".
func (w *worktree) loosened(ctx context.Context, base git.ID, all everything, findings []scan.Finding) ([]string, error) {
	names := []string{filters.AllowlistFile, filters.GitleaksFile}
	published, err := w.repo.FilesAt(ctx, base, names...)
	if err != nil {
		return nil, err
	}
	lines := []string{}
	for _, name := range names {
		now, err := readIfExists(w.file(name))
		if err != nil {
			return nil, err
		}
		for _, line := range lineChanges(string(published[name]), string(now)) {
			lines = append(lines, name+": "+show(scan.Redact(line)))
		}
	}
	steps := []git.Commit{{ID: all.tree, Parents: []git.ID{all.head.Commit}}}
	for _, commit := range all.unpushed.commits {
		if slices.ContainsFunc(findings, func(f scan.Finding) bool { return f.Allowed && f.Commit == string(commit.ID) }) {
			steps = append(steps, commit)
		}
	}
	for _, step := range steps {
		commented, err := w.repo.PathsChanging(ctx, step.Parent(), step.ID, "gitleaks:allow")
		if err != nil {
			return nil, err
		}
		for _, path := range commented {
			lines = appendNew(lines, show(scan.Redact(path))+": a line with gitleaks:allow changes")
		}
	}
	return lines, nil
}

func lineChanges(before, after string) []string {
	var changes []string
	for _, side := range []struct{ sign, text, other string }{{"- ", before, after}, {"+ ", after, before}} {
		other := map[string]bool{"": true}
		for line := range strings.Lines(side.other) {
			other[strings.TrimSpace(line)] = true
		}
		for line := range strings.Lines(side.text) {
			if line = strings.TrimSpace(line); !other[line] {
				changes = append(changes, side.sign+line)
			}
		}
	}
	return changes
}

// imperativeSubject names the files while they fit, and counts them after that.
func imperativeSubject(changes []git.Change) string {
	verb, names := "Update", make([]string, len(changes))
	if !slices.ContainsFunc(changes, func(c git.Change) bool { return c.Old.Exists() }) {
		verb = "Add"
	} else if !slices.ContainsFunc(changes, func(c git.Change) bool { return c.New.Exists() }) {
		verb = "Remove"
	}
	for i, change := range changes {
		names[i] = show(path.Base(change.Path))
	}
	if subject := verb + " " + strings.Join(names, ", "); len(subject) <= maxSubject {
		return subject
	}
	return verb + " " + count(len(changes), "file")
}
