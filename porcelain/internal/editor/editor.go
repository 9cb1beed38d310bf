// Package editor finds what a person's editor has saved. Nothing names the process that wrote a file, but some editors leave a trace.
package editor

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// Folders are the user's home directory and XDG folders. With no Home, only swap files beside a file are found.
type Folders struct {
	Home, Config, Data, State string
}

// Traces looks for saves. It lists the editors' folders once, when it is first asked.
type Traces struct {
	historyRoots    func() []string
	recentHistories func() []history
	// swaps are those in the folders that editors keep for them, by name.
	swaps func() map[string]time.Time
	marks func() []mark
}

// NewTraces reads nothing yet. The Traces know of no save before earliest.
func NewTraces(folders Folders, earliest time.Time) *Traces {
	roots := sync.OnceValue(folders.historyRoots)
	return &Traces{
		historyRoots:    roots,
		recentHistories: sync.OnceValue(func() []history { return recentHistories(roots(), earliest) }),
		swaps:           sync.OnceValue(folders.swaps),
		marks:           sync.OnceValue(func() []mark { return folders.marks(earliest) }),
	}
}

// find lists what the globs match under a folder, whose own name is no glob.
func find(folder string, globs ...string) (found []string) {
	if folder == "" {
		return nil
	}
	escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(folder)
	for _, glob := range globs {
		matches, _ := filepath.Glob(filepath.Join(escaped, glob))
		found = append(found, matches...)
	}
	return found
}

// modified is zero for a file that is missing.
func modified(file string) time.Time {
	info, err := os.Lstat(file)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
