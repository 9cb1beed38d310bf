package forge

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// A credential helper that takes longer is not renewing a login, but stuck.
const helperLifetime = 5 * time.Minute

// login is a token. One from git's credential helper has a user's name, and may be a password.
type login struct {
	username, secret string
	isPassword       bool
}

// hide takes the token out of a server's words.
func (l login) hide(text string) string { return strings.ReplaceAll(text, l.secret, "[token]") }

// source looks for a login in one place. It has no secret if there is none.
type source func() login

// tokenSources are where a kind of forge keeps its tokens.
type tokenSources struct {
	// variables name no host, so they are taken to be for the public one.
	variables []string
	isPublic  bool
	// tool has stored logins, which it prints when it is asked one of questions.
	tool      string
	questions []question
	// scheme stands before a token in the Authorization header.
	scheme         string
	takesPasswords bool
}

// question is a call of a tool. The token is the rest of the line that starts with prefix.
type question struct {
	args          []string
	stdin, prefix string
}

func gitHubTokens(root url.URL) tokenSources {
	sources := tokenSources{
		variables: []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, isPublic: isGitHubCloud(root), scheme: "Bearer",
		tool: "gh", questions: []question{{args: []string{"auth", "token", "--hostname", root.Host}}},
	}
	if sources.isPublic {
		sources.variables = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	}
	return sources
}

func gitLabTokens(root url.URL) tokenSources {
	return tokenSources{
		variables: []string{"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN"}, isPublic: root.Host == "gitlab.com", scheme: "Bearer",
		tool: "glab", questions: []question{
			// Only this one renews a login from the browser, which lasts two hours.
			{args: []string{"auth", "git-credential", "get"}, stdin: "protocol=" + root.Scheme + "\nhost=" + root.Host + "\n\n", prefix: "password="},
			{args: []string{"config", "get", "token", "--host", root.Host}},
		},
	}
}

func giteaTokens(root url.URL) tokenSources {
	return tokenSources{variables: []string{"GITEA_TOKEN"}, isPublic: root.Host == "gitea.com", scheme: "token", takesPasswords: true}
}

// gh and glab answer with these for hosts that they have never heard of.
var hostlessTokens = []string{
	"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN",
	"GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN", "OAUTH_TOKEN", "CI_JOB_TOKEN", "GITEA_TOKEN",
}

// logins goes through the user's logins for one site. A source is asked only once those before it have failed.
type logins struct {
	current        login
	tried          []login
	sources        []source
	scheme         string
	takesPasswords bool
}

// logins finds the first for a site. Any server can call itself "github" in a remote's URL, so a
// token that names no host goes only where the user must have meant it to go.
func (env Environment) logins(ctx context.Context, tokens tokenSources, site porcelain.ForgeSite, worktree *git.Repo) (*logins, error) {
	l := &logins{scheme: tokens.scheme, takesPasswords: tokens.takesPasswords}
	isEncrypted := site.Root.Scheme == "https"
	trusted := site.Configured || isEncrypted && tokens.isPublic
	hidden := hostlessTokens
	if trusted {
		hidden = slices.DeleteFunc(slices.Clone(hidden), func(name string) bool { return slices.Contains(tokens.variables, name) })
		for _, name := range tokens.variables {
			l.sources = append(l.sources, func() login { return login{secret: env.get(name)} })
		}
	}
	// The tools' tokens are for https, and must not travel in the clear unless the user has said so.
	if site.Configured || isEncrypted {
		for _, q := range tokens.questions {
			l.sources = append(l.sources, func() login { return login{secret: env.ask(tokens.tool, q)} })
		}
	}
	l.sources = append(l.sources, func() login {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), helperLifetime)
		defer cancel()
		username, password := worktree.Credential(ctx, cloneURL(site), hidden)
		return login{username: username, secret: password}
	})
	switch {
	case l.next(ctx):
		return l, nil
	case ctx.Err() != nil:
		return nil, unavailable("the token for " + site.Root.Host + " did not come in time")
	}
	return nil, fmt.Errorf("%w for %s: %s", porcelain.ErrNoToken, site.Root.Host, tokens.advice(trusted))
}

// ask returns the token that a tool has stored, or "".
func (env Environment) ask(tool string, q question) string {
	for line := range strings.Lines(env.without(hostlessTokens).output(q.stdin, append([]string{tool}, q.args...)...)) {
		rest, ok := strings.CutPrefix(line, q.prefix)
		if words := strings.Fields(rest); ok && len(words) == 1 {
			return words[0]
		}
	}
	return ""
}

func (s tokenSources) advice(trusted bool) string {
	advice := "set " + s.variables[0]
	if !trusted {
		advice += " together with the setting forge-url"
	}
	if s.tool != "" {
		advice += ", or log in with " + s.tool
	}
	return advice
}

// next goes on to a login that has not been tried, and reports whether there is one.
func (l *logins) next(ctx context.Context) bool {
	if l.takesPasswords && l.current.username != "" && !l.current.isPassword {
		l.current.isPassword = true
		return true
	}
	for len(l.sources) > 0 {
		found := await(ctx, l.sources[0])
		l.sources = l.sources[1:]
		if found.secret != "" && !slices.Contains(l.tried, found) {
			l.current, l.tried = found, append(l.tried, found)
			return true
		}
	}
	return false
}

func (l *logins) authorize(request *http.Request) {
	if l.current.isPassword {
		request.SetBasicAuth(l.current.username, l.current.secret)
		return
	}
	request.Header.Set("Authorization", l.scheme+" "+l.current.secret)
}
