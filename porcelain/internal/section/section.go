// Package section reads one section of git's configuration, mostly without starting git.
//
// git does all the parsing. This package only knows which files git reads, and
// so when they cannot have the section, or still hold what they held last time.
package section

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

// Entry is one setting of the section.
type Entry struct {
	Name, Value, File string
	Everywhere        bool
}

// Reader reads the section called Name for one worktree.
type Reader struct {
	Name                   string
	Top, GitDir, CommonDir string
	// Binary is git's path, and Env its environment.
	Binary string
	Env    []string
	// Untrusted says which files must not give a setting, or include a file that does.
	Untrusted func(file string) bool
	// List runs git config -z --list --show-scope --show-origin.
	List   func() ([]byte, error)
	Branch func() string
	// Cache is a file, which is only written if Remember is true.
	Cache    string
	Remember bool
}

const cacheVersion = 1

// reading is what git said, and what that depends on.
type reading struct {
	Version int      `json:"version"`
	Entries []Entry  `json:"entries"`
	Files   []string `json:"files"`
	// ByBranch is true if a file is included on some branches only.
	ByBranch bool   `json:"by_branch,omitempty"`
	Digest   []byte `json:"digest"`
	// unusual is true if it cannot be cached.
	unusual bool
}

// Read returns the section's entries in git's order.
func (r Reader) Read() ([]Entry, error) {
	if !r.mayHaveSection() {
		return nil, nil
	}
	var known reading
	if data, err := os.ReadFile(r.Cache); err != nil || json.Unmarshal(data, &known) != nil || known.Version != cacheVersion {
		known = reading{Files: r.usualFiles()}
	}
	// The files are digested before git reads them, so that no change can go unnoticed.
	// If git then names other files than were expected, it starts again with those.
	for range 2 {
		digest := r.digest(known)
		if bytes.Equal(digest, known.Digest) {
			break
		}
		listed, err := r.List()
		if err != nil {
			return nil, err
		}
		expected := known
		if known = r.parse(string(listed)); known.unusual || !r.Remember {
			break
		}
		if slices.Equal(known.Files, expected.Files) && known.ByBranch == expected.ByBranch {
			known.Version, known.Digest = cacheVersion, digest
			if data, err := json.Marshal(known); err == nil {
				_ = atomicfile.Write(r.Cache, data) // Without it, the next call asks git again.
			}
			break
		}
	}
	return known.Entries, nil
}

// usualFiles are those that git reads without being told to, in sorted order.
func (r Reader) usualFiles() []string {
	home := r.getenv("HOME")
	files := []string{
		cmp.Or(r.getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"),
		filepath.Join(r.Binary, "../../etc/gitconfig"),
		cmp.Or(r.getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(cmp.Or(r.getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git/config"),
		filepath.Join(r.CommonDir, "config"), filepath.Join(r.GitDir, "config.worktree"),
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// mayHaveSection looks for the header of the section, or of an include.
func (r Reader) mayHaveSection() bool {
	mentions := func(text, before string) bool {
		text = strings.ToLower(text)
		return strings.Contains(text, before+r.Name) || strings.Contains(text, before+"include")
	}
	return mentions(strings.Join(r.variables(), " "), "") || slices.ContainsFunc(r.usualFiles(), func(file string) bool {
		content, _ := os.ReadFile(file)
		return mentions(string(content), "[")
	})
}

// variables are those through which git takes settings, or the names of other files.
func (r Reader) variables() (pairs []string) {
	for _, pair := range r.Env {
		if strings.HasPrefix(pair, "GIT_CONFIG") {
			pairs = append(pairs, pair)
		}
	}
	slices.Sort(pairs)
	return pairs
}

func (r Reader) digest(of reading) []byte {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q", r.Top, r.getenv("HOME"), r.getenv("XDG_CONFIG_HOME"), r.variables())
	if of.ByBranch {
		fmt.Fprintf(hash, "%q", r.Branch())
	}
	for _, file := range of.Files {
		content, _ := os.ReadFile(file)
		fmt.Fprintf(hash, "%d %s", len(content), content)
	}
	return hash.Sum(nil)
}

func (r Reader) getenv(name string) string {
	for _, pair := range slices.Backward(r.Env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}
