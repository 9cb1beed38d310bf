package install

import "slices"

const (
	outbound       = "outbound" // Hermes' list of webhooks, which lies among its events
	webhookSecret  = "GIT_HOOK_WEBHOOK_SECRET"
	webhookTimeout = 10
)

// A hook is one entry of ours under "hooks", whether found in a file or wanted there.
type hook struct {
	event string
	entry *node // holds the command and the timeout
	group *node // the event's list item, which holds the matcher; in Hermes, the entry itself
}

func (h hook) sharesGroup() bool { return len(h.group.get("hooks").items()) > 1 }

func (h hook) matches(want hook) bool {
	return agree(h.group, want.group, "matcher") && agree(h.entry, want.entry, "type", "command", "timeout", "url", "events", "secret_env")
}

func (t Target) wantedHooks(o Options) []hook {
	if o.Webhook != "" {
		return []hook{webhook(o.Webhook)}
	}
	var hooks []hook
	for _, e := range t.Entries {
		command := field("command", str(t.command(o.Binary)))
		matcher, timeout := optional("matcher", str(e.Matcher)), optional("timeout", number(e.Timeout))
		if t.Format == HermesYAML {
			entry := mapping(command, matcher, timeout)
			hooks = append(hooks, hook{e.Event, entry, entry})
		} else {
			entry := mapping(field("type", str("command")), command, timeout)
			hooks = append(hooks, hook{e.Event, entry, mapping(matcher, field("hooks", list(entry)))})
		}
	}
	return hooks
}

func webhook(url string) hook {
	entry := mapping(
		field("name", str(program)),
		field("url", str(url)),
		field("events", list(
			str("on_session_start"), str("pre_llm_call"), str("post_tool_call"),
			str("on_session_end"), str("on_session_finalize"), str("subagent_start"),
		)),
		field("secret_env", str(webhookSecret)),
		field("timeout", number(webhookTimeout)),
	)
	return hook{outbound, entry, entry}
}

// hooks returns our entries in the order of the file.
func (o owner) hooks(d *document) []hook {
	var found []hook
	events := d.root.get("hooks")
	for _, event := range events.fields() {
		if event != events.get(event.key) {
			continue // hidden by a later key of the same name
		}
		for _, group := range event.items() {
			if d.format != HermesYAML {
				for _, entry := range group.get("hooks").items() {
					if o.owns(entry) {
						found = append(found, hook{event.key, entry, group})
					}
				}
			} else if o.owns(group) || event.key == outbound && group.scalar("name") == program {
				found = append(found, hook{event.key, group, group})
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
func (o owner) setHooks(d *document, want []hook) error {
	if err := expect(d.root.get("hooks"), kindMapping); err != nil {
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

func (m mismatch) mend(d *document) error {
	switch {
	case m.have == nil:
		return d.add(m.want.group, "hooks", m.want.event)
	case m.have.sharesGroup() && m.want != nil && agree(m.have.group, m.want.group, "matcher"):
		return d.replace(m.have.entry, m.want.entry)
	case m.have.sharesGroup():
		// The matcher is the other hooks' too. If ours is wanted, the next round gives it a group of its own.
		return d.remove(m.have.entry)
	case m.want == nil:
		return d.remove(m.have.group)
	}
	return d.replace(m.have.group, m.want.group)
}
