package git

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
)

// statusRules are what a status depends on outside the worktree and the index.
type statusRules struct {
	// Files are where they come from, or would if those existed, and Digest is of what they hold.
	Files    []string       `json:"files"`
	Digest   []byte         `json:"digest"`
	Settings index.Settings `json:"settings"`
	// Unusual rules leave every status to git.
	Unusual bool `json:"unusual,omitempty"`
}

// holds starts no process.
func (r *Repo) holds(rules statusRules, head Head) bool {
	return bytes.Equal(rules.Digest, r.digestRules(rules.Files, head))
}

func (r *Repo) digestRules(files []string, head Head) []byte {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", []string{r.Dir, head.Branch}) // An includeIf may ask for either.
	for _, pair := range slices.Sorted(slices.Values(r.runner.Env)) {
		if slices.ContainsFunc([]string{"GIT_CONFIG", "GIT_ATTR", "HOME=", "XDG_CONFIG_HOME="}, func(name string) bool { return strings.HasPrefix(pair, name) }) {
			fmt.Fprintf(hash, "%q", pair)
		}
	}
	for _, file := range files {
		content, _ := os.ReadFile(file)
		fmt.Fprintf(hash, "%d %s", len(content), content)
	}
	return hash.Sum(nil)
}

// readStatusRules digests the files before git reads them, so that no change can go unnoticed.
// If git then names other files than were expected, it starts again with those.
func (r *Repo) readStatusRules(ctx context.Context, expected []string, head Head) (rules statusRules, err error) {
	for range 2 {
		digest := r.digestRules(expected, head)
		listed, err := r.output(ctx, "config", "-z", "--list", "--show-origin")
		if err != nil {
			return statusRules{}, err
		}
		if rules = r.parseStatusRules(splitNUL(listed)); slices.Equal(rules.Files, expected) {
			rules.Digest = digest
			break
		}
		expected = rules.Files
	}
	return rules, nil
}

// parseStatusRules takes each setting's origin and the setting in turn.
func (r *Repo) parseStatusRules(records []string) (rules statusRules) {
	home := r.runner.getenv("HOME")
	users := filepath.Join(cmp.Or(r.runner.getenv("XDG_CONFIG_HOME"), home+"/.config"), "git")
	add := func(dir, file string) string {
		if rest, ok := strings.CutPrefix(file, "~/"); ok {
			file = filepath.Join(home, rest)
		}
		path := filters.Absolute(dir, file)
		rules.Unusual = rules.Unusual || strings.HasPrefix(file, "~") || strings.HasPrefix(file, "%(") || !utf8.ValidString(path)
		rules.Files = append(rules.Files, path)
		return path
	}
	var settings []string
	for pair := range slices.Chunk(records[:len(records)&^1], 2) {
		settings = append(settings, pair[1])
		from := r.Top
		if origin, ok := strings.CutPrefix(pair[0], "file:"); ok {
			from = filepath.Dir(add(r.Top, origin))
		}
		if key, file, _ := strings.Cut(pair[1], "\n"); strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") {
			add(from, file)
		}
	}
	config := parseConfig(joinNUL(settings))
	for _, file := range []string{
		cmp.Or(r.runner.getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), cmp.Or(r.runner.getenv("GIT_CONFIG_GLOBAL"), "~/.gitconfig"),
		users + "/config", r.Dir + "/config.worktree", r.commonDir + "/info/exclude", cmp.Or(config.Get("core.excludesfile"), users+"/ignore"),
	} {
		add(r.Top, file)
	}
	converts := config.Bool("core.autocrlf") || config.Get("attr.tree")+r.runner.getenv("GIT_ATTR_SOURCE") != ""
	for _, file := range []string{"/etc/gitattributes", r.commonDir + "/info/attributes", cmp.Or(config.Get("core.attributesfile"), users+"/attributes")} {
		converts = exists(add(r.Top, file)) || converts
	}
	on := func(key string) bool { return config.values[key] == nil || config.Bool(key) }
	rules.Settings = index.Settings{FileMode: on("core.filemode"), Converts: converts}
	// With these, git compares files in other ways.
	rules.Unusual = rules.Unusual || config.Bool("core.sparsecheckout") || !on("core.trustctime") || config.Get("core.checkstat") != ""
	slices.Sort(rules.Files)
	rules.Files = slices.Compact(rules.Files)
	return rules
}
