package git

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
)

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
	push := command{
		args:    []string{"push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no", "--", to.Remote, string(commit) + ":" + BranchRef(to.Branch)},
		config:  []string{"color.remote=never"},
		changes: true,
	}
	hookFailed := func() bool { return false }
	if !r.hookless {
		trace, err := os.CreateTemp("", "hermes-git-")
		if err != nil {
			return PushResult{}, err
		}
		defer os.Remove(trace.Name())
		defer trace.Close()
		push.env = []string{"GIT_TRACE2_EVENT=" + trace.Name()}
		hookFailed = func() bool { return prePushFailed(json.NewDecoder(trace)) }
	}
	out, err := r.run(ctx, push)
	failure, failed := errors.AsType[*Error](err)
	if err != nil && !failed {
		return PushResult{}, err
	}
	result := parsePush(string(out.stdout), out.stderr)
	result.Landed = !failed
	result.TimedOut = failed && failure.TimedOut
	result.HookFailed = failed && !failure.TimedOut && hookFailed()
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
