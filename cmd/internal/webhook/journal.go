package webhook

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const journalVersion = 1

// A record is one line of the journal. The first has only the version.
type record struct {
	Version int `json:"version,omitempty"`

	// A delivery was accepted.
	ID string `json:"id,omitempty"`
	At int64  `json:"at,omitempty"`

	// An event waits to be handled.
	Seq     uint64 `json:"seq,omitempty"`
	Session string `json:"session,omitempty"`
	Event   []byte `json:"event,omitempty"`

	// The event with this Seq was handled.
	Done uint64 `json:"done,omitempty"`
}

// A journal is a file of JSON lines that is appended to, and now and then rewritten.
type journal struct {
	path string
	file *os.File
	size int64
}

// read passes on each record, and counts the lines that are torn or damaged.
func (j *journal) read(apply func(record)) (damaged int, err error) {
	f, err := os.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer f.Close()
	lines := bufio.NewReader(f)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return damaged, err
		}
		var r record
		switch {
		case len(line) == 0:
			return damaged, nil
		case json.Unmarshal(line, &r) != nil:
			damaged++
		case r.Version > journalVersion:
			return damaged, fmt.Errorf("%s has format version %d, and this hermes-git reads up to %d; upgrade it", j.path, r.Version, journalVersion)
		default:
			apply(r)
		}
	}
}

// append writes the records. That is enough to survive the process; sync makes them survive the machine.
func (j *journal) append(records []record, sync bool) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for _, r := range records {
		if err := encoder.Encode(r); err != nil {
			return err
		}
	}
	_, err := j.file.WriteAt(lines.Bytes(), j.size)
	if err == nil && sync {
		err = j.file.Sync()
	}
	if err != nil {
		// Half a line would spoil the next record too.
		return errors.Join(err, j.file.Truncate(j.size))
	}
	j.size += int64(lines.Len())
	return nil
}

// rewrite replaces the journal atomically, and goes on with the new file.
// The temporary name is fixed, so that crashes cannot leave more than one behind.
func (j *journal) rewrite(records []record) error {
	f, err := os.OpenFile(j.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	next := journal{path: j.path, file: f}
	err = next.append(append([]record{{Version: journalVersion}}, records...), true)
	if err == nil {
		err = os.Rename(f.Name(), j.path)
	}
	if err != nil {
		return errors.Join(err, f.Close(), os.Remove(f.Name()))
	}
	if j.file != nil {
		_ = j.file.Close() // all that it held is in the new file
	}
	*j = next
	return syncDir(filepath.Dir(j.path))
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}
