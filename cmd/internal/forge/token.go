package forge

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// login is a token. One from git's credential helper has a user's name, and may be a password.
type login struct{ username, secret string }

// tokenSources are where a kind of forge keeps its tokens.
type tokenSources struct {
	// variable names no host, so it is taken to be for publicHost.
	variable, publicHost string
	// tool prints the token that it has stored for the site.
	tool []string
}

func gitHubTokens(site porcelain.ForgeSite) tokenSources {
	return tokenSources{"GH_TOKEN", "github.com", []string{"gh", "auth", "token", "--hostname", site.Root.Host}}
}

func gitLabTokens(site porcelain.ForgeSite) tokenSources {
	return tokenSources{"GITLAB_TOKEN", "gitlab.com", []string{"glab", "config", "get", "token", "--host", site.Root.Host}}
}

func giteaTokens() tokenSources {
	return tokenSources{variable: "GITEA_TOKEN", publicHost: "gitea.com"}
}

// gh and glab answer with these for hosts that they have never heard of.
var hostlessTokens = []string{
	"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
	"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN", "CI_JOB_TOKEN", "GITEA_TOKEN",
}

// login finds the token for a site. Any server can call itself "github" in a remote's URL, so a
// token that names no host goes only where the user must have meant it to go.
func (env Environment) login(ctx context.Context, sources tokenSources, site porcelain.ForgeSite, worktree *git.Repo) (login, error) {
	trusted := site.Configured || site.Root.Scheme == "https" && site.Root.Host == sources.publicHost
	if token := env.get(sources.variable); token != "" && trusted {
		return login{secret: token}, nil
	}
	var hidden []string
	if !trusted {
		hidden = hostlessTokens
	}
	// The tools' tokens are for https, and must not travel in the clear unless the user has said so.
	if sources.tool != nil && (site.Configured || site.Root.Scheme == "https") {
		if token := env.without(hidden).ask(ctx, sources.tool); token != "" {
			return login{secret: token}, nil
		}
	}
	page := site.Root
	page.Path += "/" + site.Repo + ".git"
	if username, password := worktree.Credential(ctx, page, hidden); password != "" {
		return login{username, password}, nil
	}
	return login{}, fmt.Errorf("%w for %s: %s", porcelain.ErrNoToken, site.Root.Host, sources.advice(trusted))
}

func (s tokenSources) advice(trusted bool) string {
	advice := "set " + s.variable
	if !trusted {
		advice += " together with the setting forge-url"
	}
	if s.tool != nil {
		advice += ", or log in with " + s.tool[0]
	}
	return advice
}

func (env Environment) get(name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (env Environment) without(names []string) Environment {
	return slices.DeleteFunc(slices.Clone(env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(names, name)
	})
}

// ask returns the one word that a tool prints, or "" if the tool is missing, fails or prints anything else.
func (env Environment) ask(ctx context.Context, tool []string) string {
	for _, dir := range filepath.SplitList(env.get("PATH")) {
		// Through a relative entry, a repository could supply its own tool.
		binary, err := exec.LookPath(filepath.Join(dir, tool[0]))
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		command := exec.CommandContext(ctx, binary, tool[1:]...)
		command.Dir, command.Env, command.WaitDelay = "/", env, time.Second
		command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		out, err := command.Output()
		if words := strings.Fields(string(out)); err == nil && len(words) == 1 {
			return words[0]
		}
		return ""
	}
	return ""
}
