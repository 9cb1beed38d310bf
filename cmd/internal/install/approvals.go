package install

import (
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/cmd/internal/splice"
)

// Hermes runs a shell hook only if this file approves its event and exact command.
func (t Target) approvalsPath() string {
	return filepath.Join(filepath.Dir(t.Settings), "shell-hooks-allowlist.json")
}

func approvalsFor(hooks []hook) []*splice.Node {
	var approvals []*splice.Node
	for _, h := range hooks {
		if h.event != outbound {
			approvals = append(approvals, splice.Mapping(splice.Field("event", splice.String(h.event)), splice.Field("command", splice.String(h.entry.Scalar("command")))))
		}
	}
	return approvals
}

// firstMissing returns the first approval of these that those lack, or nil.
func firstMissing(these, those []*splice.Node) *splice.Node {
	for _, a := range these {
		if !slices.ContainsFunc(those, func(b *splice.Node) bool { return splice.Agree(a, b, "event", "command") }) {
			return a
		}
	}
	return nil
}

// setApprovals edits the document until our approvals in it are the wanted ones.
func (o owner) setApprovals(d *splice.Document, want []*splice.Node) error {
	err := d.Root().Get("approvals").ExpectList()
	for err == nil {
		have := slices.DeleteFunc(slices.Clone(d.Root().Get("approvals").Items()), func(a *splice.Node) bool { return !o.owns(a) })
		if missing := firstMissing(want, have); missing != nil {
			err = d.Add(missing, "approvals")
		} else if stale := firstMissing(have, want); stale != nil {
			err = d.Remove(stale)
		} else {
			break
		}
	}
	return err
}

// hasIgnoredFormat finds entries keyed by path with a checksum, which Hermes passes over in silence.
func hasIgnoredFormat(d *splice.Document) bool {
	return d.Root().Find(func(n *splice.Node) bool { return n.Get("sha256") != nil && n.Get("event") == nil }) != nil
}
