package ledger

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const rotateLogAt = 4 << 20

// Entry is one line of the log.
type Entry struct {
	versioned
	Time     time.Time `json:"time"`
	Session  string    `json:"session,omitempty"`
	Worktree Path      `json:"worktree,omitempty"`
	Text     string    `json:"text"`
}

func (s *State) logFile() string      { return filepath.Join(s.dir, "log.jsonl") }
func (s *State) olderLogFile() string { return filepath.Join(s.dir, "log.1.jsonl") }

// Log appends an entry. There is nowhere to report its own failure.
func (s *State) Log(entry Entry) {
	entry.Version, entry.Time = formatVersion, time.Now()
	line, err := json.Marshal(entry)
	if err != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	unlock, err := lock(ctx, filepath.Join(s.dir, "log.lock"), true)
	if err != nil {
		return
	}
	defer unlock()
	if info, err := os.Stat(s.logFile()); err == nil && info.Size() > rotateLogAt {
		_ = os.Rename(s.logFile(), s.olderLogFile())
	}
	if file, err := os.OpenFile(s.logFile(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(append(line, '\n'))
		_ = file.Close()
	}
}

// LogReader reads the log from its start, and then whatever is added.
type LogReader struct {
	state   *State
	current fs.FileInfo
	offset  int64
}

// ReadLog returns a reader at the start of the log.
func (s *State) ReadLog() *LogReader { return &LogReader{state: s} }

// Next returns the entries that were added since the call before.
func (r *LogReader) Next() ([]Entry, error) {
	file, err := os.Open(r.state.logFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	var data []byte
	if r.current == nil || !os.SameFile(r.current, info) {
		older, _ := os.ReadFile(r.state.olderLogFile())
		data, r.current, r.offset = older[min(r.offset, int64(len(older))):], info, 0
	}
	added, err := io.ReadAll(io.NewSectionReader(file, r.offset, info.Size()))
	added = added[:bytes.LastIndexByte(added, '\n')+1]
	r.offset += int64(len(added))

	var entries []Entry
	for line := range bytes.Lines(append(data, added...)) {
		var entry Entry
		if err := decode(file.Name(), line, &entry); err == nil {
			entries = append(entries, entry)
		} else if !errors.Is(err, errDamaged) {
			return entries, err
		}
	}
	return entries, err
}
