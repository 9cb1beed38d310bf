package index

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
)

// rules are what a status depends on outside the worktree and the index.
type rules struct {
	// Files are where they come from, or would if those existed, and Digest is of what they hold.
	Files      []string   `json:"files"`
	Digest     []byte     `json:"digest"`
	Comparison comparison `json:"settings"`
	Naming     naming     `json:"naming"`
	// Unusual rules leave every status to git.
	Unusual bool `json:"unusual,omitempty"`
}

// stillHas reports whether all that the rules were read from is unchanged.
func (w Worktree) stillHas(r rules) bool { return bytes.Equal(r.Digest, w.digestSources(r.Files)) }

var variablesWithRules = []string{"GIT_CONFIG", "GIT_ATTR", "HOME=", "XDG_CONFIG_HOME="}

func (w Worktree) digestSources(files []string) []byte {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", []string{w.GitDir, w.Branch}) // An includeIf may ask for either.
	for _, pair := range slices.Sorted(slices.Values(w.Env)) {
		if slices.ContainsFunc(variablesWithRules, func(name string) bool { return strings.HasPrefix(pair, name) }) {
			fmt.Fprintf(hash, "%q", pair)
		}
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		fmt.Fprintf(hash, "%t %d %s", err == nil, len(content), content)
	}
	return hash.Sum(nil)
}

// readRules digests the files before git reads them, so that no change can go unnoticed.
// If git then names other files than were expected, it starts again with those.
func (w Worktree) readRules(ctx context.Context, expected []string) (r rules, err error) {
	for range 2 {
		digest := w.digestSources(expected)
		listed, err := w.ListSettings(ctx)
		if err != nil {
			return rules{}, err
		}
		if r = w.parseRules(string(listed)); slices.Equal(r.Files, expected) {
			r.Digest = digest
			break
		}
		expected = r.Files
	}
	return r, nil
}

func (w Worktree) getenv(name string) string {
	for _, pair := range slices.Backward(w.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// settings has each key's last value.
type settings map[string]string

func (s settings) bool(key string, unset bool) bool {
	value, set := s[key]
	if !set {
		return unset
	}
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// git expands these in a path in ways of its own: another user's home, its install prefix, and ":(optional)".
var pathMagic = []string{"~", "%(", ":("}

func (w Worktree) parseRules(listed string) (r rules) {
	home := w.getenv("HOME")
	users := filepath.Join(cmp.Or(w.getenv("XDG_CONFIG_HOME"), home+"/.config"), "git")
	dependOn := func(dir, file string) string {
		if rest, ok := strings.CutPrefix(file, "~/"); ok {
			file = filepath.Join(home, rest)
		}
		path := filters.Absolute(dir, file)
		hasMagic := slices.ContainsFunc(pathMagic, func(magic string) bool { return strings.HasPrefix(file, magic) })
		r.Unusual = r.Unusual || hasMagic || !utf8.ValidString(path)
		r.Files = append(r.Files, path)
		return path
	}
	config := settings{}
	// Each setting comes after its origin.
	for records := strings.Split(listed, "\x00"); len(records) >= 2; records = records[2:] {
		key, value, hasValue := strings.Cut(records[1], "\n")
		if config[key] = value; !hasValue {
			config[key] = "true"
		}
		from := w.Top
		if origin, ok := strings.CutPrefix(records[0], "file:"); ok {
			from = filepath.Dir(dependOn(w.Top, origin))
		}
		if strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") {
			dependOn(from, value)
		}
	}
	for _, file := range []string{
		cmp.Or(w.getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), cmp.Or(w.getenv("GIT_CONFIG_GLOBAL"), "~/.gitconfig"),
		users + "/config", w.GitDir + "/config.worktree", w.CommonDir + "/info/exclude", cmp.Or(config["core.excludesfile"], users+"/ignore"),
	} {
		dependOn(w.Top, file)
	}
	converts := config.bool("core.autocrlf", false) || config["attr.tree"] != "" || w.getenv("GIT_ATTR_SOURCE") != ""
	for _, file := range []string{"/etc/gitattributes", w.CommonDir + "/info/attributes", cmp.Or(config["core.attributesfile"], users+"/attributes")} {
		_, err := os.Lstat(dependOn(w.Top, file))
		converts = converts || err == nil
	}
	r.Comparison = comparison{FileMode: config.bool("core.filemode", true), Converts: converts}
	r.Naming = naming{IgnoresCase: config.bool("core.ignorecase", false), Precomposes: config.bool("core.precomposeunicode", false)}
	comparesInOtherWays := config.bool("core.sparsecheckout", false) || !config.bool("core.trustctime", true) || config["core.checkstat"] != ""
	r.Unusual = r.Unusual || comparesInOtherWays
	slices.Sort(r.Files)
	r.Files = slices.Compact(r.Files)
	return r
}
