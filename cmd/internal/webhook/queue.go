package webhook

import "sync"

// A queue hands out each session's events one at a time, and lets sessions take turns.
type queue struct {
	mu       sync.Mutex
	changed  sync.Cond
	sessions map[string][]*event // an event stays first until it is released
	ready    []string            // sessions with events, and none in hand
	closed   bool
}

func newQueue() *queue {
	q := &queue{sessions: map[string][]*event{}}
	q.changed.L = &q.mu
	return q
}

func (q *queue) push(e *event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.sessions[e.Session] = append(q.sessions[e.Session], e)
	if len(q.sessions[e.Session]) == 1 {
		q.markReady(e.Session)
	}
}

// take waits for an event. It returns nil once the queue is closed.
func (q *queue) take() *event {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.ready) == 0 && !q.closed {
		q.changed.Wait()
	}
	if q.closed {
		return nil
	}
	session := q.ready[0]
	q.ready = q.ready[1:]
	return q.sessions[session][0]
}

// release lets the event after e be taken.
func (q *queue) release(e *event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	events := q.sessions[e.Session]
	if len(events) == 1 {
		delete(q.sessions, e.Session)
		return
	}
	events[0] = nil
	q.sessions[e.Session] = events[1:]
	q.markReady(e.Session)
}

func (q *queue) markReady(session string) {
	q.ready = append(q.ready, session)
	q.changed.Signal()
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Broadcast()
}
