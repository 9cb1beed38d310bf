package timeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

func TestGained(t *testing.T) {
	cases := []struct {
		name, before, after string
		want                int
	}{
		{"an added line", "a\nc\n", "a\nb\nc\n", 1},
		{"a line that is there once more", "a\n", "a\na\n", 1},
		{"a moved line", "a\nb\nc\n", "c\na\nb\n", 0},
		{"other spacing and line ends", "x = 1\n", "  x=1\r\n\n", 0},
		{"a longer line with the same end", "b\n", "ab\n", 1},
		{"a missing last line break", "a\n", "a", 0},
		{"a binary file", "a\x00\nb\n", "a\x00\nc\nd\n", 1},
		{"a deleted binary file", "a\x00", "", 0},
	}
	for _, c := range cases {
		if got := len(Gained([]byte(c.before), []byte(c.after))); got != c.want {
			t.Errorf("%s: got %d lines, want %d", c.name, got, c.want)
		}
	}
}

func TestCountLines(t *testing.T) {
	if added, removed := CountLines([]byte("a\n-- b\nc\n"), []byte("++ x\na\nc\nd")); added != 2 || removed != 1 {
		t.Errorf("got +%d -%d, want +2 -1", added, removed)
	}
}

func TestAReplayedCommitKeepsItsSubject(t *testing.T) {
	var record Record
	record.learn(Fact{Commits: []Commit{{ID: "old", Subject: "Fix totals", Own: true}}})
	record.learn(Fact{Commits: []Commit{{ID: "new", Own: true}}, Dropped: []git.ID{"old"}})
	record.learn(Fact{Commits: []Commit{{ID: "new", Pushed: true}}})
	if want := []Commit{{ID: "new", Subject: "Fix totals", Own: true, Pushed: true}}; !slices.Equal(record.Commits, want) {
		t.Errorf("got %+v", record.Commits)
	}
}

func newStore(t *testing.T, limits Limits) *Store {
	top := t.TempDir()
	if err := errors.Join(os.MkdirAll(filepath.Join(top, ".git/objects"), 0o700), os.WriteFile(filepath.Join(top, ".git/HEAD"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	repo, _ := git.Runner{}.Open(top)
	return New(repo, limits, t.TempDir())
}

// write records a turn that made one file of some size, some days ago.
func write(t *testing.T, s *Store, name string, daysAgo, size int) {
	content := Content{Mode: git.Regular, Data: []byte(name + strings.Repeat(".", size))}
	added, err := s.Archive.Keep(Name(content).Digest, content.Data)
	changes := Changes{Subject: name, Files: []File{{Path: "file", After: Name(content)}}}
	if err = errors.Join(err, s.Write(s.Origin(ledger.Turn{ID: ledger.TurnID(name)}, "main"), changes, time.Now().AddDate(0, 0, -daysAgo), added)); err != nil {
		t.Fatal(err)
	}
}

func TestTrim(t *testing.T) {
	const month = 30 * 24 * time.Hour
	cases := []struct {
		name         string
		limits       Limits
		spared, want string
	}{
		{"within the limits", Limits{2 * month, 1 << 20}, "", "new mid old ancient"},
		{"by age, even what is spared", Limits{month, 1 << 20}, "ancient", "new mid old"},
		{"by size, the oldest first", Limits{2 * month, 250_000}, "", "new mid"},
		{"never the newest", Limits{2 * month, 1}, "", "new"},
		{"nor a deleted worktree's work", Limits{2 * month, 1}, "old", "new old"},
		{"nothing is kept", Limits{0, 1 << 20}, "", ""},
	}
	for _, c := range cases {
		s := newStore(t, c.limits)
		for i, name := range []string{"ancient", "old", "mid", "new"} {
			write(t, s, name, []int{40, 2, 1, 0}[i], 100_000)
		}
		if err := s.Trim(context.Background(), nil, func(r *Record) bool { return r.Changes.Subject == c.spared }); err != nil {
			t.Fatal(err)
		}
		var kept []string
		for _, place := range s.Newest() {
			record, err := s.Read(place.ID)
			if _, intact := s.Archive.Get(record.Files()[0].After.Digest); err != nil || !intact {
				t.Fatalf("%s: %s has lost its content: %v", c.name, place.ID, err)
			}
			kept = append(kept, record.Changes.Subject)
		}
		if got := strings.Join(kept, " "); got != c.want || len(s.Archive.Names()) != len(kept) {
			t.Errorf("%s: kept %q and %d contents, want %q", c.name, got, len(s.Archive.Names()), c.want)
		}
	}
}

func TestOrderSurvivesAClockThatIsSetBack(t *testing.T) {
	s := newStore(t, Limits{time.Hour * 1000, 1 << 20})
	write(t, s, "first", -3, 1)
	write(t, s, "second", 0, 1)
	if places := s.Newest(); places[0].ID != s.IDOf("second") {
		t.Errorf("got %v", places)
	}
}

func TestDamageCostsOnlyWhatItTouches(t *testing.T) {
	s := newStore(t, Limits{time.Hour * 100, 1 << 20})
	write(t, s, "torn", 1, 1)
	write(t, s, "ruined", 2, 1)
	write(t, s, "newer", 3, 1)
	torn, ruined, newer := s.IDOf("torn"), s.IDOf("ruined"), s.IDOf("newer")
	err := errors.Join(
		appendBytes(s.recordFile(torn), 0, []byte("\n{\"version\":1,\"hei")), s.Add(torn, Fact{Undone: new(true)}),
		os.WriteFile(s.recordFile(ruined), []byte("\x00\x00"), 0o600), os.WriteFile(s.orderFile(), []byte("nonsense"), 0o600),
		appendBytes(s.recordFile(newer), 0, fmt.Appendf(nil, "\n{\"version\":%d}", formatVersion+1)),
	)
	if err != nil {
		t.Fatal(err)
	}
	if record, err := s.Read(torn); err != nil || !record.Undone || len(s.Newest()) != 3 {
		t.Errorf("after a torn line: %+v, %v, and %d records", record, err, len(s.Newest()))
	}
	if _, err := s.Read(ruined); !errors.Is(err, ErrDamaged) {
		t.Errorf("a ruined record gives %v", err)
	}
	if _, err := s.Read(newer); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("a newer format gives %v", err)
	}
}
