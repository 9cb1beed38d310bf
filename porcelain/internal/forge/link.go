// Package forge finds the link at which a pull request can be opened.
package forge

import (
	"net/url"
	"slices"
	"strings"
)

// LinkFrom picks the link that forges print after the push of a new branch.
func LinkFrom(serverLines []string) string {
	for word := range strings.FieldsSeq(strings.Join(serverLines, " ")) {
		link, err := url.Parse(word)
		if err == nil && strings.HasPrefix(link.Scheme, "http") && slices.ContainsFunc([]string{"/pull", "/compare/", "/merge_requests"},
			func(part string) bool { return strings.Contains(link.Path, part) }) {
			link.User = nil
			return link.String()
		}
	}
	return ""
}

// CompareLink builds the link for the forges that can be told by their host name.
func CompareLink(remoteURL, base, branch string) string {
	if !strings.Contains(remoteURL, "://") {
		remoteURL = "ssh://" + strings.Replace(remoteURL, ":", "/", 1)
	}
	remote, err := url.Parse(remoteURL)
	if err != nil {
		return ""
	}
	link := url.URL{Scheme: "https", Host: remote.Hostname(), Path: strings.TrimSuffix(strings.TrimSuffix(remote.Path, "/"), ".git")}
	switch host := link.Host; {
	case strings.Contains(host, "gitlab"):
		link.Path, link.RawQuery = link.Path+"/-/merge_requests/new", url.Values{"merge_request[source_branch]": {branch}}.Encode()
	case host == "bitbucket.org":
		link.Path, link.RawQuery = link.Path+"/pull-requests/new", url.Values{"source": {branch}}.Encode()
	case strings.Contains(host, "github"), host == "codeberg.org", strings.Contains(host, "gitea"), strings.Contains(host, "forgejo"):
		link.Path += "/compare/" + strings.TrimPrefix(base+"..."+branch, "...")
	default:
		return ""
	}
	return link.String()
}
