package git

import (
	"cmp"
	"context"
	"net/url"
	"strings"
)

// HTTPSettings returns the http section as it applies to one address.
func (r *Repo) HTTPSettings(ctx context.Context, address url.URL) (Config, error) {
	out, err := r.output(ctx, "config", "-z", "--get-urlmatch", "http", address.String())
	if exitStatus(err) == 1 {
		err = nil
	}
	return parseConfig(out), err
}

// Has reports whether a setting is there, even if it is empty.
func (c Config) Has(key string) bool { return len(c.values[key]) > 0 }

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
