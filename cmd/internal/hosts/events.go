package hosts

import (
	"cmp"
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/install"
	"github.com/hermes-git/hermes-git/porcelain"
)

// event is a row of a host's table of events.
type event struct {
	name string
	kind porcelain.EventKind
	// person and model say whom a reply to the event reaches, without prolonging the turn.
	person, model bool
	// failed marks the event that follows a tool's failure, and compacted the one that tells of a compaction.
	failed, compacted bool

	// matcher replaces the one that the table of tools gives, and timeout the host's usual one.
	matcher string
	timeout int
	// Turns are synced without an optional event. A redundant one is understood, but not asked for.
	optional, redundant bool
}

func findEvent(table []event, name string) event {
	if i := slices.IndexFunc(table, func(e event) bool { return e.name == name }); i >= 0 {
		return table[i]
	}
	return event{}
}

func (e event) isToolEvent() bool {
	return e.kind == porcelain.BeforeTool || e.kind == porcelain.AfterTool
}

// entries asks for the events, and among tool events only for those that call for something.
func entries(events []event, tools []tool, timeout int) []install.Entry {
	var entries []install.Entry
	for _, e := range events {
		if e.redundant {
			continue
		}
		entry := install.Entry{Event: e.name, Matcher: e.matcher, Timeout: cmp.Or(e.timeout, timeout), Optional: e.optional}
		if e.matcher == "" && e.isToolEvent() {
			entry.Matcher = install.AllBut(toolsWithout(e.kind, tools))
		}
		entries = append(entries, entry)
	}
	return entries
}

// toolsWithout names the tools whose event of this kind would start the hook for nothing.
func toolsWithout(kind porcelain.EventKind, tools []tool) []string {
	var names []string
	for _, t := range tools {
		if t.kind == "" || kind == porcelain.AfterTool && !t.writes() && !t.endsSubagent {
			names = append(names, t.name)
		}
	}
	return names
}
