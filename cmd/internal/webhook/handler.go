package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

type handler struct {
	Config
	spool *spool

	bytesInFiles atomic.Int64
	loading      sync.Mutex   // held while a large body is in memory
	lastLogged   atomic.Int64 // the second in which a refusal was last logged
}

// A refusal is an answer other than success. The sender sees the reason, and only the log the cause.
type refusal struct {
	status int
	reason string
	cause  error
}

func (r *refusal) String() string {
	if r.cause == nil {
		return fmt.Sprintf("%d, %s", r.status, r.reason)
	}
	return fmt.Sprintf("%d, %s: %v", r.status, r.reason, r.cause)
}

func badCredential() *refusal {
	return &refusal{status: http.StatusUnauthorized, reason: "missing or wrong signature or bearer token"}
}

func tooLarge() *refusal {
	return &refusal{status: http.StatusRequestEntityTooLarge, reason: "the payload is over 64 MiB"}
}

// unavailable is the one refusal after which Hermes tries again.
func unavailable(cause error) *refusal {
	return &refusal{http.StatusServiceUnavailable, "cannot store the event", cause}
}

func newHandler(c Config, s *spool) http.Handler {
	h := &handler{Config: c, spool: s}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /hook", h.hook)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, "ok") })
	return mux
}

func (h *handler) hook(w http.ResponseWriter, r *http.Request) {
	e, refused := h.receive(r)
	if refused != nil {
		h.refuse(w, r, refused)
		return
	}
	if e.Event != nil {
		e.answered = make(chan struct{})
		defer close(e.answered)
		if err := h.spool.store(e); err != nil {
			h.refuse(w, r, unavailable(err))
			return
		}
	}
	answer(w, http.StatusAccepted, "accepted")
}

// receive reads and authenticates a request, and reduces it to an event.
func (h *handler) receive(r *http.Request) (*event, *refusal) {
	arrived := time.Now()
	if r.ContentLength > maxBodyBytes {
		return nil, tooLarge()
	}
	bearer, signature := hasBearer(r.Header, h.Secret), claimedSignature(r.Header)
	if !bearer && signature == nil {
		return nil, badCredential()
	}

	body := &body{dir: h.SpoolDir, inFiles: &h.bytesInFiles}
	defer body.discard()
	mac := hmac.New(sha256.New, []byte(h.Secret))
	size, err := io.Copy(io.MultiWriter(mac, body), io.LimitReader(r.Body, maxBodyBytes+1))
	switch {
	case body.err != nil:
		return nil, unavailable(body.err)
	case err != nil:
		return nil, &refusal{http.StatusBadRequest, "the body is incomplete", err}
	case size > maxBodyBytes:
		return nil, tooLarge()
	case !bearer && !hmac.Equal(mac.Sum(nil), signature):
		return nil, badCredential()
	}

	if body.large() {
		h.loading.Lock()
		defer h.loading.Unlock()
	}
	payload, err := body.bytes()
	if err != nil {
		return nil, unavailable(err)
	}
	var envelope *struct {
		DeliveryID string `json:"delivery_id"`
		Timestamp  any    `json:"timestamp"`
	}
	if err := json.Unmarshal(payload, &envelope); err != nil || envelope == nil {
		return nil, &refusal{http.StatusBadRequest, "the body is not a JSON event", err}
	}
	if !bearer && !isFresh(envelope.Timestamp, arrived) {
		return nil, &refusal{status: http.StatusUnauthorized, reason: "the timestamp is missing or more than 5 minutes off"}
	}
	delivery, err := h.Reduce(payload)
	if err != nil {
		return nil, &refusal{http.StatusBadRequest, "the event cannot be read", err}
	}
	id := envelope.DeliveryID
	if id == "" && !bearer {
		id = string(signature) // without an id, a replay is still the same bytes
	}
	return &event{record: record{ID: shortID(id), Session: delivery.Session, Event: delivery.Event}}, nil
}

// shortID gives ids of any length the same cost.
func shortID(id string) string {
	if id == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:16])
}

func (h *handler) refuse(w http.ResponseWriter, r *http.Request, refused *refusal) {
	// Anyone can be refused, so the log gets one line a second at most.
	if now := time.Now().Unix(); h.lastLogged.Swap(now) != now {
		h.Logf("refused a delivery from %s: %s", r.RemoteAddr, refused)
	}
	// Answer at once, but then let the body go by: a client that writes it all
	// before it reads would otherwise see a reset connection instead of the status.
	_ = http.NewResponseController(w).EnableFullDuplex()
	w.Header().Set("Connection", "close")
	answer(w, refused.status, refused.reason)
	_, _ = io.CopyN(io.Discard, r.Body, 2*maxBodyBytes)
}

// answer sends a whole reply before it returns. A client that has gone needs none.
func answer(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)+1))
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text+"\n")
	_ = http.NewResponseController(w).Flush()
}
