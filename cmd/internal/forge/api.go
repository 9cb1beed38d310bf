package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
)

const (
	largestAnswer = 16 << 20
	// A forge refuses a second pull request of one branch, so giving up the search here can do no harm.
	maxPages = 40
)

// api sends JSON requests to one server.
type api struct {
	root  string
	login login
	// scheme stands before a token in the Authorization header.
	scheme string
	// takesPasswords is true of a forge that accepts basic authentication, and usesPassword once that has been needed.
	takesPasswords, usesPassword bool
}

type fields map[string]any

func (a *api) get(ctx context.Context, path string, answer any) error {
	_, err := a.call(ctx, http.MethodGet, path, nil, answer)
	return err
}

func (a *api) post(ctx context.Context, path string, body fields, answer any) error {
	data, err := json.Marshal(body)
	if err == nil {
		_, err = a.call(ctx, http.MethodPost, path, data, answer)
	}
	return err
}

// search pages through a list for its first wanted item, and returns the zero value if there is none.
// It counts the pages itself, so that no address from an answer ever gets the token.
func search[T any](ctx context.Context, a *api, path string, query url.Values, wanted func(T) bool) (none T, err error) {
	for page := 1; page <= maxPages; page++ {
		query.Set("page", strconv.Itoa(page))
		var items []T
		header, err := a.call(ctx, http.MethodGet, path+"?"+query.Encode(), nil, &items)
		if err != nil {
			return none, err
		}
		for _, item := range items {
			if wanted(item) {
				return item, nil
			}
		}
		if !strings.Contains(header.Get("Link"), `rel="next"`) {
			break
		}
	}
	return none, nil
}

func (a *api) call(ctx context.Context, method, path string, body []byte, answer any) (http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, a.root+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"hermes-git"},
		"Authorization": {a.scheme + " " + a.login.secret},
	}
	if a.usesPassword {
		request.SetBasicAuth(a.login.username, a.login.secret)
	}
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s did not answer in time", request.URL.Host)
	} else if err != nil {
		return nil, errors.New(a.login.hide(err.Error()))
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	mayBePassword := a.takesPasswords && a.login.username != "" && !a.usesPassword
	switch {
	case response.StatusCode == http.StatusUnauthorized && mayBePassword:
		a.usesPassword = true
		return a.call(ctx, method, path, body, answer)
	case response.StatusCode >= http.StatusMultipleChoices:
		return nil, newRefusal(response, a.login.hide(messageIn(data)))
	case err != nil:
		return nil, fmt.Errorf("%s broke off its answer: %w", request.URL.Host, err)
	case json.Unmarshal(data, answer) != nil:
		return nil, fmt.Errorf("%s did not answer as that kind of forge does; check the settings forge and forge-url", request.URL.Host)
	}
	return response.Header, nil
}

// hide takes the token out of a server's words.
func (l login) hide(text string) string { return strings.ReplaceAll(text, l.secret, "[token]") }

// protects reads the field that all three forges give a branch.
func (a *api) protects(ctx context.Context, branchPath string) (bool, error) {
	var branch struct{ Protected bool }
	err := a.get(ctx, branchPath, &branch)
	return branch.Protected, err
}

// created checks the answer to a request for a new pull request, whose link people will follow.
func (a *api) created(request porcelain.PullRequest, err error) (porcelain.PullRequest, error) {
	if err != nil {
		return porcelain.PullRequest{}, err
	}
	link, err := url.Parse(request.Link)
	isWebAddress := err == nil && (link.Scheme == "http" || link.Scheme == "https")
	if request.Number == 0 || !isWebAddress || a.login.hide(request.Link) != request.Link {
		return porcelain.PullRequest{}, errors.New("the forge's answer has no link to a pull request")
	}
	return request, nil
}

// found is created for the result of a search, which may be empty.
func (a *api) found(request porcelain.PullRequest, err error) (porcelain.PullRequest, error) {
	if request.Number == 0 {
		return request, err
	}
	return a.created(request, err)
}

// escapePath escapes each part of a name that has slashes.
func escapePath(name string) string { return strings.ReplaceAll(url.PathEscape(name), "%2F", "/") }
