package hold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func reasonOf(h *Hold) Reason {
	if h == nil {
		return ""
	}
	return h.Reason
}

func TestByName(t *testing.T) {
	rules := Rules{Top: "/home/user/.hermes", Scope: filters.Scope{HermesHome: "/home/user/.hermes"}, Exclude: []string{"drafts/"}}
	policy, err := scan.New(scan.Options{Allowlist: []byte("path:defaults/.env\n")})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]Reason{
		"notes.md": "", "app/.env": SecretName, "defaults/.env": "", "sessions/1.json": AgentState, ".gitleaks.toml": Excluded, "drafts/a.md": Excluded,
	} {
		if got := rules.ByName(path, policy); reasonOf(got) != want || got != nil && !got.Reason.ForName() {
			t.Errorf("%s: got %v, want %q", path, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	rules := Rules{MaxFileBytes: 100}
	got := []Reason{reasonOf(rules.BySize(100)), reasonOf(rules.BySize(101)), reasonOf(ByCount(10_000)), reasonOf(ByCount(10_001))}
	if want := []Reason{"", TooLarge, "", TooLarge}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestByCircumstance(t *testing.T) {
	busy := New(Busy, "a merge is in progress")
	for name, tt := range map[string]struct {
		change func(*Circumstances)
		want   Reason
	}{
		"ordinary":             {func(*Circumstances) {}, ""},
		"skip-worktree":        {func(c *Circumstances) { c.Overlooked, c.Obstacle = true, busy }, Excluded},
		"in a merge":           {func(c *Circumstances) { c.Obstacle, c.MadeOn = busy, "other" }, Busy},
		"made on no branch":    {func(c *Circumstances) { c.MadeOn = "" }, BranchChanged},
		"made on another":      {func(c *Circumstances) { c.MadeOn, c.Closed = "other", "closed" }, BranchChanged},
		"with an open turn":    {func(c *Circumstances) { c.WaitingFor, c.Closed = []string{"claude/a"}, "closed" }, Shared},
		"under a running call": {func(c *Circumstances) { c.BeingWritten = true }, Shared},
		"refused before":       {func(c *Circumstances) { c.Refused, c.Closed = "too large", "closed" }, Refused},
		"on a closed branch":   {func(c *Circumstances) { c.Closed = "closed" }, Protected},
	} {
		c := Circumstances{Branch: "main", MadeOn: "main"}
		if tt.change(&c); reasonOf(ByCircumstance(c)) != tt.want {
			t.Errorf("%s: got %v, want %q", name, ByCircumstance(c), tt.want)
		}
	}
}

func TestWorthRetrying(t *testing.T) {
	then, later := git.Head{Branch: "main", Commit: "c1"}, git.Head{Branch: "main", Commit: "c2"}
	for _, tt := range []struct {
		reason Reason
		at     git.Head
		now    Moment
		want   bool
	}{
		{Mixed, git.Head{}, Moment{Head: then}, true},
		{Mixed, then, Moment{Head: then}, false},
		{Mixed, then, Moment{Head: later}, true},
		{SecretContent, then, Moment{Head: then}, false},
		{Busy, then, Moment{Head: then}, true},
		{CommitFailed, then, Moment{Head: then}, true},
		{Shared, then, Moment{Head: later, Waiting: true}, false},
		{Shared, then, Moment{Head: then}, true},
		{Protected, then, Moment{Head: later, Closed: true}, false},
		{Protected, then, Moment{Head: then}, true},
	} {
		if got := WorthRetrying(&ledger.Hold{Reason: string(tt.reason), At: tt.at}, tt.now); got != tt.want {
			t.Errorf("%+v: got %t", tt, got)
		}
	}
}

func TestEveryRemedyEndsInItsCommand(t *testing.T) {
	archive := []scan.Finding{{Category: scan.SecretFile, Rule: scan.RuleUnreadArchive, Summary: "an archive that is too deep"}}
	for h, want := range map[*Hold]string{
		SecretCopy(".env"): "allow 'a b'",
		BySecret([]scan.Finding{{Category: scan.Secret, Line: 3}}):             "allow 'a b'",
		BySecret([]scan.Finding{{Category: scan.Secret, Member: "conf"}}):      "allow 'a b'",
		ByMembers([]scan.Finding{{Category: scan.SecretFile, Member: ".env"}}): "allow 'a b'",
		ByMembers(archive):             "allow 'a b'",
		ByMarkers(2):                   "commit-turn 'a b'",
		AsArtifact("a log"):            "commit-turn 'a b'",
		New(Mixed, CopyOf("draft")):    "commit-turn 'a b'",
		New(Mixed, InPlaceOf("a b/c")): "commit-turn 'a b'",
		Rules{}.BySize(1):              "commit-turn 'a b'",
		New(Submodule, ""):             "commit-turn 'a b'",
		New(Refused, ""):               "commit-turn 'a b'",
		New(CommitFailed, ""):          "commit-turn 'a b'",
		New(Shared, ""):                "flush --all",
		New(BranchChanged, ""):         "flush --all",
		New(Detached, ""):              "flush --all",
		New(Busy, ""):                  "flush",
		New("of a later release", ""):  "status",
	} {
		if got := Remedy(h.Kind, []string{"a b"}, phrase.Hints{Top: "/shop"}); !strings.HasSuffix(got, "cd /shop && hermes-git "+want) {
			t.Errorf("%v: got %q, want it to end in %q", *h, got, want)
		}
	}
}

func TestAllowedFindingsHoldNothing(t *testing.T) {
	findings := []scan.Finding{{Category: scan.Secret, Allowed: true}, {Category: scan.SecretFile, Member: ".env", Allowed: true}}
	if h := cmp.Or(BySecret(findings), ByMembers(findings), ByMarkers(0)); h != nil {
		t.Errorf("got %v", h)
	}
}

func TestTheRemedyForAHugeTurnIgnoresItsFolder(t *testing.T) {
	paths := []string{"main.go"}
	for i := range 20 {
		paths = append(paths, fmt.Sprintf("out/[id]/%d/page", i))
	}
	got := Remedy(ByCount(20_000).Kind, paths, phrase.Hints{Top: "/shop"})
	if want := `cd /shop && printf '\n%s\n' '/out/\[id]/' >>.gitignore && hermes-git flush`; !strings.HasSuffix(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWordsDecideOnlyInARecordWithNoCause(t *testing.T) {
	for _, tt := range []struct {
		record ledger.Hold
		want   Cause
	}{
		{ledger.Hold{Reason: "too-large", Detail: "it is an archive of over 3 levels"}, UnreadArchive},
		{ledger.Hold{Reason: "too-large", Detail: "it is an archive of over 3 levels", Cause: "usual"}, Usual},
		{ledger.Hold{Reason: "too-large", Detail: "the turn changed 10001 files, and the limit is 10000"}, ManyFiles},
		{ledger.Hold{Reason: "secret-content", Detail: "line 1 of the commit message looks like a token"}, InMessage},
		{ledger.Hold{Reason: "conflict", Detail: "line 3 starts a set of conflict markers"}, Usual},
		{ledger.Hold{Reason: "conflict", Detail: "resolve has left conflict markers there"}, Marked},
		{ledger.Hold{Reason: "conflict", Detail: "its conflict markers are gone, but no turn removed them"}, MendedByPerson},
		{ledger.Hold{Reason: "conflict", Detail: "it goes together with the conflict in a.py"}, BesideConflict},
	} {
		if got := Stored(&tt.record).Cause; got != tt.want {
			t.Errorf("%+v: got %s", tt.record, got)
		}
	}
}
