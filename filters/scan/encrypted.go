package scan

import (
	"bytes"

	"github.com/hermes-git/hermes-git/filters/scan/internal/archive"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

// LargestEncrypted is the size of the largest file that Encrypted is worth asking about.
const LargestEncrypted = 1 << 20

var (
	// git-crypt, git-agecrypt and age, openssl and transcrypt, PGP, and Ansible Vault encrypt all of a file.
	encryptedFile = search.Lazy(`^(?:\x00GITCRYPT\x00|age-encryption\.org/v1\n|Salted__|U2FsdGVkX1[A-Za-z0-9+/=\s]*$|` +
		`-----BEGIN (?:AGE ENCRYPTED FILE|PGP MESSAGE)-----[^-]*-----END [A-Z ]*-----\s*$|\$ANSIBLE_VAULT;.*\n[0-9a-f\s]*$)`)
	// SOPS and dotenvx encrypt each value, and add settings of their own.
	settingLine    = search.Lazy(`^[\s-]*(?:export )?(?:["']?[\w./-]+["']?[ \t]*[=:])?[ \t]*["']?(.*?)["']?,?\s*$`)
	toolsSetting   = search.Lazy(`^(?:sops_|DOTENV_PUBLIC_KEY)`)
	toolsSection   = search.Lazy(`^\s*(?:sops:|"sops": \{|\[sops\])\s*$`)
	noValueAtAll   = search.Lazy(`^(?:[{}\[\]]*|#.*|\[[\w.-]+\])$`)
	topLevelOfYAML = search.Lazy(`^[\w.-]+:`)
)

// Encrypted reports whether a tool has encrypted a file, or every value in it. Its name then gives nothing away.
func Encrypted(content []byte) bool {
	return encryptedFile().Match(content) || hasOnlyEncryptedValues(content)
}

// Scrambled reports whether a filter has made noise of a text, as a cipher does whose format is not known.
func Scrambled(text, filtered []byte) bool {
	// Compression also makes noise of a text, but then there is less of it, or the format is an archive's.
	return len(filtered) >= len(text) && !archive.Is(filtered) && isMostlyBinary(filtered) && !isMostlyBinary(text)
}

// isMostlyBinary counts the bytes that are neither printable nor NUL, as about three in five random ones are.
func isMostlyBinary(content []byte) bool {
	odd := 0
	for _, b := range content {
		if b > '~' || b != 0 && b < '\t' || '\r' < b && b < ' ' {
			odd++
		}
	}
	return 3*odd > len(content)
}

func hasOnlyEncryptedValues(content []byte) bool {
	hasSome, inToolsSection := false, false
	for line := range bytes.Lines(content) {
		inToolsSection = toolsSection().Match(line) || inToolsSection && !topLevelOfYAML().Match(line)
		if inToolsSection || toolsSetting().Match(line) {
			continue
		}
		match := settingLine().FindSubmatch(line)
		switch {
		case match != nil && cipherStart().Match(match[1]):
			hasSome = true
		case match == nil || !noValueAtAll().Match(match[1]):
			return false
		}
	}
	return hasSome
}
