package webhook

import (
	"bufio"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var secret = strings.Repeat("made-up", 2)

type testServer struct {
	addr   string
	client *http.Client
	cancel func()
	stop   func() // cancels, and waits for Serve
}

func reduce(body []byte) (Delivery, error) {
	var p struct{ Session, Text string }
	if err := json.Unmarshal(body, &p); err != nil || p.Text == "" {
		return Delivery{}, err
	}
	return Delivery{p.Session, []byte(p.Text)}, nil
}

func start(t testing.TB, dir string, handle func([]byte)) testServer {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- Serve(ctx, l, Config{Secret: secret, SpoolDir: dir, Reduce: reduce, Handle: handle}) }()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}
	stop := sync.OnceFunc(func() {
		client.CloseIdleConnections()
		cancel()
		check(t, <-done)
	})
	t.Cleanup(stop)
	return testServer{l.Addr().String(), client, cancel, stop}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func payload(id, session, text string, age time.Duration) string {
	return fmt.Sprintf(`{"delivery_id": %q, "session": %q, "text": %q, "timestamp": %q}`,
		id, session, text, time.Now().Add(-age).UTC().Format(time.RFC3339Nano))
}

func signed(body, key string) http.Header {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(body))
	return http.Header{signatureHeader: {fmt.Sprintf("sha256=%x", mac.Sum(nil))}}
}

func bearer(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }

