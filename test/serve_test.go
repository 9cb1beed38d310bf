package test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

type webhookServer struct {
	*world
	address, secret string
	process         *exec.Cmd
}

func newWebhookServer(t *testing.T, w *world) *webhookServer {
	s := &webhookServer{address: freeAddress(t), secret: rand.Text()}
	s.world = w.at(w.root, "GIT_HOOK_WEBHOOK_SECRET="+s.secret)
	s.start(t)
	return s
}

func (s *webhookServer) start(t *testing.T) {
	s.process = s.startProcess(t, s.command("hermes-git", "serve", "--listen", s.address))
	eventually(t, "serve answers", func() bool {
		status, _ := request(http.MethodGet, "http://"+s.address+"/healthz", "", nil)
		return status == http.StatusOK
	})
}

// delivery signs a payload, and returns a function that posts it.
func (s *webhookServer) delivery(payload object) func() int {
	payload["delivery_id"], payload["timestamp"] = rand.Text(), time.Now().UTC()
	body, err := json.Marshal(payload)
	must(s.t, err)
	mac := hmac.New(sha256.New, []byte(s.secret))
	mac.Write(body)
	header := http.Header{"X-Hermes-Signature-256": {"sha256=" + hex.EncodeToString(mac.Sum(nil))}}
	return func() int {
		status, _ := request(http.MethodPost, "http://"+s.address+"/hook", string(body), header)
		return status
	}
}

// stop returns the server's peak memory in MB.
func (s *webhookServer) stop(signal syscall.Signal) int64 {
	must(s.t, s.process.Process.Signal(signal))
	if err := s.process.Wait(); err != nil && signal != syscall.SIGKILL {
		s.t.Fatalf("serve did not stop cleanly: %v", err)
	}
	usage, _ := s.process.ProcessState.SysUsage().(*syscall.Rusage)
	if runtime.GOOS == "darwin" {
		return usage.Maxrss >> 20
	}
	return usage.Maxrss >> 10
}

func TestServePublishesOnlyTheTurnsLines(t *testing.T) {
	t.Parallel()
	w := newShop(t)
	w.expect(3, "serve", "--listen", "127.0.0.1:0")
	s, a := newWebhookServer(t, w), newAgent(w, "a")
	a.deliver = func(payload object) {
		post := s.delivery(payload)
		if first, repeat := post(), post(); first/100 != 2 || repeat/100 != 2 {
			t.Fatalf("a delivery got %d, and its repeat %d", first, repeat)
		}
	}
	w.write("mine.txt", "mine\n")
	w.edit("app.py", "line 3", "half typed")
	a.begin()
	eventually(t, "the first event is handled", func() bool { return w.run("", "grep", "-q", "baseline", ".git/hermes-git/ledger.json").status == 0 })
	a.edit("app.py", "line 30", "agent")
	a.shell("echo b >b.txt")
	a.finish()
	eventually(t, "the turn is published", func() bool { return w.remote().git("log", "-1", "--format=%s") == "update app.py" })
	if published := w.remote().git("show", "main:app.py"); !strings.Contains(published, "agent") || strings.Contains(published, "half typed") {
		t.Errorf("the remote has:\n%s", published)
	}
	s.stop(syscall.SIGTERM)
	if found := w.run("", "grep", "-r", "private prompt", w.root).stdout; found != "" {
		t.Errorf("a prompt was stored: %s", found)
	}
}

// TestServeLosesNothingItAcknowledged has every event name a file, so that a lost one shows on the remote.
func TestServeLosesNothingItAcknowledged(t *testing.T) {
	w := newShop(t)
	sessions, turns, files := 4, 2, 5
	if *fullFleet {
		sessions, turns, files = 16, 6, 51
	}
	events := int64(sessions * turns * (files + 2))
	s := newWebhookServer(t, w)
	var acknowledged atomic.Int64
	var group sync.WaitGroup
	halfWay, slowest := make(chan struct{}), make([]time.Duration, sessions)
	start := time.Now()
	for n := range sessions {
		a := newAgent(w, fmt.Sprint("s", n))
		a.deliver = func(payload object) {
			post := s.delivery(payload)
			eventually(t, "a delivery is acknowledged", func() bool {
				defer func(sent time.Time) { slowest[n] = max(slowest[n], time.Since(sent)) }(time.Now())
				return post()/100 == 2
			})
			if acknowledged.Add(1) == events/2 {
				close(halfWay)
			}
		}
		group.Go(func() {
			for turn := range turns {
				a.turn = fmt.Sprint(a.session, ":", turn)
				a.send(a.prompt, nil)
				for file := range files {
					name := fmt.Sprintf("%s/%d-%d", a.session, turn, file)
					w.write(name, name)
					a.send(a.after, object{"tool_name": "write_file", "tool_input": object{"path": name}})
				}
				a.finish()
			}
		})
	}
	<-halfWay
	firstPeak := s.stop(syscall.SIGKILL)
	s.start(t)
	group.Wait()
	elapsed := time.Since(start)

	eventually(t, "every file is published", func() bool {
		return strings.Count(w.remote().git("ls-tree", "-r", "--name-only", "main"), "-") == sessions*turns*files
	})
	t.Logf("%d events at %.0f a second, slowest answer %s, all published after %s, peak memory %d MB", events, float64(events)/elapsed.Seconds(),
		slices.Max(slowest).Round(time.Millisecond), time.Since(start).Round(time.Second), max(firstPeak, s.stop(syscall.SIGTERM)))
}
