package git

import (
	"context"
	"strings"
)

// Mentions reports whether any file of a revision holds a text of one line. The text
// goes to git's input, since it may be a secret, and anyone can see a command line.
func (r *Repo) Mentions(ctx context.Context, revision, text string) (bool, error) {
	return r.ask(ctx, command{
		args:  []string{"grep", "--quiet", "--fixed-strings", "--no-recurse-submodules", "-f", "-", revision, "--"},
		stdin: []byte(text + "\n"),
	})
}

// HasOwnFilters reports whether any filter is set up, other than that of LFS.
func (c Config) HasOwnFilters() bool {
	for key := range c.values {
		if strings.HasPrefix(key, "filter.") && !strings.HasPrefix(key, "filter.lfs.") {
			return true
		}
	}
	return false
}
