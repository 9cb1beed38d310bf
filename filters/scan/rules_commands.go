package scan

import (
	"regexp"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

const (
	argument = `(?:` + quotedValue + `|` + bareValue + `)`
	// What may stand between a program and its option.
	otherArguments = `(?: [^\s|;&]{1,60}){0,8}? `
)

// commandRules find the passwords that commands and SQL statements are given, with no name to tell them by.
func commandRules() []*rule {
	isPassword := func(h hit) bool { return looksRandom(h.String()) || looksChosen(h.String()) }
	password := func(expr string, keywords ...string) *rule {
		return looseGuess(genericRule, summarize(genericRule), search.AtLiterals(expr, keywords), isPassword)
	}
	option := func(rest string, programs ...string) *rule {
		names := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(programs, ",")), ",", "|")
		return password(`\b(?:`+names+`)\w*`+otherArguments+rest, programs...)
	}
	return []*rule{
		// After "-p" and a space, MySQL takes a database's name.
		option(`-p`+argument, "mysql", "mariadb", "7z"),
		option(`-p ?`+argument, "sshpass", "mongo", "twine upload", "unlock-keychain", "docker login", "podman login", "registry login", "az login", "oc login"),
		option(`-P ?`+argument, "sqlcmd", "zip", "unzip", "mosquitto_"), //nolint:misspell // That is its name.
		option(`-a `+argument, "redis-cli", "valkey-cli"),
		option(`-w `+argument, "ldapsearch", "ldapadd", "ldapmodify"),
		option(`(?:-k |["']?pass:)`+argument, "openssl", "nuget push"),
		option(`(?:-[uU]|--user) ?["']?(?:[\w.@-]+[:,%]([^\s"'\x60\\]{8,})|([\w-]{20,}):["' ])`, "curl", "lftp", "smbclient"),
		password(`\b(?:htpasswd -\w*b\w* \S+|rabbitmqctl add_user|net user) \S+ `+argument, "htpasswd -", "rabbitmqctl ", "net user "),
		password(`(?i)\b(?:config|configure|secrets?) set ["']?[\w:/.-]*(?:password|secret|token|_key)["']? (?:--body |-b )?`+argument, "config set ", "configure set ", "secret set ", "secrets set "),
		// Programs that read a password from their input.
		password(`\b(?:echo|printf)(?: -n| ["']%s(?:\\n)?["'])? ["']?(?:\w+:)?([^\s"'\x60\\]{8,})["']?(?: \\\s+| )?\|[^|;&]{0,120}?`+readsPassword,
			"-stdin", "--with-token", "--passphrase-fd", "sudo -s", "chpasswd", "secret create"),
		password(`(?:password-stdin|with-token)[^\n|<]{0,80}<<< ?`+argument, "password-stdin", "with-token"),
		password(`(?i)identified (?:with \w+ )?by `+quotedValue, "identified "),
		password(`(?i)ConvertTo-SecureString (?:-String )?`+quotedValue, "convertto-securestring"),
	}
}

const readsPassword = `(?:(?:password|token|key)-stdin|passwd --stdin|--with-token|--passphrase-fd|sudo -S|chpasswd|secret create)`
