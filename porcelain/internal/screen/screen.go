// Package screen runs the filters over changes that git has stored.
package screen

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Screener applies one worktree's filters.
type Screener struct {
	Tree  *worktree.Worktree
	Meter report.Meter
	// Username is the login name that scans look for.
	Username string
	// FormerEnvFiles, if set, gives .env files as they were before the waiting turns, which may have moved a value out.
	FormerEnvFiles func() []scan.EnvFile
	// policy is the scanner that the allowlist and rules of policyCommit make.
	policy       *scan.Scanner
	policyCommit git.ID
	// encrypted has the blobs that have been looked at for their file's name.
	encrypted map[git.ID]bool
}

// Screening is what the filters make of changes that are to be published unattended.
type Screening struct {
	Holds ledger.ByPath[*hold.Hold]
	// Remarks are about personal data, which holds nothing back.
	Remarks []string
}

// Changes applies every filter, by name, size and content, to changes that git has stored.
func (s *Screener) Changes(ctx context.Context, policy *scan.Scanner, changes []git.Change) (Screening, error) {
	result := Screening{Holds: ledger.ByPath[*hold.Hold]{}}
	if err := s.findEncrypted(ctx, changes); err != nil {
		return result, err
	}
	var readable []git.Change
	for _, change := range changes {
		h := s.byNames(policy, change)
		if h == nil && change.New.Mode == git.Gitlink {
			var err error
			if h, err = s.Submodule(ctx, change.Path, change.New.ID); err != nil {
				return result, err
			}
		}
		if h != nil {
			result.Holds[change.Path] = h
		} else {
			readable = append(readable, change)
		}
	}
	err := s.Scan(ctx, policy, readable, func(change Scanned) {
		// Markers come last, since a caller may lift that hold.
		h := cmp.Or(hold.BySecret(change.Findings), s.Tree.Rules.BySize(change.Size), hold.ByMembers(change.Findings),
			hold.ByPeople(change.Findings), hold.ByMarkers(change.ConflictLine))
		if h != nil {
			result.Holds[change.Path] = h
		}
		for _, finding := range change.Findings {
			if h == nil && isWorthARemark(finding) {
				result.Remarks = append(result.Remarks, fmt.Sprintf("line %d of %s looks like %s", finding.Line, phrase.Quote(finding.Path), finding.Summary))
			}
		}
	})
	return result, err
}

// byNames applies the filters by path to both names of a change.
func (s *Screener) byNames(policy *scan.Scanner, change git.Change) *hold.Hold {
	if change.RenamedFrom == "" {
		return s.ByName(policy, change.Path, change.Old.Exists(), change)
	}
	return cmp.Or(s.ByName(policy, change.Path, false, change), s.ByName(policy, change.RenamedFrom, true, change))
}

// ByName applies the filters by path to one name of a change that Changes or Scan has been given.
func (s *Screener) ByName(policy *scan.Scanner, name string, tracked bool, change git.Change) *hold.Hold {
	if s.encrypted[versionOf(change).ID] {
		return s.Tree.Rules.ByNameOfEncrypted(name, policy)
	}
	return s.Tree.Rules.ByNameOf(name, tracked, policy)
}

// isWorthARemark leaves out the addresses and numbers that tests make up.
func isWorthARemark(f scan.Finding) bool {
	isMadeUp := (f.Category == scan.Email || f.Category == scan.Phone) && filters.IsTest(f.Path)
	return !f.Allowed && !isMadeUp
}

// SecretInMessage says what a commit message must not contain, if it does.
func SecretInMessage(policy *scan.Scanner, message string) (string, error) {
	return SecretIn(policy, "commit message", message)
}

// SecretIn is SecretInMessage for any text that is to be published.
func SecretIn(policy *scan.Scanner, name, text string) (string, error) {
	findings, err := policy.Added(scan.Source{}, nil, strings.NewReader(text))
	for _, finding := range findings {
		if finding.Category == scan.Secret && !finding.Allowed {
			return fmt.Sprintf("line %d of the %s looks like %s", finding.Line, name, finding.Summary), err
		}
	}
	return "", err
}
