package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/protect"
)

// PushResult is everything that a push said.
type PushResult struct {
	// Landed is true if any of the push URLs took the commit, and Partly if another did not.
	Landed, Partly bool
	protect.Push
}

// PushRequest is one commit for the remote branch that has the name of a local one.
type PushRequest struct {
	Commit ID
	To     RemoteBranch
	// Theirs is the remote's tip as last seen, or empty for no branch.
	Theirs ID
	// Exactly has the remote refuse unless it is still at Theirs, so that nothing removed there is put back.
	// The caller must know that Commit descends from Theirs, or this would overwrite commits.
	Exactly bool
}

// Push runs the pre-push hook, and then sends exactly one commit to one branch. A push by id would tell the hook
// no branch name, and a push by name would take along a commit made meanwhile.
func (r *Repo) Push(ctx context.Context, config Config, request PushRequest) (PushResult, error) {
	if err := r.runPrePush(ctx, config, request); err != nil {
		failure, failed := errors.AsType[*Error](err)
		if !failed {
			return PushResult{}, err
		}
		return PushResult{Push: protect.Push{HookFailed: true, TimedOut: failure.TimedOut, Local: strings.Split(failure.Stderr, "\n")}}, nil
	}
	ref := BranchRef(request.To.Branch)
	args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"}
	if request.Exactly {
		args = append(args, "--force-with-lease="+ref+":"+string(request.Theirs), "--no-force-if-includes")
	}
	refspec := string(request.Commit) + ":" + ref
	out, err := r.run(ctx, command{args: append(args, "--", request.To.Remote, refspec), config: []string{"color.remote=never"}, changes: true})
	failure, failed := errors.AsType[*Error](err)
	if err != nil && !failed {
		return PushResult{}, err
	}
	result := PushResult{Push: parsePush(string(out.stdout), out.stderr)}
	result.Partly = failed && anyTook(string(out.stdout), refspec)
	result.Landed = !failed || result.Partly
	result.TimedOut = failed && failure.TimedOut
	return result, nil
}

// anyTook looks for a status line that says fast-forwarded, new or up to date.
func anyTook(stdout, refspec string) bool {
	return slices.ContainsFunc([]string{" ", "*", "="}, func(flag string) bool { return strings.Contains(stdout, "\n"+flag+"\t"+refspec+"\t") })
}

func parsePush(stdout, stderr string) (result protect.Push) {
	if _, rest, refused := strings.Cut("\n"+stdout, "\n!\t"); refused {
		rest, _, _ = strings.Cut(rest, "\nDone\n")
		_, summary, _ := strings.Cut(strings.TrimSpace(rest), "\t[")
		status, reason, _ := strings.Cut(summary, "]")
		result.Status = status
		result.Reason = strings.TrimSuffix(strings.TrimPrefix(reason, " ("), ")")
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

// runPrePush calls the hook as `git push REMOTE BRANCH` would, once for each URL.
func (r *Repo) runPrePush(ctx context.Context, config Config, request PushRequest) error {
	if !r.mayRun(config, func(hook string) bool { return hook == "pre-push" }) {
		return nil
	}
	ref, none := BranchRef(request.To.Branch), ID(strings.Repeat("0", len(request.Commit)))
	input := fmt.Appendf(nil, "%s %s %s %s\n", ref, request.Commit, ref, cmp.Or(request.Theirs, none))
	for _, url := range config.PushURLs(request.To.Remote) {
		if err := r.runHook(ctx, "pre-push", input, request.To.Remote, url); err != nil {
			return err
		}
	}
	return nil
}
