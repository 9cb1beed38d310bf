package forge

import (
	"cmp"
	"net/url"
	"strings"
)

// Kind is a family of forges with one API.
type Kind string

// The kinds. Forgejo counts as Gitea.
const (
	GitHub Kind = "github"
	GitLab Kind = "gitlab"
	Gitea  Kind = "gitea"
	None   Kind = "none"
)

// Site is where a repository's pull requests are.
type Site struct {
	// Kind is None for a server whose API is not known, or is not to be used.
	Kind Kind
	// Root is the server's front page. It has no Host if the remote is no server.
	Root url.URL
	// Repo is the repository's path under Root, such as "team/shop". Fork is the one that branches are pushed to, if that is another.
	Repo, Fork string
	// Configured is true if the user gave the address, and false if it was taken from a remote.
	Configured bool
}

// Clues are what is known of a Site. Kind and WebURL are the user's settings, and may be empty.
type Clues struct {
	Kind   Kind
	WebURL string
	// Base is the remote that has the base, and Push the one that gets the branch.
	Base, Push Remote
	// SSHHostName returns the host that a name stands for in ssh's configuration.
	SSHHostName func(name string) string
}

// Remote is a remote's URL as it is Written in git's configuration, and as it is Used after insteadOf.
type Remote struct{ Written, Used string }

// page is that of the URL in use, unless that is a local path or the mirror of a known forge.
func (c Clues) page(remote Remote) url.URL {
	used := webAddress(remote.Used, c.SSHHostName)
	if remote.Written == remote.Used || kindOf(used.Hostname()) != None {
		return used
	}
	if written := webAddress(remote.Written, nil); used.Host == "" || kindOf(written.Hostname()) != None {
		return written
	}
	return used
}

// Locate works out the Site, without the network.
func Locate(c Clues) Site {
	base := c.page(c.Base)
	pushed := base
	if c.Push != c.Base {
		pushed = c.page(c.Push)
	}
	address := base
	if c.WebURL != "" {
		address = webAddress(c.WebURL, nil)
	}
	site := Site{Kind: c.Kind, Configured: c.WebURL != ""}
	if site.Kind == "" {
		site.Kind = kindOf(address.Hostname())
	}
	site.Root, site.Repo = split(site.Kind, address)
	if !strings.Contains(site.Repo, "/") {
		return Site{Kind: None}
	}
	_, pushedRepo := split(site.Kind, pushed)
	secondOnOneServer := pushed.Host == base.Host && pushed.Path != base.Path
	if (secondOnOneServer || pushed.Hostname() == address.Hostname()) && !strings.EqualFold(pushedRepo, site.Repo) {
		site.Fork = pushedRepo
	}
	return site
}

// webAddress turns any of git's forms of a URL into the repository's page, without credentials. A local path has none.
func webAddress(remote string, sshHostName func(string) string) url.URL {
	if host, path, isSCP := strings.Cut(remote, ":"); isSCP && !strings.HasPrefix(path, "//") && !strings.Contains(host, "/") {
		remote = "ssh://" + host + "/" + path
	}
	parsed, err := url.Parse(remote)
	if err != nil || parsed.Host == "" || parsed.Scheme == "file" {
		return url.URL{}
	}
	page := url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host), Path: strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")}
	if page.Scheme != "http" && page.Scheme != "https" {
		page.Scheme, page.Host = "https", webHost(page.Hostname(), sshHostName)
	}
	return page
}

// webHost follows an alias of ssh's. A full name that leads to a bare address or a gateway is the better one for the web.
func webHost(name string, sshHostName func(string) string) string {
	if sshHostName != nil && name != "github.com" && name != "gitlab.com" {
		host := strings.ToLower(sshHostName(name))
		isGatewayOfName := strings.HasSuffix(host, "."+name)
		if !strings.Contains(name, ".") || kindOf(host) != None && !isGatewayOfName {
			name = host
		}
	}
	return publicHost(name)
}

// publicHost undoes the names by which ssh reaches the public forges: their hosts for port 443, and aliases such as github.com-work.
func publicHost(sshHost string) string {
	for public, onPort443 := range map[string]string{"github.com": "ssh.github.com", "gitlab.com": "altssh.gitlab.com"} {
		if alias, ok := strings.CutPrefix(sshHost, public+"-"); ok && !strings.Contains(alias, ".") || sshHost == onPort443 {
			return public
		}
	}
	return sshHost
}

func kindOf(host string) Kind {
	switch {
	case !strings.Contains(host, "."):
		return None // An ssh alias does not say where the server is.
	case strings.Contains(host, "gitlab"):
		return GitLab
	case strings.Contains(host, "github"), strings.HasSuffix(host, ".ghe.com"):
		return GitHub
	case strings.Contains(host, "gitea"), strings.Contains(host, "forgejo"), host == "codeberg.org":
		return Gitea
	}
	return None
}

// split parts the server from the repository. GitLab's groups nest, while the others may be served from a folder.
func split(kind Kind, page url.URL) (root url.URL, repo string) {
	parts, folders := strings.Split(page.Path, "/"), 0
	if kind != GitLab {
		folders = max(len(parts)-2, 0)
	}
	page.Path = strings.TrimSuffix("/"+strings.Join(parts[:folders], "/"), "/")
	return page, strings.Join(parts[folders:], "/")
}

// Page is the repository's web address.
func (s Site) Page() string { return s.Root.JoinPath(s.Repo).String() }

// Source is the repository that has the branches.
func (s Site) Source() string { return cmp.Or(s.Fork, s.Repo) }

// Head names a branch as GitHub and Gitea want it: with its owner, if it is in a fork.
func (s Site) Head(branch string) string {
	if owner, _, isFork := strings.Cut(s.Fork, "/"); isFork {
		return owner + ":" + branch
	}
	return branch
}
