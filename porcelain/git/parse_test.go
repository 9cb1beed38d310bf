package git

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hermes-git/hermes-git/protect"
)

func TestParseRawDiff(t *testing.T) {
	got, err := parseRawDiff(joinNUL([]string{
		"c1", ":000000 100644 000 aaa A", ":odd name", ":100644 100755 bbb ccc R087", "old", "new",
		"c2", "::100644 100644 100644 ddd eee fff MM", "merged",
	}))
	want := []Change{
		{Commit: "c1", Path: ":odd name", New: Entry{Regular, "aaa"}},
		{Commit: "c1", Path: "new", RenamedFrom: "old", Old: Entry{Regular, "bbb"}, New: Entry{Executable, "ccc"}},
		{Commit: "c2", Path: "merged", Old: Entry{Regular, "ddd"}, New: Entry{Regular, "fff"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := parseRawDiff([]byte(":100644 100644 aaa bbb M\x00")); err == nil {
		t.Error("a cut-off diff must not pass for a shorter one")
	}
}

func TestParseStatus(t *testing.T) {
	got, err := parseStatus(joinNUL([]string{
		"1 D. N... 100644 000000 000000 aaa 000 with space", "? with space", "? nested/", "! build/",
		"u UU N... 100644 100644 100644 100644 aaa bbb ccc both",
	}))
	want := Status{
		Dirty:   []DirtyFile{{Path: "with space", Head: Entry{Regular, "aaa"}}, {Path: "nested"}, {Path: "both", Unmerged: true}},
		Ignored: []string{"build/"},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestParsePush(t *testing.T) {
	got := parsePush("To x\n!\tabc:refs/heads/main\t[remote rejected] (too big (really)\nsee above)\nDone\n", "remote: no \nerror: failed\n")
	want := protect.Push{Status: "remote rejected", Reason: "too big (really)\nsee above", Remote: []string{"no"}, Local: []string{"error: failed"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestPushTargetIgnoresTheUpstreamsName(t *testing.T) {
	config := parseConfig(joinNUL([]string{
		"remote.origin.url\nx", "remote.origin.fetch\n+refs/heads/*:refs/remotes/mine/*", "remote.mirror.url\ny", "remote.mirror.fetch\n+refs/*:refs/*",
		"branch.topic.remote\norigin", "branch.topic.merge\nrefs/heads/main", "branch.other.pushremote\nmirror",
	}))
	for branch, want := range map[string]RemoteBranch{
		"topic": {"origin", "topic", "refs/remotes/mine/topic"},
		"other": {"mirror", "other", "refs/remotes/mirror/other"},
	} {
		if got, ok := config.PushTarget(branch); !ok || got != want {
			t.Errorf("%s: got %+v", branch, got)
		}
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("c\x00:100644 100644 aaa bbb R100\x00old\x00new\x00")
	f.Add("1 .M N... 100644 100644 100644 aaa aaa name\x00? other\x00")
	f.Fuzz(func(t *testing.T, out string) {
		changes, _ := parseRawDiff([]byte(out))
		for _, change := range changes {
			if !strings.Contains(out, "\x00"+change.Path) {
				t.Errorf("%q is no record of the diff", change.Path)
			}
		}
		status, _ := parseStatus([]byte(out))
		if len(status.Dirty)+len(status.Ignored) > strings.Count(out, "\x00")+1 {
			t.Errorf("more files than records: %+v", status)
		}
	})
}
