// Package protect tells why a push was refused, and takes back hermes-git's own
// commits when the remote will never accept them.
package protect

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Class is the kind of a failed push. It decides what happens to the commit.
type Class string

// The classes of failure.
const (
	Protected Class = "protected"  // the branch takes no direct pushes
	Content   Class = "content"    // this commit is refused
	Behind    Class = "behind"     // someone pushed first
	Auth      Class = "auth"       // credentials or permissions
	Transient Class = "transient"  // network, timeout, server fault, or unrecognised
	LocalHook Class = "local-hook" // the user's pre-push hook
	Check     Class = "check"      // the command that must pass before a push
)

// Push is what git said about a push.
type Push struct {
	// Status is "rejected", "remote rejected" or "remote failure"; "" if git printed no status line.
	Status string
	// Reason is the text in the status line's parentheses.
	Reason string
	// Remote holds the server's lines, and Local those of git, ssh and hooks.
	Remote, Local []string
	HookFailed    bool
	TimedOut      bool
}

type rule struct {
	class   Class
	pattern *regexp.Regexp
}

func match(class Class, phrases ...string) rule {
	return rule{class, regexp.MustCompile(strings.Join(phrases, "|"))}
}

var (
	serverFault = []string{
		`internal (\w+ )?error`, `\((50[0234])\)`, `concurren\w+ .*limit`, `try again shortly`, `unexpected error`, `something went wrong`, `overloaded|server is (too )?busy`, `\bapi\b.*(not accessible|unreachable|unavailable)`, `(temporarily|service|currently) unavailable`,
		`timed? ?out\b`, `deadline exceeded`, `no space left`, `disk (is )?full`, `disk quota`, `out of memory`, `cannot allocate`,
		`bad gateway`, `(error:?|http|status(?: code)?:?) (5\d\d|429|408)\b`, `rate.limit`, `too many (requests|connections)`,
		`(under|for|in|undergoing) maintenance`, `maintenance mode`, `try again (later|in a)`, `failed to connect`,
		`connection (refused|reset)`, `could not resolve`, `read-only file system`, `input/output error`,
	}
	hookCrash = []string{
		`traceback \(most recent`, `\(\w+error\)`, `\w+exception\b`, `\bpanic:`, `segmentation fault`, `died of signal`,
		`command not found`, `no such file or directory`, `cannot (run|exec|spawn)`, `bad interpreter`, `syntax error`,
		`: \S+: not found`, `can't locate \S+ in @inc`,
	}
	noAccess = []string{
		`authenticat`, `unauthori[sz]ed`, `could not read (username|password)`, `invalid (username|credentials|password)`,
		`denied for writ`, `(write|push) (access|permission)s? (to (this |the )?repo|denied|required|is required)`,
		`permission to \S+ denied`, `(push|upload) code (to|for) this (project|repo)`, `\barchived\b`, `(repo\w*|project|mirror) .*read.only`,
		`(token|password|key|account|credentials?) (has |have |is |was )?(been )?(expired|revoked|suspended|blocked|disabled)`,
		`tf401027|genericcontribute`, `(not have|no|lacks?|without) (write|push) (access|permission) to (this |the )?(repo|project)`,
		`\bip\b.*(allow|white).?list|(allow|white).?list.*\bip\b`, `verify your e-?mail`, `terms of service|(contributor|license) agreement`,
		`two.factor|\b2fa\b`, `\bsaml\b|\bsso\b`, `deploy key`,
	}
)

