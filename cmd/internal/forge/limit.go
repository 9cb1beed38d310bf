package forge

import (
	"cmp"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/google/renameio/v2"
)

// No forge asks for longer. A later time comes from a wrong clock.
const longestWait = 24 * time.Hour

// rateLimit is the time before which a host must not be asked. It is in a file, since each hook is a new process.
type rateLimit struct{ host, file string }

func (l rateLimit) check() error {
	var until time.Time
	text, _ := os.ReadFile(l.file)
	if until.UnmarshalText(text) != nil || time.Until(until) <= 0 || time.Until(until) > longestWait {
		return nil
	}
	return unavailable(l.host + " is not asked, since " + usedUpUntil(until))
}

// waitUntil does nothing with a time that has passed. If the file cannot be written, the forge will say it again.
func (l rateLimit) waitUntil(until time.Time) {
	if wait := time.Until(until); wait > 0 {
		text, _ := time.Now().Add(min(wait, longestWait)).MarshalText()
		_ = writePrivate(l.file, text)
	}
}

func writePrivate(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(file, data, 0o600, renameio.WithTempDir(filepath.Dir(file)))
}

func usedUpUntil(until time.Time) string {
	return "the rate limit is used up until " + until.UTC().Format("15:04 UTC")
}

// retryAfter is when a server wants to be asked again, or zero if it does not say.
func retryAfter(header http.Header, now time.Time) time.Time {
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return now.Add(time.Duration(seconds) * time.Second)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return date
	}
	return resetTime(header)
}

// quotaRenewal is when a quota that is used up starts anew, or zero if some is left.
func quotaRenewal(header http.Header) time.Time {
	if limitField(header, "Remaining") != "0" {
		return time.Time{}
	}
	return resetTime(header)
}

// resetTime is zero if the quota is known to have some left, since then another limit was hit.
func resetTime(header http.Header) time.Time {
	epoch, err := strconv.ParseInt(limitField(header, "Reset"), 10, 64)
	if err != nil || cmp.Or(limitField(header, "Remaining"), "0") != "0" {
		return time.Time{}
	}
	return time.Unix(epoch, 0)
}

// limitField reads a header as GitHub or GitLab spells it.
func limitField(header http.Header, name string) string {
	return cmp.Or(header.Get("X-Ratelimit-"+name), header.Get("Ratelimit-"+name))
}
