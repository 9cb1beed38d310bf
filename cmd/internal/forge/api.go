package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
)

const (
	largestAnswer = 16 << 20
	maxPages      = 40
)

// api sends JSON requests to one server.
type api struct {
	site   porcelain.ForgeSite
	root   string
	header http.Header
	// pageSize is that of the longest pages, and sizeParameter asks for it.
	pageSize      int
	sizeParameter string
	client        *http.Client
	logins        *logins
	limit         rateLimit
	cache         cache
	// writePause is left between two writes, of which lastWrite is the earlier.
	writePause time.Duration
	lastWrite  time.Time
}

type fields map[string]any

// answer is the part of a success that callers read.
type answer struct {
	Body    []byte
	ETag    string
	HasNext bool
	// Total counts the items of all pages. Some of Gitea's lists have only that, and no link to the next.
	Total int
}

func (a *api) get(ctx context.Context, path string, into any) error {
	_, err := a.call(ctx, http.MethodGet, a.root+path, nil, into)
	return err
}

// write sends a change. With nothing to read into, any success will do.
func (a *api) write(ctx context.Context, method, path string, body fields, into any) error {
	if err := a.pace(ctx); err != nil {
		return err
	}
	_, err := a.call(ctx, method, a.root+path, body, into)
	return err
}

func (a *api) pace(ctx context.Context) error {
	err := sleep(ctx, time.Until(a.lastWrite.Add(a.writePause)))
	a.lastWrite = time.Now()
	return err
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause):
		return nil
	}
}

// eachPage reads a list until visit returns false. It counts the pages itself, so that no address from an answer ever gets the token.
func eachPage[Page any](ctx context.Context, a *api, path string, filter url.Values, visit func(Page) (goOn bool)) error {
	query := url.Values{}
	maps.Copy(query, filter)
	query.Set(a.sizeParameter, strconv.Itoa(a.pageSize))
	for number := 1; number <= maxPages; number++ {
		query.Set("page", strconv.Itoa(number))
		var page Page
		got, err := a.call(ctx, http.MethodGet, a.root+path+"?"+query.Encode(), nil, &page)
		if err != nil || !visit(page) || !got.HasNext && got.Total <= number*a.pageSize {
			return err
		}
	}
	return fmt.Errorf("the forge's list has more than %d pages", maxPages)
}

func list[T any](ctx context.Context, a *api, path string) (all []T, err error) {
	err = eachPage(ctx, a, path, nil, func(page []T) bool {
		all = append(all, page...)
		return true
	})
	return all, err
}

// search returns a list's first wanted item, or the zero value if there is none.
func search[T any](ctx context.Context, a *api, path string, filter url.Values, wanted func(T) bool) (found T, err error) {
	err = eachPage(ctx, a, path, filter, func(page []T) bool {
		i := slices.IndexFunc(page, wanted)
		if i >= 0 {
			found = page[i]
		}
		return i < 0
	})
	return found, err
}

func (a *api) call(ctx context.Context, method, address string, body fields, into any) (answer, error) {
	response, kept, err := a.send(ctx, method, address, body)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	got, err := a.read(response, kept)
	if err != nil {
		return got, err
	}
	if into != nil && json.Unmarshal(got.Body, into) != nil {
		return got, fmt.Errorf("%s did not answer as that kind of forge does; check the settings forge and forge-url", response.Request.URL.Host)
	}
	if method == http.MethodGet && got.ETag != kept.ETag {
		a.cache.store(address, a.logins.current, got)
	}
	return got, nil
}

func (a *api) read(response *http.Response, kept answer) (answer, error) {
	if response.StatusCode == http.StatusNotModified && kept.ETag != "" {
		return kept, nil
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return answer{}, a.refused(response)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	if err != nil {
		return answer{}, unavailable(response.Request.URL.Host + " broke off its answer")
	}
	total, _ := strconv.Atoi(response.Header.Get("X-Total-Count"))
	return answer{body, response.Header.Get("Etag"), strings.Contains(response.Header.Get("Link"), `rel="next"`), total}, nil
}

// refused reads an answer that is no success, and notes a rate limit for every process.
func (a *api) refused(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	r := newRefusal(response, a.logins.current.hide(messageIn(body)), time.Now())
	a.limit.waitUntil(r.retryAt)
	return r
}

// send tries the user's logins in turn, until the server knows one. It also returns the answer that a 304 stands for.
func (a *api) send(ctx context.Context, method, address string, body fields) (response *http.Response, kept answer, err error) {
	if err := a.limit.check(); err != nil {
		return nil, kept, err
	}
	for {
		if method == http.MethodGet {
			kept = a.cache.load(address, a.logins.current)
		}
		request, err := a.newRequest(ctx, method, address, body, kept.ETag)
		if err != nil {
			return nil, kept, err
		}
		if response, err = a.do(request); err != nil {
			return nil, kept, err
		}
		if response.StatusCode != http.StatusUnauthorized || !a.logins.next(ctx) {
			a.limit.waitUntil(quotaRenewal(response.Header))
			return response, kept, nil
		}
		response.Body.Close()
	}
}

func (a *api) newRequest(ctx context.Context, method, address string, body fields, etag string) (*http.Request, error) {
	var data bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&data).Encode(body); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &data)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Accept": {"application/json"}, "Content-Type": {"application/json"}, "User-Agent": {"hermes-git"}}
	maps.Copy(request.Header, a.header)
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	a.logins.authorize(request)
	return request, nil
}

// do words a failure without the address, which may be a signed one.
func (a *api) do(request *http.Request) (*http.Response, error) {
	response, err := a.client.Do(request)
	switch {
	case err == nil:
		return response, nil
	case errors.Is(err, context.DeadlineExceeded):
		return nil, unavailable(request.URL.Host + " did not answer in time")
	}
	return nil, unavailable(a.logins.current.hide(fmt.Sprintf("%s could not be reached: %v", request.URL.Host, errors.Unwrap(err))))
}

// protects reads the field that all three forges give a branch.
func (a *api) protects(ctx context.Context, branchPath string) (bool, error) {
	var branch struct{ Protected bool }
	err := a.get(ctx, branchPath, &branch)
	return branch.Protected, err
}

// escapePath escapes each part of a name that has slashes.
func escapePath(name string) string { return strings.ReplaceAll(url.PathEscape(name), "%2F", "/") }
