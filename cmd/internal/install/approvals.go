package install

import (
	"path/filepath"
	"slices"
)

// Hermes runs a shell hook only if this file approves its event and exact command.
func (t Target) approvalsPath() string {
	return filepath.Join(filepath.Dir(t.Settings), "shell-hooks-allowlist.json")
}

func approvalsFor(hooks []hook) []*node {
	var approvals []*node
	for _, h := range hooks {
		if h.event != outbound {
			approvals = append(approvals, mapping(field("event", str(h.event)), field("command", str(h.entry.scalar("command")))))
		}
	}
	return approvals
}

// firstMissing returns the first approval of these that those lack, or nil.
func firstMissing(these, those []*node) *node {
	for _, a := range these {
		if !slices.ContainsFunc(those, func(b *node) bool { return agree(a, b, "event", "command") }) {
			return a
		}
	}
	return nil
}

// setApprovals edits the document until our approvals in it are the wanted ones.
func (o owner) setApprovals(d *document, want []*node) error {
	err := expect(d.root.get("approvals"), kindList)
	for err == nil {
		have := slices.DeleteFunc(slices.Clone(d.root.get("approvals").items()), func(a *node) bool { return !o.owns(a) })
		if missing := firstMissing(want, have); missing != nil {
			err = d.add(missing, "approvals")
		} else if stale := firstMissing(have, want); stale != nil {
			err = d.remove(stale)
		} else {
			break
		}
	}
	return err
}

// hasIgnoredFormat finds entries keyed by path with a checksum, which Hermes passes over in silence.
func hasIgnoredFormat(d *document) bool {
	return d.root.find(func(n *node) bool { return n.get("sha256") != nil && n.get("event") == nil }) != nil
}
