package forge

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
)

// unavailable is a failure that passes by itself.
type unavailable string

func (u unavailable) Error() string { return string(u) }

func (unavailable) Is(target error) bool { return target == porcelain.ErrForgeUnavailable }

// refusal is an answer that is no success.
type refusal struct {
	host   string
	status int
	// cause is in our words, and message in the server's.
	cause, message string
	// retryAt is zero unless the server must be left alone until then.
	retryAt time.Time
}

func newRefusal(response *http.Response, message string, now time.Time) *refusal {
	r := &refusal{host: response.Request.URL.Host, status: response.StatusCode, message: message}
	asked := retryAfter(response.Header, now)
	// Only its words tell GitHub's secondary limit from a lack of rights.
	namesLimit := !asked.IsZero() || strings.Contains(strings.ToLower(message), "rate limit")
	switch {
	case r.status < http.StatusBadRequest:
		r.cause = "a redirect is never followed with a token, so if the repository has moved, correct the remote or forge-url"
	case r.status == http.StatusTooManyRequests, r.status == http.StatusForbidden && namesLimit:
		r.retryAt = cmp.Or(asked, now.Add(time.Minute))
		r.cause = usedUpUntil(r.retryAt)
	case r.status == http.StatusServiceUnavailable:
		r.retryAt = asked
	case r.status == http.StatusUnauthorized:
		r.cause = "the token is wrong or has expired"
	case r.status == http.StatusForbidden:
		r.cause = "the token is not allowed to do that"
	case r.status == http.StatusNotFound:
		r.cause = "the repository or branch is not there, or the token cannot see it"
	}
	return r
}

func (r *refusal) Is(target error) bool {
	return target == porcelain.ErrForgeUnavailable && (r.status >= http.StatusInternalServerError || !r.retryAt.IsZero())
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

// optional drops the failure of a call that some servers lack, or keep from some tokens.
func optional(err error) error {
	if errors.Is(err, porcelain.ErrForgeUnavailable) {
		return err
	}
	return nil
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
