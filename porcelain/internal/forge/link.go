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

// Link is the page on which a person can open a branch's pull request, or "" if that is not known.
func (s Site) Link(base, branch string) string {
	link := s.Root
	kind := s.Kind
	if kind == None {
		kind = kindOf(link.Hostname())
	}
	switch {
	case kind == GitLab:
		link.Path += "/" + s.Source() + "/-/merge_requests/new"
		link.RawQuery = url.Values{"merge_request[source_branch]": {branch}}.Encode()
	case kind != None:
		link.Path += "/" + s.Repo + "/compare/" + strings.TrimPrefix(base+"..."+s.Head(branch), "...")
	case link.Host == "bitbucket.org":
		link.Path += "/" + s.Source() + "/pull-requests/new"
		link.RawQuery = url.Values{"source": {branch}}.Encode()
	default:
		return ""
	}
	return link.String()
}
