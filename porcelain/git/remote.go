package git

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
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
	fetch := command{args: append(quietFetch(), branch.Remote, "+"+BranchRef(branch.Branch)+":"+branch.Tracking), changes: true}
	out, err := r.run(ctx, fetch)
	// Another fetch, or a push, may have moved the ref at the same moment.
	if err != nil && (strings.Contains(out.stderr, "cannot lock ref") || strings.Contains(out.stderr, "incorrect old value")) {
		out, err = r.run(ctx, fetch)
	}
	if err != nil && strings.Contains(out.stderr, "couldn't find remote ref") {
		return "", ErrNoRemoteBranch
	} else if err != nil {
		return "", err
	}
	return r.Resolve(context.WithoutCancel(ctx), branch.Tracking)
}

// FetchCommit gets a commit that is missing from the default remote, as git does for a submodule.
func (r *Repo) FetchCommit(ctx context.Context, commit ID) error {
	config, err := r.Config(ctx)
	if err != nil {
		return err
	}
	// Not every server gives out a commit by its id, so the branches come first.
	for _, wanted := range [][]string{nil, {"--", config.DefaultRemote(), string(commit)}} {
		if here, err := r.HasCommit(ctx, commit); err != nil || here {
			return err
		}
		if _, err := r.output(ctx, append([]string{"fetch", "--quiet", "--no-auto-maintenance", "--recurse-submodules=on-demand"}, wanted...)...); err != nil {
			return err
		}
	}
	return nil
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
	branches := map[string]ID{}
	for line := range strings.Lines(string(out)) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\trefs/heads/")
		branches[name] = ID(id)
	}
	missing, err := r.Missing(ctx, slices.Collect(maps.Values(branches)))
	for name, id := range branches {
		if _, isMissing := slices.BinarySearch(missing, id); isMissing {
			branches[name] = ""
		}
	}
	return branches, err
}

// RemoteHead returns the ref that a remote's HEAD pointed to at the clone, or "".
func (r *Repo) RemoteHead(ctx context.Context, remote string) string {
	ref, _ := r.line(ctx, "symbolic-ref", "-q", "refs/remotes/"+remote+"/HEAD")
	return ref
}

// SSHHostName asks the ssh that git would run which host a name stands for. It connects to nothing, and returns the name if ssh will not say.
func (r *Repo) SSHHostName(ctx context.Context, config Config, name string) string {
	if strings.HasPrefix(name, "-") {
		return name
	}
	ssh := cmp.Or(r.runner.getenv("GIT_SSH_COMMAND"), config.Get("core.sshcommand"), `"${GIT_SSH:-ssh}"`)
	out, _ := r.runner.run(ctx, process{label: "ssh -G", argv: []string{"/bin/sh", "-c", ssh + ` -G "$1"`, "ssh", name}, dir: r.Top})
	for line := range strings.Lines(string(out.stdout)) {
		if host, ok := strings.CutPrefix(line, "hostname "); ok {
			return strings.TrimSpace(host)
		}
	}
	return name
}

// Credential asks the user's credential helpers about a web address. It asks no person, and
// stores nothing. The password is empty if no helper has one. The helpers do not get the variables in hidden.
func (r *Repo) Credential(ctx context.Context, address url.URL, hidden []string) (username, password string) {
	env := []string{"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "GCM_INTERACTIVE=never"}
	for _, name := range hidden {
		env = append(env, name+"=")
	}
	out, err := r.run(ctx, command{
		args:   []string{"credential", "fill"},
		config: []string{"core.askPass=", "credential.interactive=false"},
		env:    env,
		stdin:  []byte("url=" + address.String() + "\n\n"),
	})
	if err != nil {
		return "", ""
	}
	for line := range strings.Lines(string(out.stdout)) {
		switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "="); key {
		case "username":
			username = value
		case "password":
			password = value
		}
	}
	return username, password
}
