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
	event string
	entry *splice.Node // holds the command and the timeout
	group *splice.Node // the event's list item, which holds the matcher; in Hermes, the entry itself
}

func (h hook) sharesGroup() bool { return len(h.group.Get("hooks").Items()) > 1 }

func (h hook) matches(want hook) bool {
	return splice.Agree(h.group, want.group, "matcher") && splice.Agree(h.entry, want.entry, "type", "command", "timeout", "url", "events", "secret_env")
}

func (t Target) wantedHooks(o Options) []hook {
	if o.Webhook != "" {
		return []hook{webhook(o.Webhook)}
	}
	var hooks []hook
	for _, e := range t.Entries {
		command := splice.Field("command", splice.String(t.command(o.Binary)))
		matcher, timeout := splice.Optional("matcher", splice.String(e.Matcher)), splice.Optional("timeout", splice.Number(e.Timeout))
		if t.Layout == Hermes {
			entry := splice.Mapping(command, matcher, timeout)
			hooks = append(hooks, hook{e.Event, entry, entry})
		} else {
			entry := splice.Mapping(splice.Field("type", splice.String("command")), command, timeout)
			hooks = append(hooks, hook{e.Event, entry, splice.Mapping(matcher, splice.Field("hooks", splice.List(entry)))})
		}
	}
	return hooks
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
	return hook{outbound, entry, entry}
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
						found = append(found, hook{event.Key(), entry, group})
					}
				}
			} else if o.owns(group) || event.Key() == outbound && group.Scalar("name") == program {
				found = append(found, hook{event.Key(), group, group})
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
