package protect

import (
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

func TestResetStopsAtAnyoneElsesCommit(t *testing.T) {
	own := []Commit{{"a", "base"}, {"c", "person"}, {"d", "c"}}
	if _, ok := PlanReset("person", own); ok {
		t.Error("a person's commit at the tip was to be dropped")
	}
	reset, ok := PlanReset("d", own)
	if !ok || reset.Base != "person" || !slices.Equal(reset.Dropped, []string{"d", "c"}) {
		t.Fatalf("got %+v", reset)
	}
}

func TestKeptCommitsLastThirtyDays(t *testing.T) {
	now := time.Unix(1_800_000_000, 0)
	if ref := KeptRef("abcdef123", now); Expired(ref, now.AddDate(0, 0, 29)) || !Expired(ref, now.AddDate(0, 0, 31)) {
		t.Errorf("%s does not expire after 30 days", ref)
	}
	if Expired(KeptRefs+"someone-elses", now) {
		t.Error("a ref that KeptRef did not name has expired")
	}
}
