package git

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
)

// ErrNoRemoteBranch means that the remote answered, and lacks the branch.
var ErrNoRemoteBranch = errors.New("the remote has no such branch")

func quietFetch() []string {
	return []string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head",
		"--no-auto-maintenance", "--refmap=", "--",
	}
}

// Fetch updates the one ref that tracks branch, and returns its commit.
func (r *Repo) Fetch(ctx context.Context, branch RemoteBranch) (ID, error) {
	out, err := r.run(ctx, command{args: append(quietFetch(), branch.Remote, "+"+BranchRef(branch.Branch)+":"+branch.Tracking)})
	if err != nil && strings.Contains(out.stderr, "couldn't find remote ref") {
		return "", ErrNoRemoteBranch
	} else if err != nil {
		return "", err
	}
	return r.Resolve(context.WithoutCancel(ctx), branch.Tracking)
}

// DefaultBranch asks the remote for its HEAD, else main, else master. It is "" if there is none.
func (r *Repo) DefaultBranch(ctx context.Context, remote string) (string, error) {
	out, err := r.output(ctx, "ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/main", "refs/heads/master")
	for line := range strings.Lines(string(out)) {
		target, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if branch, ok := strings.CutPrefix(target, "ref: refs/heads/"); ok && name == "HEAD" {
			return branch, err
		} else if name == "refs/heads/main" || name == "refs/heads/master" {
			return strings.TrimPrefix(name, "refs/heads/"), err
		}
	}
	return "", err
}

// RemoteBranches asks a remote, or the repository at a URL, for its branches. Those whose commit is not here have no ID.
func (r *Repo) RemoteBranches(ctx context.Context, remote string) (map[string]ID, error) {
	out, err := r.output(ctx, "ls-remote", "--heads", "--", remote)
	if err != nil {
		return nil, err
	}
	var names []string
	var ids []ID
	for line := range strings.Lines(string(out)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\trefs/heads/")
		names, ids = append(names, name), append(ids, ID(id))
	}
	here, err := r.run(ctx, command{args: []string{"cat-file", "--batch-check=%(objectname)"}, stdin: joinLines("", ids)})
	branches := map[string]ID{}
	for i, answer := range slices.Collect(strings.Lines(string(here.stdout))) {
		if branches[names[i]] = ids[i]; strings.HasSuffix(answer, " missing\n") {
			branches[names[i]] = ""
		}
	}
	return branches, err
}

// PushResult is everything that a push said.
type PushResult struct {
	Landed bool
	// Status is "rejected", "remote rejected" or "remote failure"; "" if git printed no status line.
	Status string
	// Reason is the text in the status line's parentheses.
	Reason string
	// Remote holds the server's lines, and Local those of git, ssh and hooks.
	Remote, Local []string
	HookFailed    bool
	TimedOut      bool
}

// Push sends exactly one commit to one branch, and never forces.
func (r *Repo) Push(ctx context.Context, commit ID, to RemoteBranch) (PushResult, error) {
	trace, err := os.CreateTemp("", "hermes-git-")
	if err != nil {
		return PushResult{}, err
	}
	defer os.Remove(trace.Name())
	defer trace.Close()
	out, err := r.run(ctx, command{
		args:   []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--", to.Remote, string(commit) + ":" + BranchRef(to.Branch)},
		config: []string{"color.remote=never"},
		env:    []string{"GIT_TRACE2_EVENT=" + trace.Name()},
	})
	failure, failed := errors.AsType[*Error](err)
	if err != nil && !failed {
		return PushResult{}, err
	}
	result := parsePush(string(out.stdout), out.stderr)
	result.Landed = !failed
	result.TimedOut = failed && failure.TimedOut
	result.HookFailed = failed && !failure.TimedOut && prePushFailed(json.NewDecoder(trace))
	return result, nil
}

func parsePush(stdout, stderr string) PushResult {
	var result PushResult
	if _, rest, refused := strings.Cut("\n"+stdout, "\n!\t"); refused {
		_, summary, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(rest), "\nDone"), "\t[")
		status, reason, _ := strings.Cut(summary, "]")
		result.Status = status
		result.Reason = strings.TrimSuffix(strings.TrimPrefix(reason, " ("), ")")
	} else if !strings.HasPrefix(stdout, "To ") {
		// A pre-push hook prints to git's stdout.
		stderr = stdout + stderr
	}
	for line := range strings.Lines(stderr) {
		if words, ok := strings.CutPrefix(line, "remote:"); ok {
			result.Remote = append(result.Remote, strings.TrimSpace(words))
		} else {
			result.Local = append(result.Local, strings.TrimSpace(line))
		}
	}
	return result
}

// prePushFailed reads git's trace, since a failed hook and an HTTP 500 look alike from outside.
func prePushFailed(trace *json.Decoder) bool {
	type child struct {
		Process string `json:"sid"`
		Number  int    `json:"child_id"`
	}
	var hook *child
	for {
		var event struct {
			child
			Event    string `json:"event"`
			HookName string `json:"hook_name"`
			Code     int    `json:"code"`
		}
		if trace.Decode(&event) != nil {
			return false
		}
		if event.Event == "child_start" && event.HookName == "pre-push" && hook == nil {
			hook = &event.child
		} else if event.Event == "child_exit" && hook != nil && event.child == *hook && event.Code != 0 {
			return true
		}
	}
}
