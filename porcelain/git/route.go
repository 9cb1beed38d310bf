package git

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// RemoteURL returns where pushes to a remote go, or "" if there is no such remote.
func (c Config) RemoteURL(remote string) string {
	return cmp.Or(c.Get("remote."+remote+".pushurl"), c.Get("remote."+remote+".url"))
}

// RemoteBranch is a branch on a remote, and the local ref that tracks it. Remote is a name or a URL.
type RemoteBranch struct{ Remote, Branch, Tracking string }

// Label is the remote as it may be shown: a URL loses its credentials.
func (b RemoteBranch) Label() string {
	scheme, rest, isURL := strings.Cut(b.Remote, "://")
	authority, _, _ := strings.Cut(rest, "/")
	if !isURL || !strings.HasPrefix(scheme, "http") {
		return b.Remote
	}
	return scheme + "://" + rest[strings.LastIndex(authority, "@")+1:]
}

func (b RemoteBranch) String() string { return b.Label() + "/" + b.Branch }

// Revision names the tracking ref in a git command.
func (b RemoteBranch) Revision() string { return strings.TrimPrefix(b.Tracking, "refs/remotes/") }

// Siblings is the prefix of all the refs that track the same remote.
func (b RemoteBranch) Siblings() string {
	if prefix, ok := strings.CutSuffix(b.Tracking, "/"+b.Branch); ok {
		return prefix + "/"
	}
	return "refs/remotes/" + b.Remote + "/"
}

// RemoteBranch maps a remote's branch through its fetch refspecs. git tracks no branch of a bare URL, so those get refs of our own.
func (c Config) RemoteBranch(remote, branch string) RemoteBranch {
	if c.RemoteURL(remote) == "" {
		return RemoteBranch{remote, branch, fmt.Sprintf("refs/remotes/url-%.4x/%s", sha256.Sum256([]byte(remote)), branch)}
	}
	for _, refspec := range c.values["remote."+remote+".fetch"] {
		// Only a remote-tracking ref may be overwritten by a fetch.
		if target, ok := mapRef(refspec, BranchRef(branch)); ok && strings.HasPrefix(target, "refs/remotes/") {
			return RemoteBranch{remote, branch, target}
		}
	}
	return RemoteBranch{remote, branch, "refs/remotes/" + remote + "/" + branch}
}

// mapRef applies a refspec to a ref. One with no destination keeps the name.
func mapRef(refspec, ref string) (target string, matches bool) {
	source, target, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
	target = cmp.Or(target, source)
	prefix, suffix, isGlob := strings.Cut(source, "*")
	if !isGlob {
		return target, source == ref
	}
	middle, hasPrefix := strings.CutPrefix(ref, prefix)
	middle, hasSuffix := strings.CutSuffix(middle, suffix)
	return strings.Replace(target, "*", middle, 1), hasPrefix && hasSuffix
}

// Upstream returns the remote branch that branch pulls from.
func (c Config) Upstream(branch string) (RemoteBranch, bool) {
	remote := c.Get("branch." + branch + ".remote")
	name, isBranch := strings.CutPrefix(c.Get("branch."+branch+".merge"), "refs/heads/")
	return c.RemoteBranch(remote, name), isBranch && (c.RemoteURL(remote) != "" || strings.ContainsAny(remote, "/:"))
}

// Remotes lists the remotes' names, in order.
func (c Config) Remotes() (names []string) {
	for key := range c.values {
		if name, ok := mapRef("remote.*.url:*", key); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// DefaultRemote is origin, else the only remote, else "".
func (c Config) DefaultRemote() string {
	names := c.Remotes()
	switch {
	case c.RemoteURL("origin") != "":
		return "origin"
	case len(names) == 1:
		return names[0]
	}
	return ""
}

// pushRemote is the name or URL that `git push` would use. One that leads nowhere is kept, since it may be meant to fail.
func (c Config) pushRemote(branch string) string {
	const here = "."
	pullsFrom := c.Get("branch." + branch + ".remote")
	if pullsFrom == here {
		pullsFrom = ""
	}
	if remote := cmp.Or(c.Get("branch."+branch+".pushremote"), c.Get("remote.pushdefault"), pullsFrom, c.DefaultRemote()); remote != here {
		return remote
	}
	return ""
}

// PushTarget returns the branch of the same name on the push remote, whatever the upstream is.
// A remote that pushes to another repository than it fetches from is given by that URL,
// since its tracking refs say nothing about what is there.
func (c Config) PushTarget(branch string) (RemoteBranch, bool) {
	remote := c.pushRemote(branch)
	if remote == "" {
		return RemoteBranch{}, false
	}
	if urls := c.PushURLs(remote); len(urls) == 1 && repositoryPath(urls[0]) != repositoryPath(c.FetchURL(remote)) {
		remote = urls[0]
	}
	return c.RemoteBranch(remote, branch), true
}

// FetchURL returns where a remote, given by name or URL, is fetched from.
func (c Config) FetchURL(remote string) string { return c.rewrite(c.urls(remote)[0], "insteadof") }

// PushURLs returns every place that a push to a remote, given by name or URL, goes to.
func (c Config) PushURLs(remote string) []string {
	urls, rules := c.values["remote."+remote+".pushurl"], []string{"insteadof"}
	if len(urls) == 0 {
		urls, rules = c.urls(remote), []string{"pushinsteadof", "insteadof"}
	}
	rewritten := make([]string, len(urls))
	for i, url := range urls {
		rewritten[i] = c.rewrite(url, rules...)
	}
	return rewritten
}

func (c Config) urls(remote string) []string {
	if urls := c.values["remote."+remote+".url"]; len(urls) > 0 {
		return urls
	}
	return []string{remote}
}

// rewrite applies the longest match of the first kind of url.BASE.RULE setting that has one.
func (c Config) rewrite(url string, rules ...string) string {
	for _, rule := range rules {
		var longest, base string
		for key, prefixes := range c.values {
			candidate, isRule := mapRef("url.*."+rule+":*", key)
			for _, prefix := range prefixes {
				if isRule && strings.HasPrefix(url, prefix) && len(prefix) > len(longest) {
					longest, base = prefix, candidate
				}
			}
		}
		if longest != "" {
			return base + url[len(longest):]
		}
	}
	return url
}

// repositoryPath leaves out how a repository is reached, so that its https and ssh addresses are alike.
func repositoryPath(url string) string {
	if _, rest, hasScheme := strings.Cut(url, "://"); hasScheme {
		_, url, _ = strings.Cut(rest, "/")
	} else if host, rest, isSCP := strings.Cut(url, ":"); isSCP && !strings.Contains(host, "/") {
		url = rest
	}
	return strings.TrimSuffix(strings.Trim(url, "/"), ".git")
}

// Diversion reports whether the push remote's refspecs keep a branch from going to its own name.
// It returns the ref that they send it to, which is empty if they exclude it.
func (c Config) Diversion(branch string) (ref string, diverted bool) {
	own, direct := BranchRef(branch), false
	for _, refspec := range c.values["remote."+c.pushRemote(branch)+".push"] {
		refspec, excludes := strings.CutPrefix(refspec, "^")
		spellings := []string{own, "heads/" + branch, branch, "HEAD", "@"}
		if strings.Contains(refspec, "*") {
			spellings = spellings[:1]
		}
		for _, spelling := range spellings {
			switch target, matches := mapRef(refspec, spelling); {
			case !matches:
			case excludes:
				return "", true
			case slices.Contains(spellings, target):
				direct = true
			default:
				ref = target
			}
		}
	}
	return ref, ref != "" && !direct
}
