package scan

import (
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

func isMailboxByte(b byte) bool { return isNameByte(b) || b == '+' }

var (
	// Any other ending is more likely a file's or a field's: logo@2x.png, a@b.shape.
	mailDomain = search.Lazy(`\.(?:[a-z]{2}|com|org|net|edu|gov|mil|int|info|biz|name|dev|app|xyz|tech|email|cloud|online|site|pro|agency|studio|digital|shop|store|solutions|consulting|company|law|health)$`)
	fileEnding = search.Lazy(`\.(?:js|ts|go|py|rb|rs|md|sh|gz|so)$`)
	// The user in a URL, or the remote of scp and git.
	beforeLogin = search.Lazy(`://[^\s/]*$`)
	afterLogin  = search.Lazy(`^:[\w/~]`)
	// Mailboxes that belong to no person.
	roleMailbox = search.Lazy(`no-?reply|do-?not-?reply|^(?:info|support|security|help|hello|contact|sales|team|abuse|privacy|legal|opensource|oss|conduct|postmaster|webmaster|email|mail|first\.last|x-oauth-basic)$`)
	// SSH names its algorithms like addresses; the rest are lists and bots.
	impersonalDomains = []string{"openssh.com", "libssh.org", "googlegroups.com", "noreply.github.com", "noreply.gitlab.com"}
)

func isEmail(h hit) bool {
	mailbox, domain, _ := strings.Cut(strings.ToLower(h.String()), "@")
	return mailDomain().MatchString(domain) && !fileEnding().MatchString(domain) &&
		!isPlaceholderMailbox(mailbox) && !roleMailbox().MatchString(mailbox) &&
		!isPlaceholderHost(domain) && !underAny(domain, impersonalDomains) &&
		!beforeLogin().Match(h.before()) && !afterLogin().Match(h.after())
}

// At a domain of one's own, an initial or "me" is a real mailbox.
func isPlaceholderMailbox(mailbox string) bool {
	return isPlaceholderUser(mailbox) && mailbox != "me" && (len(mailbox) > 1 || !strings.ContainsAny(mailbox, "cdefghijklmnopqrstuvw"))
}

func isAreaCodeByte(b byte) bool { return isDigit(b) || b == '(' || b == ')' || b == ' ' }

func followedByDigit(prefix string) []string {
	var words []string
	for digit := '0'; digit <= '9'; digit++ {
		words = append(words, prefix+string(digit))
	}
	return words
}

var (
	// A sign, a sum, a time zone or part of a longer code.
	beforeNumber = search.Lazy(`[\w.+)\]/-]$`)
	afterNumber  = search.Lazy(`^(?:[.:/+*-]\w| \d)`)
	// Groups of digits as people write them; one dot makes a decimal fraction.
	groupedPhone  = search.Lazy(`^\+\d{1,3}(?:[ -]?\(\d+\) ?|[ -])(?:\d{1,5}[ -]){0,4}\d{2,10}$|^\+\d{1,3}(?:\.\d{1,4}){3,}$`)
	northAmerican = search.Lazy(`^1[2-9]\d\d[2-9]\d{6}$`)
	phoneWord     = search.Lazy(`(?i)phone|mobile|\btel\b|\bcall|\bcell|whatsapp|signal|\bsms|\bfax|contact|reach`)
	// The numbers that are set aside for fiction, and the ones people make up.
	fictionalPhone = search.Lazy(`^1?555\d{7}$|55501\d\d$|^(?:44|0)7700900|1234567|0{7}`)
)

func isInternationalPhone(h hit) bool {
	digits := digitsOf(h.String())
	if len(digits) < 10 || len(digits) > 15 || !isWholePhone(h) {
		return false
	}
	if digits[0] == '1' {
		return northAmerican().MatchString(digits) && strings.Count(h.String(), ".") != 1
	}
	return groupedPhone().MatchString(h.String()) || len(digits) == len(h.String())-1 && phoneWord().Match(h.before())
}

// afterCountryCode leaves a number to the international rule.
var afterCountryCode = search.Lazy(`\+\d{1,3} ?$`)

func isNationalPhone(h hit) bool { return isWholePhone(h) && !afterCountryCode().Match(h.before()) }

var nationalPhone = search.Lazy(`^(?:\([2-9]\d\d\) |[2-9]\d\d-)[2-9]\d\d-\d{4}$`)

func isLabelledPhone(h hit) bool {
	return len(digitsOf(h.String())) >= 9 && !nationalPhone().MatchString(h.String()) && isWholePhone(h)
}

func isWholePhone(h hit) bool {
	return !beforeNumber().Match(h.before()) && !afterNumber().Match(h.after()) && !fictionalPhone().MatchString(digitsOf(h.String()))
}

func digitsOf(number string) string {
	return string(slices.DeleteFunc([]byte(number), func(b byte) bool { return !isDigit(b) }))
}
