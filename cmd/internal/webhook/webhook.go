// Package webhook receives Hermes' outbound webhooks. It authenticates a
// delivery, stores what is needed of it, answers, and only then has the work
// done, in order per session.
package webhook

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"time"
)

const (
	workers = 8 // sessions handled at once

	headerTimeout  = 5 * time.Second
	requestTimeout = 30 * time.Second
	idleTimeout    = time.Minute
	shutdownGrace  = 2 * time.Second // for requests under way; events in hand get as long as they need
	maxHeaderBytes = 16 << 10
)

// A Delivery is what is kept of a payload.
type Delivery struct {
	Session string // events of one session are handled in order
	Event   []byte // nil to acknowledge the delivery and drop it
}

// Config holds the server's settings. Its functions are called concurrently.
type Config struct {
	Secret   string
	SpoolDir string // created if missing; serves one server at a time

	// Reduce turns an authenticated payload into what must be stored. An error is answered with 400.
	Reduce func(body []byte) (Delivery, error)
	// Handle does an event's work. If the process dies during a call, the next server repeats it.
	Handle func(event []byte)
	// Logf reports refusals and faults. It may be nil.
	Logf func(format string, args ...any)
}

// Serve answers on l until ctx ends, and closes it. It then waits for the
// events in hand, leaves the rest stored for the next start, and returns nil.
func Serve(ctx context.Context, l net.Listener, c Config) error {
	defer l.Close()
	if c.Secret == "" {
		return errors.New("the webhook secret is empty")
	}
	if c.Logf == nil {
		c.Logf = func(string, ...any) {}
	}
	backlog := newQueue()
	spool, err := openSpool(c.SpoolDir, backlog.push, c.Logf)
	if err != nil {
		return err
	}

	var working sync.WaitGroup
	for range workers {
		working.Go(func() { c.work(backlog, spool) })
	}
	server := &http.Server{
		Handler:           newHandler(c, spool),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      2 * requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          log.New(logWriter(c.Logf), "", 0),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	backlog.close()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // only stalled clients are left
	}
	working.Wait()
	return errors.Join(err, spool.close())
}

func (c Config) work(backlog *queue, spool *spool) {
	for e := backlog.take(); e != nil; e = backlog.take() {
		if e.answered != nil {
			<-e.answered
		}
		c.handle(e)
		if err := spool.finish(e); err != nil {
			c.Logf("cannot record an event as handled, so a restart may repeat it: %v", err)
		}
		backlog.release(e)
	}
}

func (c Config) handle(e *event) {
	defer func() {
		if cause := recover(); cause != nil {
			c.Logf("dropped an event of session %q after a panic: %v\n%s", e.Session, cause, debug.Stack())
		}
	}()
	c.Handle(e.Event)
}

type logWriter func(format string, args ...any)

func (logf logWriter) Write(p []byte) (int, error) {
	logf("%s", strings.TrimSpace(string(p)))
	return len(p), nil
}
