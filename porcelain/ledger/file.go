package ledger

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

// Each kind of file has a version of its own.
const (
	formatVersion = 1 // of sessions, the log, and all else
	// Version 2 of a ledger may keep its files in shards. Version 3 has holds and intents that an older release would misread.
	ledgerVersion = 3
	// Version 2 of a snapshot may have its files packed.
	snapshotVersion = 2
)

var errDamaged = errors.New("damaged")

type versioned struct {
	Version int `json:"version"`
}

func (v *versioned) version() int { return v.Version }

func (*versioned) newest() int { return formatVersion }

type document interface {
	version() int
	// newest is the latest version of its kind that this release knows.
	newest() int
}

// readJSON returns a file's bytes, or none if it is missing, and decodes them into value.
func readJSON(file string, value document) ([]byte, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return data, decode(file, data, value)
}

func writeJSON(file string, value document) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Write(file, data)
}

// decode looks at the version even after an error, since a newer format need not fit today's types.
func decode(file string, data []byte, value document) error {
	err, newest := json.Unmarshal(data, value), value.newest()
	if err != nil {
		value = &versioned{}
		_ = json.Unmarshal(data, value)
	}
	if version := value.version(); version > newest {
		return fmt.Errorf("%s has format %d, and this hermes-git knows only up to %d; upgrade hermes-git", file, version, newest)
	} else if err != nil || version < 1 {
		return fmt.Errorf("%s is %w", file, errDamaged)
	}
	return nil
}

func setAside(file string) (string, error) {
	aside := fmt.Sprintf("%s.damaged-%d", file, time.Now().UnixNano())
	return aside, os.Rename(file, aside)
}

// ErrLocked means that another process holds a lock.
var ErrLocked = errors.New("another hermes-git is at work here")

// lock takes a lock that the kernel releases if we die. Unless it is to wait, it fails with ErrLocked at once.
func lock(ctx context.Context, file string, wait bool) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	held := flock.New(file)
	locked, err := held.TryLock()
	for delay := time.Millisecond; wait && err == nil && !locked && ctx.Err() == nil; delay = min(delay*3/2, 20*time.Millisecond) {
		time.Sleep(delay)
		locked, err = held.TryLock()
	}
	if err == nil && !locked {
		err = ErrLocked
	}
	return func() { _ = held.Close() }, err
}

// pack encodes many records about ten times as fast as JSON, which is for the few that people may want to read.
func pack(value any) ([]byte, error) {
	var packed bytes.Buffer
	err := gob.NewEncoder(&packed).Encode(value)
	return packed.Bytes(), err
}

func unpack(file string, data []byte, value any) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(value); err != nil {
		return fmt.Errorf("%s is %w: %w", file, errDamaged, err)
	}
	return nil
}