// request returns the status of the answer, or 0 if there was none.
func (s testServer) request(method, path string, body io.Reader, header http.Header) int {
	r, _ := http.NewRequest(method, "http://"+s.addr+path, body)
	r.Header = header
	response, err := s.client.Do(r)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

func (s testServer) deliver(t testing.TB, id, session, text string) {
	t.Helper()
	body := payload(id, session, text, 0)
	if got := s.request(http.MethodPost, "/hook", strings.NewReader(body), signed(body, secret)); got != http.StatusAccepted {
		t.Errorf("delivery %s was answered with %d", id, got)
	}
}

func expectHandled(t *testing.T, handled <-chan string, want ...string) {
	t.Helper()
	var got []string
	for range want {
		got = append(got, <-handled)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("handled %q, want %q", got, want)
	}
}

func TestAnswers(t *testing.T) {
	s := start(t, t.TempDir(), func([]byte) {})
	fresh, stale, early := payload("1", "a", "x", 0), payload("2", "a", "x", time.Hour), payload("3", "a", "x", -time.Hour)
	large := payload("4", "a", strings.Repeat("x", 3*maxBytesInMemory), 0)
	tests := []struct {
		name, body string
		header     http.Header
		want       int
	}{
		{"signed", fresh, signed(fresh, secret), 202},
		{"large", large, signed(large, secret), 202},
		{"bearer needs no timestamp", `{}`, bearer(secret), 202},
		{"no credential", fresh, http.Header{}, 401},
		{"wrong key", fresh, signed(fresh, "other"), 401},
		{"altered", large + " ", signed(large, secret), 401},
		{"wrong bearer", fresh, bearer(secret + "x"), 401},
		{"stale", stale, signed(stale, secret), 401},
		{"from the future", early, signed(early, secret), 401},
		{"no timestamp", `{}`, signed(`{}`, secret), 401},
		{"unreadable timestamp", `{"timestamp": 1}`, signed(`{"timestamp": 1}`, secret), 401},
		{"bad JSON from a stranger", `{`, signed(`{`, "other"), 401},
		{"bad JSON", `{`, signed(`{`, secret), 400},
		{"not an object", `null`, bearer(secret), 400},
		{"refused by Reduce", `{"text": 1}`, bearer(secret), 400},
	}
	for _, tt := range tests {
		if got := s.request(http.MethodPost, "/hook", strings.NewReader(tt.body), tt.header); got != tt.want {
			t.Errorf("%s: got %d, want %d", tt.name, got, tt.want)
		}
	}
	for path, want := range map[string]int{"/healthz": 200, "/hook": 405, "/": 404} {
		if got := s.request(http.MethodGet, path, nil, http.Header{}); got != want {
			t.Errorf("GET %s: got %d, want %d", path, got, want)
		}
	}
}

func TestOversizedBodies(t *testing.T) {
	s := start(t, t.TempDir(), func([]byte) {})
	huge := strings.Repeat(" ", maxBodyBytes+1)
	head := "POST /hook HTTP/1.1\r\nHost: example.com\r\nAuthorization: Bearer " + secret + "\r\n"
	announced := head + fmt.Sprintf("Content-Length: %d\r\n\r\n", len(huge))
	for name, parts := range map[string][]string{
		"only announced":      {announced},
		"sent before reading": {announced, huge},
		"chunked":             {head, fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n", len(huge)), huge, "\r\n0\r\n\r\n"},
	} {
		conn, err := net.Dial("tcp", s.addr)
		check(t, err)
		for _, part := range parts {
			_, err := io.WriteString(conn, part)
			check(t, err)
		}
		if status, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(status, " 413 ") {
			t.Errorf("%s: got %q, %v", name, status, err)
		}
		check(t, conn.Close())
	}
}

func TestStalledClientsAndSessionsHoldNobodyUp(t *testing.T) {
	handled, resume := make(chan string, 8), make(chan struct{})
	s := start(t, t.TempDir(), func(event []byte) {
		switch string(event) {
		case "slow":
			<-resume
		case "panic":
			panic("on purpose")
		}
		handled <- string(event)
	})
	stalled, err := net.Dial("tcp", s.addr)
	check(t, err)
	defer stalled.Close()
	_, err = io.WriteString(stalled, "POST /hook HT")
	check(t, err)

	s.deliver(t, "1", "a", "slow")
	s.deliver(t, "2", "a", "after slow")
	s.deliver(t, "3", "b", "panic")
	s.deliver(t, "4", "b", "") // dropped by Reduce
	s.deliver(t, "5", "b", "other session")
	expectHandled(t, handled, "other session")
	close(resume)
	expectHandled(t, handled, "slow", "after slow")
}

func TestRepeatedDeliveriesAreHandledOnce(t *testing.T) {
	dir, handled := t.TempDir(), make(chan string, 32)
	handle := func(event []byte) { handled <- string(event) }
	s := start(t, dir, handle)
	var senders sync.WaitGroup
	for range 16 {
		senders.Go(func() { s.deliver(t, "same", "a", "first") })
	}
	senders.Wait()
	expectHandled(t, handled, "first")
	s.stop()

	s = start(t, dir, handle)
	s.deliver(t, "same", "a", "first")
	s.deliver(t, "other", "a", "second")
	expectHandled(t, handled, "second")
}

func TestStopFinishesTheEventInHandAndKeepsTheRest(t *testing.T) {
	dir, handled, resume := t.TempDir(), make(chan string, 8), make(chan struct{})
	handle := func(event []byte) {
		handled <- string(event)
		<-resume
	}
	s := start(t, dir, handle)
	for _, text := range []string{"one", "two", "three"} {
		s.deliver(t, text, "a", text)
	}
	expectHandled(t, handled, "one")
	s.cancel()
	for s.request(http.MethodGet, "/healthz", nil, http.Header{}) != 0 {
		time.Sleep(time.Millisecond)
	}
	close(resume)
	s.stop()
	if len(handled) > 0 {
		t.Fatalf("%q was begun after the stop", <-handled)
	}
	start(t, dir, handle)
	expectHandled(t, handled, "two", "three")
}

// BenchmarkDeliveries sends signed events of 500 bytes over loopback.
func BenchmarkDeliveries(b *testing.B) {
	for _, bench := range []struct {
		name     string
		sessions int
		backlog  bool // nothing is handled until all have been sent
	}{{"1-session", 1, false}, {"16-sessions", 16, false}, {"16-sessions-backlog", 16, true}} {
		b.Run(bench.name, func(b *testing.B) {
			resume := make(chan struct{})
			defer close(resume)
			s := start(b, b.TempDir(), func([]byte) {
				if bench.backlog {
					<-resume
				}
			})
			var sent atomic.Int64
			var senders sync.WaitGroup
			total := int64(b.N)
			if bench.backlog {
				total = min(total, 20_000) // more would be refused
			}
			for session := range bench.sessions {
				senders.Go(func() {
					for n := sent.Add(1); n <= total; n = sent.Add(1) {
						s.deliver(b, fmt.Sprint(n), fmt.Sprint(session), strings.Repeat("x", 500))
					}
				})
			}
			senders.Wait()
			b.StopTimer()
			b.ReportMetric(float64(total)/b.Elapsed().Seconds(), "events/s")
		})
	}
}
