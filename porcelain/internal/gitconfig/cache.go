// Package gitconfig keeps what has been learnt from git's configuration for as long as it is true.
//
// git does all the parsing. This package only knows which files git reads, and so when they still hold what they held
// last time. It keeps no setting but those that its caller picks, since any other may hold a credential.
package gitconfig

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Source is the configuration of one worktree.
type Source struct {
	Top, GitDir, CommonDir string
	// Binary is git's path, and Getenv and Env give its environment.
	Binary string
	Env    []string
	Getenv func(name string) string
	// List runs git config -z --list --show-scope --show-origin.
	List   func() ([]byte, error)
	Branch func() string
}

// Cached is a value that was picked from the configuration, with all that it depends on. It can be stored as JSON.
type Cached[T any] struct {
	Value T        `json:"value"`
	Files []string `json:"files"`
	// ByBranch is true if a file is included on some branches only.
	ByBranch bool `json:"by_branch,omitempty"`
	// Digest is of what the files held. It is empty if a change might go unnoticed.
	Digest []byte `json:"digest"`
}

// Refresh picks the value again, unless all that it depends on is unchanged. It reports whether it did.
func (c *Cached[T]) Refresh(s Source, pick func(*Listing) T) (picked bool, err error) {
	if c.Files == nil {
		c.Files = s.usualFiles()
	}
	// The files are digested before git reads them, so that no change can go unnoticed.
	// If git then names other files than were expected, it starts again with those.
	for range 2 {
		digest := s.digest(c.Files, c.ByBranch)
		if bytes.Equal(digest, c.Digest) {
			break
		}
		listed, err := s.List()
		if err != nil {
			return picked, err
		}
		expected, listing := *c, s.parse(string(listed))
		value := pick(listing)
		*c, picked = Cached[T]{Value: value, Files: sortedSet(listing.files), ByBranch: listing.byBranch}, true
		if slices.Equal(c.Files, expected.Files) && c.ByBranch == expected.ByBranch {
			c.Digest = digest
			break
		}
	}
	return picked, nil
}

// MayHave reports whether a section can have any setting, by looking for its header and for includes.
func (s Source) MayHave(section string) bool {
	mentions := func(text, before string) bool {
		text = strings.ToLower(text)
		return strings.Contains(text, before+section) || strings.Contains(text, before+"include")
	}
	return mentions(strings.Join(s.variables("GIT_CONFIG"), " "), "") || slices.ContainsFunc(s.usualFiles(), func(file string) bool {
		content, _ := os.ReadFile(file)
		return mentions(string(content), "[")
	})
}

// UserFile names a file in git's folder of the user's own configuration.
func (s Source) UserFile(name string) string {
	return filepath.Join(cmp.Or(s.Getenv("XDG_CONFIG_HOME"), filepath.Join(s.Getenv("HOME"), ".config")), "git", name)
}

// usualFiles are those that git reads without being told to.
func (s Source) usualFiles() []string {
	return sortedSet([]string{
		cmp.Or(s.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), filepath.Join(s.Binary, "../../etc/gitconfig"),
		cmp.Or(s.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(s.Getenv("HOME"), ".gitconfig")), s.UserFile("config"),
		filepath.Join(s.CommonDir, "config"), filepath.Join(s.GitDir, "config.worktree"),
	})
}

func (s Source) variables(prefix string) []string {
	return sortedSet(slices.DeleteFunc(slices.Clone(s.Env), func(pair string) bool { return !strings.HasPrefix(pair, prefix) }))
}

func (s Source) digest(files []string, byBranch bool) []byte {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q", []string{s.Top, s.GitDir, s.Getenv("HOME"), s.Getenv("XDG_CONFIG_HOME")}, s.variables("GIT_CONFIG"), s.variables("GIT_ATTR"))
	if byBranch {
		fmt.Fprintf(hash, "%q", s.Branch())
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		fmt.Fprintf(hash, "%t %d %s", err == nil, len(content), content)
	}
	return hash.Sum(nil)
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
