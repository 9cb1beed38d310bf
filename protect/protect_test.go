package protect

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func TestClassify(t *testing.T) {
	byHook := func(lines ...string) Push {
		return Push{Status: "remote rejected", Reason: "pre-receive hook declined", Remote: lines}
	}
	byReason := func(reason string) Push { return Push{Status: "remote rejected", Reason: reason} }
	unheard := func(lines ...string) Push { return Push{Local: lines} }
	for _, tt := range []struct {
		push Push
		want Class
	}{
		{byHook(), Protected},
		{byHook("We are frozen until the release."), Protected},
		{byHook("Please open a merge request; commits here must be signed too."), Protected},
		{byHook("refs/heads/secrets is locked", "see https://git.example.com/help/email"), Protected},
		{byHook("nobody may push to secrets today"), Protected},
		{byReason("you lack permission to write to this branch"), Protected},
		{byHook("An API key was found in settings.py"), Content},
		{byHook("video.mp4 exceeds 25 MB"), Content},
		{byHook("Rule violations:", "- every commit needs a valid signature"), Content},
		{byHook("The commit message names no ticket"), Content},
		{byHook("blocked pattern in line 3"), Content},
		{Push{Status: "rejected", Reason: "fetch first"}, Behind},
		{byReason("cannot lock ref: is at 1111111aa but expected 2222222bb"), Behind},
		{byHook("This project is archived."), Auth},
		{byHook("that deploy key is for reading"), Auth},
		{unheard("fatal: could not read Password for the server"), Auth},
		{unheard("An administrator must put your IP on the allowlist."), Auth},
		{byHook("Internal storage error (503)"), Transient},
		{byHook("Traceback (most recent call last):", "KeyError: 'author'"), Transient},
		{byReason("something nobody has seen"), Transient},
		{unheard("Connection reset", "Please make sure you have the correct access rights"), Transient},
		{unheard("this is a protected branch"), Transient},
		{Push{TimedOut: true, Remote: []string{"forbidden"}}, Transient},
		{Push{HookFailed: true, Local: []string{"HTTP 403 in a test"}}, LocalHook},
	} {
		if got := Classify(tt.push, "secrets"); got != tt.want {
			t.Errorf("%+v: got %s, want %s", tt.push, got, tt.want)
		}
	}
}

type fakeRefs map[string]string

func (f fakeRefs) Swap(ref, from, to string) error {
	if f[ref] != from {
		return errors.New("moved")
	}
	f[ref] = to
	return nil
}

func TestResetStopsAtAnyoneElsesCommit(t *testing.T) {
	own := []Commit{{"a", "base"}, {"c", "person"}, {"d", "c"}}
	if _, ok := PlanReset("main", "person", own); ok {
		t.Error("a person's commit at the tip was to be dropped")
	}
	reset, ok := PlanReset("main", "d", own)
	if !ok || reset.Base != "person" || !slices.Equal(reset.Dropped, []string{"d", "c"}) {
		t.Fatalf("got %+v", reset)
	}
	if reset.Apply(fakeRefs{"refs/heads/main": "newer"}) == nil {
		t.Error("a branch that had moved was reset")
	}
	if refs := (fakeRefs{"refs/heads/main": "d"}); reset.Apply(refs) != nil || refs["refs/heads/main"] != "person" {
		t.Errorf("got %v", refs)
	}
}

func TestKeptCommitsLastThirtyDays(t *testing.T) {
	refs, now := fakeRefs{}, time.Unix(1_800_000_000, 0)
	if err := (Reset{Tip: "abcdef123"}).Keep(refs, now); err != nil || len(refs) != 1 {
		t.Fatal(refs, err)
	}
	for ref := range refs {
		if Expired(ref, now.AddDate(0, 0, 29)) || !Expired(ref, now.AddDate(0, 0, 31)) {
			t.Errorf("%s does not expire after 30 days", ref)
		}
	}
	if Expired(KeptRefs+"someone-elses", now) {
		t.Error("a ref that Keep did not make has expired")
	}
}
