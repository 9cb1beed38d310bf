package filters

import (
	"path"
	"slices"
	"strings"
)

// The files at the top of a repository that decide what the scanner allows.
const (
	AllowlistFile      = ".pre-push-allowlist"
	GitleaksFile       = ".gitleaks.toml"
	GitleaksIgnoreFile = ".gitleaksignore"
)

const (
	interpreted = "py rb pl php lua r js mjs cjs ts "
	compiled    = "go rs c h cc cpp hpp m mm cs fs java kt scala groovy swift dart ex exs erl hs ml clj zig pyi mts cts jsx tsx vue svelte astro "
)

var (
	// Programs read settings from files with these names, so each has its templates and translations.
	secretSettings = globsOf(".env*", "*.env", "auth.json", "credentials*")
	secretStores   = globsOf(
		"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
		"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.keytab", "*.kdbx", "*.tfstate*",
		".netrc", "_netrc", ".authinfo", ".git-credentials", ".pypirc", ".pgpass", "pgpass.conf", ".my.cnf", ".mylogin.cnf",
		".htpasswd", ".smbcredentials", ".vault-token", ".vault[_-]pass*", ".s3cfg", ".passwd-s3fs", ".boto", ".dev.vars",
		".credentials.json", "application_default_credentials.json", "client_secret_*.json", ".dockercfg",
		"**/.docker/config.json", "**/.kube/config",
		"cookies.sqlite", "key4.db", "Login Data", "**/{Default,Network}/Cookies",
	)

	templateWords      = strings.Fields("example sample template dist tmpl tpl")
	encryptedEndings   = strings.Fields("enc encrypted gpg pgp age")
	publicKeyWords     = strings.Fields("pub public pubkey publickey")
	dataExtensions     = strings.Fields("env json yaml yml toml ini xml properties txt")
	scriptExtensions   = strings.Fields("sh bash zsh fish ps1 bat cmd " + interpreted)
	programExtensions  = strings.Fields(interpreted + compiled)
	sourceExtensions   = strings.Fields(compiled + "html erb css scss less svg map proto graphql md mdx markdown rst adoc")
	translationFolders = strings.Fields("locale locales _locales i18n l10n intl lang langs languages translation translations")
)

// SecretName reports whether a new file of this name usually holds credentials.
// Templates, source code, prose, public keys and translations only share such names.
func SecretName(file string) bool { return HoldsSecrets(file, false) }

// HoldsSecrets is SecretName for a file that may be tracked. A script called
// just "credentials" or ".env" is a place for secrets when it is new, and source code once it is tracked.
func HoldsSecrets(file string, tracked bool) bool {
	isSettings := secretSettings.match(file)
	if !isSettings && !secretStores.match(file) {
		return false
	}
	folder, name := path.Split(strings.ToLower(file))
	extension := strings.TrimPrefix(path.Ext(name), ".")
	stem := strings.TrimSuffix(name, path.Ext(name))
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("._- ", r) })
	if slices.Contains(scriptExtensions, extension) {
		return !tracked && (stem == "credentials" || stem == ".env")
	}
	// "example.com.key" is a real key, so the word counts only at the end of a name.
	isTemplate := slices.Contains(templateWords, words[len(words)-1]) ||
		isSettings && len(words) > 1 && slices.Contains(dataExtensions, extension) && slices.Contains(templateWords, words[len(words)-2])
	isPublicKey := extension == "pub" || (extension == "pem" || extension == "key") && sharesWord(words, publicKeyWords)
	isTranslation := isSettings && !slices.Contains(words, "env") && slices.Contains([]string{"json", "yaml", "yml", "po"}, extension) &&
		sharesWord(strings.Split(folder, "/"), translationFolders)
	return !isTemplate && !isPublicKey && !isTranslation && !slices.Contains(sourceExtensions, extension) && !slices.Contains(encryptedEndings, extension)
}

var (
	envFiles  = globsOf(".env*", "*.env", ".dev.vars")
	testFiles = globsOf("**/{test,tests,spec,e2e,__tests__,testdata,fixtures}/**", "*_{test,spec}.*", "*.{test,spec}.*", "test_*.*", "conftest.py")
)

// IsEnvFile reports whether file is a .env file with real settings, as opposed to a template.
func IsEnvFile(file string) bool { return envFiles.match(file) && SecretName(file) }

// IsTest reports whether file is a test, or data for one.
func IsTest(file string) bool { return testFiles.match(file) }

// IsProgram reports whether file is in a language that puts quotes around its texts.
func IsProgram(file string) bool {
	return slices.Contains(programExtensions, strings.TrimPrefix(path.Ext(strings.ToLower(file)), "."))
}

func sharesWord(words, others []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(others, word) })
}

// Excluded reports whether file matches one of the user's globs, or is one of
// the scanner's own settings, which a turn must not be able to loosen.
func Excluded(globs []string, file string) bool {
	return MatchAny([]string{AllowlistFile, GitleaksFile, GitleaksIgnoreFile}, file) || MatchLikeIgnore(globs, file)
}
