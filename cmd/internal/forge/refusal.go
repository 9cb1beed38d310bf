package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// refusal is an answer that is no success.
type refusal struct {
	host   string
	status int
	// cause is in our words, and message in the server's.
	cause, message string
}

func newRefusal(response *http.Response, message string) *refusal {
	r := &refusal{host: response.Request.URL.Host, status: response.StatusCode, message: message}
	header := response.Header
	usedUp := header.Get("X-Ratelimit-Remaining") == "0" || header.Get("Retry-After") != ""
	switch {
	case r.status < http.StatusBadRequest:
		r.cause = "a redirect is never followed with a token, so if the repository has moved, correct the remote or forge-url"
	case r.status == http.StatusTooManyRequests, r.status == http.StatusForbidden && usedUp:
		r.cause = "the rate limit is used up" + waitIn(header)
	case r.status == http.StatusUnauthorized:
		r.cause = "the token is wrong or has expired"
	case r.status == http.StatusForbidden:
		r.cause = "the token is not allowed to do that"
	case r.status == http.StatusNotFound:
		r.cause = "the repository or branch is not there, or the token cannot see it"
	}
	return r
}

func waitIn(header http.Header) string {
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return fmt.Sprintf(" for %d s", seconds)
	}
	if epoch, err := strconv.ParseInt(cmp.Or(header.Get("X-Ratelimit-Reset"), header.Get("Ratelimit-Reset")), 10, 64); err == nil {
		return " until " + time.Unix(epoch, 0).UTC().Format("15:04 UTC")
	}
	return ""
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("%s answered %d", r.host, r.status)
	if r.message != "" {
		text += " (" + r.message + ")"
	}
	if r.cause != "" {
		text += ": " + r.cause
	}
	return text
}

// refusedWith reports whether the server answered with a status, and words in lower case.
func refusedWith(err error, status int, words string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == status && strings.Contains(strings.ToLower(r.message), words)
}

// messageIn gathers the sentences of an error's body. GitHub has them in a list of
// errors, and GitLab's message may be a text, a list, or a list for each field.
func messageIn(body []byte) string {
	var answer struct{ Message, Error, Errors any }
	if json.Unmarshal(body, &answer) != nil {
		return ""
	}
	return strings.Join(sentences([]any{answer.Message, answer.Error, answer.Errors}), "; ")
}

func sentences(value any) (found []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			found = append(found, sentences(item)...)
		}
	case map[string]any:
		if message, ok := value["message"]; ok {
			return sentences(message)
		}
		for _, field := range slices.Sorted(maps.Keys(value)) {
			found = append(found, field+" "+strings.Join(sentences(value[field]), ", "))
		}
	}
	return found
}
