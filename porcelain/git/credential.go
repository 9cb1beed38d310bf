package git

import (
	"context"
	"net/url"
	"strings"
)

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
