package install

import (
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

const (
	outbound       = "outbound" // Hermes' list of webhooks, which lies among its events
	webhookSecret  = "GIT_HOOK_WEBHOOK_SECRET"
	webhookTimeout = 10
)

// A hook is one entry of ours under "hooks", whether found in a file or wanted there.
type hook struct {
	event    string
	entry    *splice.Node // holds the command and the timeout
	group    *splice.Node // the event's list item, which holds the matcher; in a plain list, the entry itself
	optional bool
}

func (h hook) sharesGroup() bool { return len(h.group.Get("hooks").Items()) > 1 }

func (h hook) matches(want hook) bool {
	return h.servesAs(want) && splice.Agree(h.group, want.group, "matcher") && splice.Agree(h.entry, want.entry, "timeout", "timeoutSec")
}

// servesAs reports whether the hook brings every event that the wanted one would.
func (h hook) servesAs(want hook) bool {
	return covers(h.group.Scalar("matcher"), want.group.Scalar("matcher")) &&
		splice.Agree(h.entry, want.entry, "type", "command", "bash", "url", "events", "secret_env")
}

func (t Target) wantedHooks(o Options) []hook {
	if t.usesPlugin(o) {
		return nil
	}
	if o.Webhook != "" {
		return []hook{webhook(o.Webhook)}
	}
	var hooks []hook
	for _, e := range t.Entries {
		hooks = append(hooks, t.Layout.hook(e, t.command(o.Binary)))
	}
	return hooks
}

func (l Layout) hook(e Entry, commandLine string) hook {
	commandKey, timeoutKey := l.entryKeys()
	kind, command := splice.Field("type", splice.String("command")), splice.Field(commandKey, splice.String(commandLine))
	matcher, timeout := splice.Optional("matcher", splice.String(e.Matcher)), splice.Optional(timeoutKey, splice.Number(e.Timeout))
	h := hook{event: e.Event, optional: e.Optional}
	switch l {
	case Grouped:
		h.entry = splice.Mapping(kind, command, timeout)
		h.group = splice.Mapping(matcher, splice.Field("hooks", splice.List(h.entry)))
	case Hermes:
		h.entry = splice.Mapping(command, matcher, timeout)
		h.group = h.entry
	default:
		h.entry = splice.Mapping(kind, command, matcher, timeout)
		h.group = h.entry
	}
	return h
}

func webhook(url string) hook {
	entry := splice.Mapping(
		splice.Field("name", splice.String(program)),
		splice.Field("url", splice.String(url)),
		splice.Field("events", splice.List(
			splice.String("on_session_start"), splice.String("pre_llm_call"), splice.String("post_tool_call"),
			splice.String("on_session_end"), splice.String("on_session_finalize"), splice.String("subagent_start"),
		)),
		splice.Field("secret_env", splice.String(webhookSecret)),
		splice.Field("timeout", splice.Number(webhookTimeout)),
	)
	return hook{event: outbound, entry: entry, group: entry}
}

func webhookURL(hooks []hook) string {
	for _, h := range hooks {
		if h.event == outbound {
			return h.entry.Scalar("url")
		}
	}
	return ""
}

// hooks returns our entries in the order of the file.
func (o owner) hooks(d *splice.Document) []hook {
	var found []hook
	events := d.Root().Get("hooks")
	for _, event := range events.Fields() {
		if event != events.Get(event.Key()) {
			continue // hidden by a later key of the same name
		}
		for _, group := range event.Items() {
			if o.layout == Grouped {
				for _, entry := range group.Get("hooks").Items() {
					if o.owns(entry) {
						found = append(found, hook{event: event.Key(), entry: entry, group: group})
					}
				}
			} else if o.owns(group) || event.Key() == outbound && group.Scalar("name") == program {
				found = append(found, hook{event: event.Key(), entry: group, group: group})
			}
		}
	}
	return found
}

// A mismatch is a hook that is missing (have is nil), left over (want is nil) or out of date.
type mismatch struct{ have, want *hook }

// compareHooks pairs up each event's hooks in order. Missing ones come before
// those left over, so that a key is not removed only to be created again.
func compareHooks(have, want []hook) []mismatch {
	var mismatches []mismatch
	have = slices.Clone(have)
	for _, w := range want {
		i := slices.IndexFunc(have, func(h hook) bool { return h.event == w.event })
		if i < 0 {
			mismatches = append(mismatches, mismatch{want: &w})
			continue
		}
		if h := have[i]; !h.matches(w) {
			mismatches = append(mismatches, mismatch{&h, &w})
		}
		have = slices.Delete(have, i, i+1)
	}
	for _, h := range have {
		mismatches = append(mismatches, mismatch{have: &h})
	}
	return mismatches
}

// setHooks edits the document until our entries in it are the wanted ones.
// Codex trusts a hook by its position, so entries are appended or updated in place.
func (o owner) setHooks(d *splice.Document, want []hook) error {
	if err := d.Root().Get("hooks").ExpectMapping(); err != nil {
		return err
	}
	for {
		mismatches := compareHooks(o.hooks(d), want)
		if len(mismatches) == 0 {
			return nil
		}
		if err := mismatches[0].mend(d); err != nil {
			return err
		}
	}
}

func (m mismatch) mend(d *splice.Document) error {
	switch {
	case m.have == nil:
		return d.Add(m.want.group, "hooks", m.want.event)
	case m.have.sharesGroup() && m.want != nil && splice.Agree(m.have.group, m.want.group, "matcher"):
		return d.Replace(m.have.entry, m.want.entry)
	case m.have.sharesGroup():
		// The matcher is the other hooks' too. If ours is wanted, the next round gives it a group of its own.
		return d.Remove(m.have.entry)
	case m.want == nil:
		return d.Remove(m.have.group)
	}
	return d.Replace(m.have.group, m.want.group)
}
