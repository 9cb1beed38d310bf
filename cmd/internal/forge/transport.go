package forge

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// httpClient reaches a server as git does from the worktree at top. It follows no redirect, and always verifies certificates.
func (env Environment) httpClient(settings git.Config, top string) (*http.Client, error) {
	file := func(variable, key string) string {
		name := cmp.Or(env.get(variable), settings.Get(key))
		if inHome, ok := strings.CutPrefix(name, "~/"); ok {
			return filepath.Join(env.get("HOME"), inHome)
		} else if name == "" {
			return ""
		}
		return filters.Absolute(top, name)
	}
	proxy, err := env.proxy(settings)
	if err != nil {
		return nil, err
	}
	roots, err := authorities(file("GIT_SSL_CAINFO", "http.sslcainfo"), file("GIT_SSL_CAPATH", "http.sslcapath"))
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: roots}
	if certificate := file("GIT_SSL_CERT", "http.sslcert"); certificate != "" {
		key := cmp.Or(file("GIT_SSL_KEY", "http.sslkey"), certificate)
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(certificate, key)
			return &pair, err
		}
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy, transport.TLSClientConfig = proxy, config
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}, nil
}

// authorities adds git's to the system's, since logs come from other servers. It is nil if git has none of its own.
func authorities(file, dir string) (*x509.CertPool, error) {
	if file == "" && dir == "" {
		return nil, nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if file != "" {
		certificates, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("reading git's http.sslCAInfo: %w", err)
		}
		pool.AppendCertsFromPEM(certificates)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		certificates, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		pool.AppendCertsFromPEM(certificates)
	}
	return pool, nil
}

// proxy lets http.proxy win over the variables. As in git, an empty one means none, and no_proxy still applies.
func (env Environment) proxy(settings git.Config) (func(*http.Request) (*url.URL, error), error) {
	address := settings.Get("http.proxy")
	switch {
	case !settings.Has("http.proxy"):
		return http.ProxyFromEnvironment, nil
	case address == "":
		return nil, nil
	case !strings.Contains(address, "://"):
		address = "http://" + address
	}
	proxy, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("git's http.proxy is no address") // The cause would quote its password.
	}
	direct := strings.Fields(strings.ReplaceAll(cmp.Or(env.get("no_proxy"), env.get("NO_PROXY")), ",", " "))
	return func(request *http.Request) (*url.URL, error) {
		if slices.ContainsFunc(direct, func(domain string) bool { return isInDomain(request.URL.Hostname(), domain) }) {
			return nil, nil
		}
		return proxy, nil
	}, nil
}

func isInDomain(host, domain string) bool {
	if network, err := netip.ParsePrefix(domain); err == nil {
		address, _ := netip.ParseAddr(host)
		return network.Contains(address)
	}
	return domain == "*" || strings.HasSuffix("."+host, "."+strings.ToLower(strings.TrimPrefix(domain, ".")))
}
