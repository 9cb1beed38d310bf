package scan

import (
	"bytes"
	"net/netip"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

var (
	// Versions, section numbers and object identifiers have four parts too.
	beforeVersion = search.Lazy(`(?i)(?:(?:version|release|\bver|\bv\d?|\brev|section|§)s?[_"':=>( ]{0,6}|\w[=~<>]=|[a-z]-|\d\.|[~^])$`)
	afterVersion  = search.Lazy(`^(?:\.\d|[-+][A-Za-z])`)
	// The ends of the private ranges say nothing about anyone's network.
	rangeEnds = []string{"10.0.0.0", "10.255.255.255", "172.16.0.0", "172.31.255.255", "192.168.0.0", "192.168.255.255"}
)

func isPrivateAddress(h hit) bool {
	_, err := netip.ParseAddr(h.String())
	return err == nil && !slices.Contains(rangeEnds, h.String()) && !beforeVersion().Match(h.before()) && !afterVersion().Match(h.after())
}

var (
	internalKeywords = []string{"internal", "corp", "intranet", "staging", ".lan", ".local", ".home.arpa"}
	internalName     = search.Lazy(`(?:^|\.)corp\..*\.|(?:^|[.-])(?:internal|intranet|staging)(?:-[^.]*)?\..*\.|\.(?:internal|corp|intranet|staging|lan|local|home\.arpa)$`)
	// Every machine of some kind has these.
	wellKnownHosts = []string{"docker.internal", "containers.internal", "google.internal", "cluster.local"}
	beforeHost     = search.Lazy(`(?i)(?://|\w@|(?:host(?:name)?|server|domain)["']?(?:=|: ?["']| = ["'])["']?|\b(?:ssh|ping|curl|host:) )$`)
	leadingHost    = search.Lazy(`^[\w.-]*`)
)

func isInternalHost(h hit) bool {
	host := hostOf(h.String())
	return internalName().MatchString(host) && !isPlaceholderHost(host) && !underAny(host, wellKnownHosts) &&
		(beforeHost().Match(h.before()) || isBareHost(h, host))
}

// isBareHost tells a host without a scheme from a chain of fields or a package's name.
func isBareHost(h hit, host string) bool {
	if !strings.HasPrefix(h.String(), host) || bytes.HasPrefix(h.after(), []byte("(")) {
		return false
	}
	labels := strings.Split(host, ".")
	switch last := labels[len(labels)-1]; {
	case slices.Contains([]string{"this", "self", "com", "org", "net", "io", "java", "jdk"}, labels[0]):
		return false
	case slices.Contains([]string{"internal", "corp", "intranet", "lan", "arpa"}, last):
		return len(labels) > 2 || strings.ContainsAny(h.String(), "-:")
	case last == "local":
		return len(labels) > 2 && strings.Contains(host, ".corp.")
	default:
		return slices.Contains([]string{"com", "net", "org", "io", "dev", "co", "ai", "cloud", "edu", "gov", "uk", "de", "fr", "eu"}, last)
	}
}

func hostOf(url string) string { return strings.ToLower(leadingHost().FindString(url)) }

var placeholderDomain = search.Lazy(`(?:^|\.)(?:example(?:\.\w+){0,2}|test|invalid|localhost|localdomain|tld` +
	`|(?:(?:my|your|some)-?)?(?:domain|host|hostname|server|site|company|email|foo|bar|baz|test)\.(?:com|org|net|bar))$|^(?:host|hostname|server|proxy)$`)

func isPlaceholderHost(host string) bool {
	return placeholderDomain().MatchString(strings.ToLower(host))
}

// under reports whether host is domain, or a name in it.
func under(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }

func underAny(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return under(host, domain) })
}
