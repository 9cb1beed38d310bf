package scan

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

const kubernetesRule = "kubernetes-secret-yaml"

// kubernetesSecrets reads every entry of a Secret, in YAML or indented JSON. gitleaks reads only the first, and no stringData.
func kubernetesSecrets() *rule {
	return &rule{
		id: kubernetesRule, category: Secret, summary: summarize(kubernetesRule), rank: byLooseGuess, opaque: true, far: true,
		pattern: search.InWhole([]string{"kind: secret", `kind: "secret`, `kind: 'secret`, `"kind": "secret`}, secretEntries),
		accept:  isSecretEntry,
	}
}

var (
	secretKind = search.Lazy(`(?m)^[ \t-]*"?kind"?: ["']?Secret["']?,?\s*$`)
	dataField  = search.Lazy(`^([ \t]*)"?(?:data|stringData)"?:[ \t{]*\r?\n`)
	dataEntry  = search.Lazy(`^[ \t]+["']?[\w.-]+["']?:[ \t]+["']?([^\s"']+)["']?,?\s*$`)
)

func secretEntries(text []byte) (matches [][]int) {
	at := 0
	for document := range bytes.SplitAfterSeq(text, []byte("\n---")) {
		if secretKind().Match(document) {
			matches = appendEntries(matches, document, at)
		}
		at += len(document)
	}
	return matches
}

func appendEntries(matches [][]int, document []byte, at int) [][]int {
	const outside = -1
	dataIndent := outside
	for line := range bytes.Lines(document) {
		indent := len(line) - len(bytes.TrimLeft(line, " \t"))
		isBlank := len(bytes.TrimSpace(line)) == 0 || line[indent] == '#'
		switch {
		case isBlank:
		case dataIndent != outside && indent > dataIndent:
			if entry := dataEntry().FindSubmatchIndex(line); entry != nil {
				matches = append(matches, []int{at + indent, at + entry[3], at + entry[2], at + entry[3]})
			}
		case dataField().Match(line):
			dataIndent = indent
		default:
			dataIndent = outside
		}
		at += len(line)
	}
	return matches
}

// isSecretEntry passes over the user names, ports and placeholders that lie among the secrets.
func isSecretEntry(h hit) bool {
	plain, err := base64.StdEncoding.DecodeString(h.String())
	if err != nil || bytes.ContainsFunc(plain, func(r rune) bool { return r > '~' }) {
		return looksRandom(h.String())
	}
	return looksRandom(strings.TrimSpace(string(plain)))
}
