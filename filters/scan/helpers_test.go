package scan_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters/scan"
)

const (
	digits = "0123456789"
	hex    = digits + "abcdef"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum  = digits + upper + "abcdefghijklmnopqrstuvwxyz"
)

// madeUp returns the same random characters for the same seed. Credentials are
// put together at run time so that this repository passes its own scan.
func madeUp(seed uint64, length int, alphabet string) string {
	random := rand.New(rand.NewPCG(seed, uint64(length)))
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// unbreak joins a sample that "¦" keeps from being a finding in this file.
func unbreak(sample string) string { return strings.ReplaceAll(sample, "¦", "") }

func githubToken(seed uint64) string { return "ghp_" + madeUp(seed, 36, alnum) }

func privateKey(seed uint64) string {
	body := ""
	for line := range uint64(50) {
		body += madeUp(seed*100+line, 64, alnum) + "\n"
	}
	return unbreak("-----BEGIN RSA PRI¦VATE KEY-----\n" + body + "-----END RSA PRIVATE KEY-----\n")
}

func newScanner(t testing.TB, options scan.Options) *scan.Scanner {
	t.Helper()
	scanner, err := scan.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return scanner
}

func added(t testing.TB, scanner *scan.Scanner, path, before, after string) []scan.Finding {
	t.Helper()
	findings, err := scanner.Added(scan.Source{Path: path}, strings.NewReader(before), strings.NewReader(after))
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

// brief spells findings as "RULE:LINE", with a "+" if allowed.
func brief(findings []scan.Finding) string {
	var words []string
	for _, f := range findings {
		word := fmt.Sprintf("%s:%d", f.Rule, f.Line)
		if f.Allowed {
			word += "+"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func expect(t testing.TB, label string, findings []scan.Finding, want string) {
	t.Helper()
	if got := brief(findings); got != want {
		t.Errorf("%s: found %q, want %q", label, got, want)
	}
}