// The first rule that matches decides, so the specific come before the general.
var verdictRules = sync.OnceValue(func() []rule {
	return []rule{
		match(Behind, `but expected [0-9a-f]{7}`, `incorrect old value`, `non-fast.forward`, `fetch first`, `stale info`,
			`updated by another client`),
		// A branch is locked only while it is in the queue.
		match(Transient, `added to (a|the) merge (queue|train)`, `queued for merging`, `\bis (already |currently )?in (a|the) merge (queue|train)`),
		// Where a branch is closed, no change of content would get the commit in.
		match(Protected, `(through|via|use|using|open|create|submit|requires?) (a |an |the )?(pull|merge).(request|queue)`,
			`(pull|merge).requests? (is |are )?(required|only)`, `only be modified through`, `status checks?\b`,
			`approving review`, `checked.out`, `direct(ly)? (push|commit)`, `push(es|ing)? directly`,
			`(not allowed|not authorized|no permission) to (force )?push (code )?(in)?to (a |the |this )?(protected|branch)`),
		match(Transient, slices.Concat(serverFault, hookCrash)...),
		match(Auth, `verify your e-?mail`, `deploy key`),
		match(Content, `\bsecrets?\b`, `(contains?|found|detected|leak\w*|expos\w+) .*(credential|token|password|\bkeys?\b)`,
			`(credential|token|password|\bkey)s? .*(found|detected)`, `leaks? (found|detected)`, `sensitive (data|info)`, `virus|malware`,
			`(too|is) (large|big|long)`, `large(r)? (file|than|object|blob)`, `exceed`, `size limit`, `(max\w*|file|repository) size`, `\bquota\b`,
			`\blfs\b`, `binary files?`, `commit (message|subject|title|checker|descri)`, `(subject|summary) line`, `commitlint|conventional commit`,
			`change-id`, `signed.off|sign-off|\bdco\b`, `(jira|ticket|issue) (issue|key|id|number|ref)`, `work items?\b`,
			`signature|\b(un)?signed\b|unverified|\bgpg\b`, `\b(author|committer)\b`, `e-?mail`,
			`(changing|modify\w*|restrict\w*|protected|forbidden|prohibited|denied|locked|offending|disallowed|blocked|invalid) (the )?(file|path)`,
			`\bfile ?(name|path|extension|type)s?\b`, `\b(file|path)s? .*(not allowed|restricted|prohibited|forbidden|locked|protected|blocked)`,
			`update workflow`, `vref/`, `conflict markers?|merge conflicts?`, `merge commits?`, `linear history`, `\bfsck\b`, `whitespace|line endings?`,
			`\blint|code style|formatting`, `(metadata|content|commit|yaml) (verification|validation)`, `case.(conflict|sensitiv)`, `shallow update`,
			`(prohibited|forbidden|banned|blocked|disallowed|reserved|invalid) (pattern|commit|word|string|content|name|character)`, `your own commits`, `(because it|commit \w+) contains`),
		match(Protected, `protected.(branch|ref)`, `(branch|ref)\b.*\b(protected|locked|read.only|frozen|restrict)`, `hidden ref`,
			`prohibited by gerrit`, `(update|push to|write to|create|modify) (the |this )?(branch|ref)\b.*(denied|not allowed)`,
			`(denied|not allowed|not permitted|not authorized|permissions?) to .*\b(branch|ref)\b`, `rule violations?`, `\bw refs/heads/`),
		match(Auth, slices.Concat(noAccess, []string{`\A(permission|access) denied\s*\z`})...),
		match(Transient, `(cannot|failed to|unable to) lock`, `unpack(er)? (error|failed)`, `failed to (update|write)`, `missing necessary objects`,
			`insufficient permission for adding`, `unable to (write|create|migrate)`),
		match(Protected, `declined`, `denied`, `prohibited`, `not (allowed|permitted)`, `\bpolic(y|ies)\b`, `working (directory|tree)`),
	}
})

// Without a status line the server never judged the commit, so it is kept either way.
var connectionRules = sync.OnceValue(func() []rule {
	return []rule{
		match(Transient, serverFault...),
		match(Content, `(error:?|http) 413\b`, `pack exceeds maximum`),
		match(Auth, slices.Concat(noAccess, []string{
			`(error:?|http) 40[134]\b`, `denied`, `forbidden`, `not (allowed|authorized|permitted)`, `(repo\w*|project)\b.*not (be )?found`,
			`read.only`, `host key verification`, `(have|has|insufficient|lacks?|no) .*(permission|privilege|write access)`,
		})...),
	}
})

// withoutNames blanks what is not the server's own words: a branch may be called "secrets".
func withoutNames(text, branch string) string {
	name := regexp.QuoteMeta(strings.ToValidUTF8(branch, "?"))
	names := regexp.MustCompile(`\b(?:https?|ssh)://\S+|(refs/heads/)\S+|((?:branch|to) ['"]?)` + name + `\b`)
	return names.ReplaceAllString(text, "${1}${2}NAME")
}

// Classify tells why a push to branch failed.
func Classify(push Push, branch string) Class {
	switch {
	case push.HookFailed:
		return LocalHook
	case push.Status == "rejected":
		return Behind
	case push.TimedOut, push.Status == "remote failure":
		return Transient
	}
	rules, lines := verdictRules(), append([]string{push.Reason}, push.Remote...)
	if push.Status == "" {
		rules, lines = connectionRules(), slices.Concat(push.Remote, push.Local)
	}
	text := withoutNames(strings.Join(lines, "\n"), branch)
	text = strings.ReplaceAll(strings.ToLower(text), "make sure you have the correct access rights", "")
	for _, rule := range rules {
		if rule.pattern.MatchString(text) {
			return rule.class
		}
	}
	return Transient
}

// Contended reports whether a push failed only because another was updating the branch at that instant.
func Contended(push Push) bool {
	return mentions(push, "cannot lock ref", "failed to lock")
}

// Bypassed reports whether a push that landed did so only because the user may break the branch's rules.
func Bypassed(push Push) bool { return mentions(push, "bypassed rule violations") }

// NeedsPullRequest reports whether the server asked for a pull request.
func NeedsPullRequest(push Push) bool { return mentions(push, "pull request", "merge request") }

func mentions(push Push, phrases ...string) bool {
	text := strings.ToLower(push.Reason + "\n" + strings.Join(push.Remote, "\n"))
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
