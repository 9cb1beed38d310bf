package filters

// The files at the top of a repository that decide what the scanner allows.
const (
	AllowlistFile = ".pre-push-allowlist"
	GitleaksFile  = ".gitleaks.toml"
)

var (
	secretNames = []string{
		".env*", "*.env", "auth.json", "credentials*",
		"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
		"*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore",
		"*.tfstate*", ".netrc", ".git-credentials", ".pypirc",
	}
	scratchFiles     = []string{"*.hermes-tmp*", ".*.sw[a-p]", "*.sw[op]", ".#*", "#*#", "*~", ".DS_Store"}
	generatedFolders = []string{"node_modules/", "__pycache__/", ".venv/", ".worktrees/", "**/.claude/worktrees/"}
)

// SecretName reports whether files of this name usually hold credentials.
func SecretName(file string) bool { return MatchAny(secretNames, file) }

// Excluded reports whether file matches one of the user's globs, or is one of
// the scanner's own settings, which a turn must not be able to loosen.
func Excluded(globs []string, file string) bool {
	return Match(AllowlistFile, file) || Match(GitleaksFile, file) || MatchAny(globs, file)
}

// Litter reports whether file is nobody's work: an editor's scratch file, or an
// untracked file in a folder that tools fill.
func Litter(file string, tracked bool) bool {
	return MatchAny(scratchFiles, file) || !tracked && MatchAny(generatedFolders, file)
}
