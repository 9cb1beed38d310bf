package forge

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const keepAnswersFor = 3 * 24 * time.Hour

// cache keeps answers that have an ETag, so that asking again costs no quota. They hold other people's text
// as it came, so each is encrypted with the token that read it. A cache that fails is an empty one.
type cache struct{ dir string }

func (c cache) file(address string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(address))))
}

func cipherOf(l login) cipher.AEAD {
	key := sha256.Sum256([]byte(l.secret))
	block, _ := aes.NewCipher(key[:])
	gcm, _ := cipher.NewGCMWithRandomNonce(block)
	return gcm
}

func (c cache) load(address string, l login) (kept answer) {
	encrypted, _ := os.ReadFile(c.file(address))
	data, err := cipherOf(l).Open(nil, nil, encrypted, nil)
	if err != nil || json.Unmarshal(data, &kept) != nil {
		return answer{}
	}
	return kept
}

func (c cache) store(address string, l login, got answer) {
	// A password could be guessed from what it has encrypted.
	if got.ETag == "" || l.isPassword {
		return
	}
	data, _ := json.Marshal(got)
	_ = writePrivate(c.file(address), cipherOf(l).Seal(nil, nil, data, nil))
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepAnswersFor {
			_ = os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
