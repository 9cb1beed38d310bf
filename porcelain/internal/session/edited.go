package session

import (
	"time"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A host's formatter has this long after an edit, unless the session's next event comes first.
const formatterTakes = 5 * time.Second

// followEdits returns the files of the last event's edit that have changed straight after it, and remembers this event's.
func followEdits(session *ledger.Session, ev Event, dir string) (formatted []string) {
	for file, left := range session.JustEdited {
		now, _ := ledger.Capture(file, ledger.Image{}, 0)
		if now.Exists() && !now.Same(left) && time.Duration(now.Stamp.Changed-left.Stamp.Changed) <= formatterTakes {
			formatted = append(formatted, file)
		}
	}
	session.JustEdited = nil
	if ev.Kind != AfterTool || ev.Tool.Kind != FileTool || ev.Tool.Denied || ev.Tool.Failed || ev.Late {
		return formatted
	}
	session.JustEdited = ledger.ByPath[ledger.Image]{}
	remember := func(name string) {
		file := filters.RealPath(filters.Absolute(dir, name))
		if image, _ := ledger.Capture(file, ledger.Image{}, 0); image.Exists() {
			session.JustEdited[file] = image
		}
	}
	for _, name := range ev.Tool.Paths {
		remember(name)
	}
	for _, changed := range ev.Tool.Changed {
		remember(changed.Path)
	}
	return formatted
}
