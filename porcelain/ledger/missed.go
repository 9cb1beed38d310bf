package ledger

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
)

// IsDiskFull reports whether a write failed for lack of room.
func IsDiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

const missedPrefix = "missed?"

// MarkMissed leaves word of an event that the disk had no room for: one of a turn's calls or, if call is "", its finish.
// The word is all in the name of an empty file, which takes no block. Every later read of the ledger takes it in.
func (s *Store) MarkMissed(turn Turn, call string) error {
	fields := url.Values{"t": {string(turn.ID)}, "s": {string(turn.Session)}, "at": {strconv.FormatInt(turn.Started.UnixMilli(), 10)}}
	if call != "" {
		fields.Set("c", strings.TrimPrefix(call, string(turn.Session)))
	}
	return errors.Join(os.MkdirAll(s.dir, 0o700), os.WriteFile(filepath.Join(s.dir, missedPrefix+fields.Encode()), nil, 0o600))
}

// takeInMissed applies the events of MarkMissed. Their files go once the ledger has been saved.
func (s *Store) takeInMissed(l *Ledger) {
	entries, _ := os.ReadDir(s.dir)
	finished := map[TurnID]time.Time{}
	for _, entry := range entries {
		query, isMark := strings.CutPrefix(entry.Name(), missedPrefix)
		if !isMark {
			continue
		}
		info, err := entry.Info()
		if err != nil {
			continue
		}
		fields, _ := url.ParseQuery(query)
		started, _ := strconv.ParseInt(fields.Get("at"), 10, 64)
		session := SessionKey(fields.Get("s"))
		turn := &Turn{ID: TurnID(fields.Get("t")), Session: session, Listener: session, Name: string(session), State: Open, Started: time.UnixMilli(started)}
		if fields.Has("c") {
			l.missedCall(turn, string(session)+fields.Get("c"), info.ModTime())
		} else {
			finished[turn.ID] = info.ModTime()
		}
		l.missed = append(l.missed, filepath.Join(s.dir, entry.Name()))
	}
	for id, at := range finished {
		l.missedFinish(id, at)
	}
}

// missedCall leaves a command that has returned and is unread. If it has no snapshot, all that has changed since it began is held.
func (l *Ledger) missedCall(turn *Turn, id string, at time.Time) {
	if l.Turns[turn.ID] == nil {
		l.Turns[turn.ID] = turn
	}
	i := slices.IndexFunc(l.Calls, func(call *Call) bool { return call.ID == id && call.Turn == turn.ID })
	if i < 0 {
		i, l.Calls = len(l.Calls), append(l.Calls, &Call{ID: id, Turn: turn.ID, Started: turn.Started})
		l.allocate()
	}
	call := l.Calls[i]
	// A file's times lag behind the clock, by up to a tick.
	call.Kind, call.Started, call.Returned = ShellCall, call.Started.Add(-10*time.Millisecond), at
	// The name tells one command from another, even if no snapshot has it.
	call.Snapshot = cmp.Or(call.Snapshot, string(blob.Digest([]byte(id))))
}

func (l *Ledger) missedFinish(id TurnID, at time.Time) {
	if turn := l.Turns[id]; turn != nil && turn.State == Open {
		turn.State, turn.Ended = Finished, at
	}
	for _, call := range l.Calls {
		call.Over = call.Over || call.Turn == id
		if call.Turn == id && call.Kind == WatchCall {
			call.Returned = at
		}
	}
}
