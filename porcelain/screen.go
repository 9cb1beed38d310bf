package porcelain

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// screening is what the filters make of changes that are to be published unattended.
type screening struct {
	holds ledger.ByPath[*hold.Hold]
	// remarks are about personal data, which holds nothing back.
	remarks []string
}

// screen applies every filter, by name, size and content, to changes that git has stored.
func (w *site) screen(ctx context.Context, policy *scan.Scanner, changes []git.Change) (screening, error) {
	s := screening{holds: ledger.ByPath[*hold.Hold]{}}
	var readable []git.Change
	for _, change := range changes {
		h := w.tree.Rules.ByName(change.Path, policy)
		if h == nil && change.RenamedFrom != "" {
			h = w.tree.Rules.ByName(change.RenamedFrom, policy)
		}
		if h == nil && change.New.Mode == git.Gitlink {
			var err error
			if h, err = w.submoduleHold(ctx, change.Path, change.New.ID); err != nil {
				return s, err
			}
		}
		if h != nil {
			s.holds[change.Path] = h
		} else {
			readable = append(readable, change)
		}
	}
	err := w.scanChanges(ctx, policy, readable, func(change git.Change, size int64, findings []scan.Finding) {
		if h := cmp.Or(hold.BySecret(findings), w.tree.Rules.BySize(size)); h != nil {
			s.holds[change.Path] = h
		}
		for _, finding := range findings {
			if !finding.Allowed && s.holds[change.Path] == nil {
				s.remarks = append(s.remarks, fmt.Sprintf("line %d of %s looks like %s", finding.Line, phrase.Show(finding.Path), finding.Summary))
			}
		}
	})
	return s, err
}

// secretInMessage says what a commit message must not contain, if it does.
func secretInMessage(policy *scan.Scanner, message string) (string, error) {
	findings, err := policy.Added(scan.Source{}, nil, strings.NewReader(message))
	for _, finding := range findings {
		if finding.Category == scan.Secret && !finding.Allowed {
			return fmt.Sprintf("line %d of the commit message looks like %s", finding.Line, finding.Summary), err
		}
	}
	return "", err
}

func (w *site) screenBatch(ctx context.Context, b *batch) error {
	if !b.turn.Unlimited {
		if deletes, err := w.describeMassDeletion(ctx, b.head.Commit, b.changes); err != nil {
			return err
		} else if deletes != "" {
			b.holdPending(hold.New(hold.TooLarge, "the turn "+deletes))
			return nil
		}
	}
	policy, err := w.policyAt(ctx, b.head.Commit)
	if err != nil {
		return err
	}
	s, err := w.screen(ctx, policy, b.changes)
	if err != nil {
		return err
	}
	for _, it := range b.pending() {
		it.hold = s.holds[it.path]
	}
	b.remarks = s.remarks
	return nil
}
