package forge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/hermes-git/hermes-git/porcelain"
)

const (
	logTail      = 256 << 10
	logRedirects = 3
	// In an Actions log, the steps that clean up follow the last line with this.
	errorMark = "##[error]"
)

// Log returns the end of a job's output. A forge may send its reader on to a store, which gets no token.
func (a *api) Log(ctx context.Context, check porcelain.ForgeCheck) (string, error) {
	if check.LogPath == "" {
		return "", nil
	}
	response, _, err := a.send(ctx, http.MethodGet, a.root+check.LogPath, nil)
	for hops := 0; err == nil && response.Header.Get("Location") != "" && hops < logRedirects; hops++ {
		response.Body.Close()
		response, err = a.follow(ctx, response)
	}
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", optional(a.refused(response))
	}
	text, err := tail(response.Body, logTail)
	if err != nil {
		return "", unavailable(response.Request.URL.Host + " broke off the log")
	}
	return a.logins.current.hide(text), nil
}

func (a *api) follow(ctx context.Context, redirect *http.Response) (*http.Response, error) {
	address, err := redirect.Location()
	if err != nil || address.Scheme != "https" && address.Scheme != redirect.Request.URL.Scheme {
		return nil, errors.New("the forge has no safe link to the log")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	return a.do(request)
}

// tail returns the whole lines among the last bytes of a log, up to its last error if it marks any.
func tail(log io.Reader, size int) (string, error) {
	// kept is only appended to, so marked stays as it was.
	var kept, marked []byte
	lines := bufio.NewReaderSize(log, 64<<10)
	for {
		line, err := lines.ReadSlice('\n')
		if kept = append(kept, line...); len(kept) > 2*size {
			kept = kept[len(kept)-size-1:]
		}
		if bytes.Contains(line, []byte(errorMark)) {
			marked = kept
		}
		if err == io.EOF {
			break
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", err
		}
	}
	if marked != nil {
		kept = marked
	}
	if len(kept) > size {
		// The end of a line could be the end of a secret, which no scan would know.
		_, kept, _ = bytes.Cut(kept[len(kept)-size-1:], []byte("\n"))
	}
	return string(kept), nil
}
