package timeline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

const formatVersion = 1

// ErrDamaged means that a record or a copy cannot be read back.
var ErrDamaged = errors.New("damaged")

// appendLine adds a JSON line in one write. The line break comes first, so that a torn line spoils no later one.
func appendLine(file string, flags int, value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return appendBytes(file, flags, append([]byte("\n"), line...))
}

func appendBytes(file string, flags int, data []byte) error {
	out, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = out.Write(data)
	return errors.Join(err, out.Close())
}

// readLines returns the lines that can be read, and whether that was all of them.
func readLines[T interface{ format() int }](file string) (values []T, whole bool, err error) {
	data, err := os.ReadFile(file)
	whole = true
	for line := range bytes.Lines(bytes.TrimSpace(data)) {
		var value T
		switch failure := json.Unmarshal(line, &value); {
		case value.format() > formatVersion:
			return nil, false, fmt.Errorf("%s has format %d, and this hermes-git knows only up to %d; upgrade hermes-git", file, value.format(), formatVersion)
		case failure != nil || value.format() < 1:
			whole = false
		default:
			values = append(values, value)
		}
	}
	return values, whole, err
}

func (f Fact) format() int { return f.Version }
func (s Step) format() int { return s.Version }
