package scan

import (
	"slices"
	"strings"
)

// summarize makes "a GitHub token" of "github-pat". gitleaks' own descriptions
// are whole sentences about risk.
func summarize(id string) string {
	switch id {
	case genericRule:
		return "a password or API key"
	case privateKeyRule:
		return "a private key"
	case "jwt", "jwt-base64":
		return "a JSON Web Token"
	case "curl-auth-header", "curl-auth-user":
		return "a credential in a curl command"
	case "pkcs12-file":
		return "a PKCS #12 key store"
	}
	words := strings.Split(id, "-")
	noun := "token"
	for _, word := range words[1:] {
		if slices.Contains([]string{"key", "secret", "password", "webhook", "cookie"}, word) {
			noun = word
		}
	}
	if words[len(words)-1] == "id" {
		noun = "ID"
	}
	vendor := vendorName(words[0])
	if strings.ContainsAny(vendor[:1], "AEIOaeio") || vendor == "npm" {
		return "an " + vendor + " " + noun
	}
	return "a " + vendor + " " + noun
}

func vendorName(word string) string {
	switch word {
	case "gcp":
		return "Google Cloud"
	case "new":
		return "New Relic"
	case "huggingface":
		return "Hugging Face"
	}
	for _, name := range []string{
		"1Password", "age", "AWS", "DigitalOcean", "GitHub", "GitLab", "HashiCorp", "HubSpot", "JFrog", "LinkedIn",
		"npm", "NuGet", "OpenAI", "OpenShift", "PlanetScale", "PyPI", "RubyGems", "SendGrid",
	} {
		if strings.EqualFold(name, word) {
			return name
		}
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
