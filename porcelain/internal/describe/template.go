package describe

import (
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/forge"
)

// TemplateFolders are where the forges look for a template. The first is the top of the repository.
func TemplateFolders() []string {
	return []string{".", ".github/", ".gitea/", ".forgejo/", ".gitlab/merge_request_templates/", "docs/"}
}

// PickTemplate returns the one of some paths that a forge would offer, or else that another would, or "".
func PickTemplate(kind forge.Kind, paths []string) string {
	const name, gitLabs = "pull_request_template", ".gitlab/merge_request_templates/default"
	own := map[forge.Kind][]string{forge.GitLab: {gitLabs}, forge.Gitea: {name, ".forgejo/" + name, ".gitea/" + name}}[kind]
	for _, place := range append(own, ".github/"+name, name, "docs/"+name, ".gitea/"+name, ".forgejo/"+name, gitLabs) {
		i := slices.IndexFunc(paths, func(path string) bool {
			return slices.Contains([]string{place + ".md", place + ".txt", place}, strings.ToLower(path))
		})
		if i >= 0 {
			return paths[i]
		}
	}
	return ""
}

// Plain reads a file's text as a clean one: without a byte order mark or carriage returns.
func Plain(file []byte) string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(string(file), "\ufffd"), "\ufeff"), "\r\n", "\n")
}

// Template is the text of a template's file. Gitea's may start with settings in YAML.
func Template(file []byte) string {
	text := Plain(file)
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		if settings, body, found := strings.Cut(rest, "\n---\n"); found && strings.Contains("\n"+settings, "\nname:") {
			return body
		}
	}
	return text
}
