package git

import (
	"context"
	"strings"
)

// identitySettings keep git from making up a name or an address. The setting that does so also
// refuses $EMAIL, which the user gave, so that is passed on wherever git itself would have used it.
func (r *Repo) identitySettings(ctx context.Context) []string {
	settings := []string{"user.useConfigOnly=true"}
	email := r.runner.getenv("EMAIL")
	if email == "" {
		return settings
	}
	if config, err := r.Config(ctx); err == nil && config.Get("user.email") == "" && !config.Bool("user.useconfigonly") {
		settings = append(settings, "user.email="+email)
	}
	return settings
}

// CheckIdentity fails if git would have to invent a name or an address for a commit.
func (r *Repo) CheckIdentity(ctx context.Context) error {
	_, err := r.run(ctx, command{args: []string{"var", "GIT_COMMITTER_IDENT"}, config: r.identitySettings(ctx)})
	return err
}

// AuthorEmail returns the address that the user's commits get, or "" if there is none.
func (r *Repo) AuthorEmail(ctx context.Context) string {
	ident, _ := r.line(ctx, "var", "GIT_AUTHOR_IDENT")
	_, rest, _ := strings.Cut(ident, "<")
	email, _, _ := strings.Cut(rest, ">")
	return email
}
