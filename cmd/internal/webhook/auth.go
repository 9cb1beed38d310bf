package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"
)

const (
	signatureHeader = "X-Hermes-Signature-256"
	maxClockSkew    = 5 * time.Minute
)

// hasBearer compares digests, so that the time taken does not tell the secret's length either.
func hasBearer(h http.Header, secret string) bool {
	scheme, token, _ := strings.Cut(h.Get("Authorization"), " ")
	got, want := sha256.Sum256([]byte(strings.TrimLeft(token, " "))), sha256.Sum256([]byte(secret))
	return strings.EqualFold(scheme, "Bearer") && hmac.Equal(got[:], want[:])
}

// claimedSignature returns the HMAC that the sender gives for the body, or nil.
func claimedSignature(h http.Header) []byte {
	digits, ok := strings.CutPrefix(h.Get(signatureHeader), "sha256=")
	if signature, err := hex.DecodeString(digits); ok && err == nil && len(signature) == sha256.Size {
		return signature
	}
	return nil
}

func isFresh(timestamp any, now time.Time) bool {
	text, _ := timestamp.(string)
	sent, err := time.Parse(time.RFC3339, text)
	return err == nil && now.Sub(sent).Abs() <= maxClockSkew
}
