package ledger

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyPathSurvivesJSON(t *testing.T) {
	piece := rapid.SampledFrom([]string{`"`, `\`, "\xff", "a", "\n", `\xff`, "é"})
	rapid.Check(t, func(t *rapid.T) {
		want := ByPath[Path]{}
		for _, pieces := range rapid.SliceOf(rapid.SliceOf(piece)).Draw(t, "paths") {
			want[strings.Join(pieces, "")] = Path(strings.Join(pieces, ""))
		}
		var got ByPath[Path]
		data, err := json.Marshal(want)
		if err != nil || json.Unmarshal(data, &got) != nil || !maps.Equal(got, want) {
			t.Fatalf("got %q from %s, %v", got, data, err)
		}
	})
}

// The files in testdata were written in format 1. Every later release must read all of each.
func TestFormat1OpensWhole(t *testing.T) {
	for name, value := range map[string]document{"ledger": &Ledger{}, "session": &Session{}, "snapshot": &Snapshot{}, "log": &Entry{}} {
		stored, err := readJSON(filepath.Join("testdata", name+"-1.json"), value)
		if err != nil {
			t.Fatal(err)
		}
		var got, want any
		again, err := json.Marshal(value)
		if err != nil || json.Unmarshal(again, &got) != nil || json.Unmarshal(stored, &want) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s was read as %s, %v", name, again, err)
		}
	}
}

func TestALedgerThatMakesNoSenseIsSetAside(t *testing.T) {
	for _, content := range []string{"", "{}", `{"version":1,"calls":[null]}`, `{"version":1,"claims":{"a":{"owners":[{"turn":"gone"}]}}}`} {
		store := NewStore(t.TempDir())
		var aside string
		store.OnDamage = func(file string) { aside = file }
		if err := replaceFile(store.file(), []byte(content), false); err != nil {
			t.Fatal(err)
		}
		l, err := store.Read(t.Context())
		if kept, readErr := os.ReadFile(aside); err != nil || readErr != nil || string(kept) != content || len(l.Claims) > 0 {
			t.Errorf("%q: got %+v, %v, %v", content, l, err, readErr)
		}
	}
}

func TestLogReaderFollowsARotation(t *testing.T) {
	state := NewState(t.TempDir())
	reader := state.ReadLog()
	next := func() (texts []string) {
		entries, err := reader.Next()
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			texts = append(texts, entry.Text[:1])
		}
		return texts
	}
	state.Log(Entry{Text: "a"})
	first := next()
	state.Log(Entry{Text: strings.Repeat("b", rotateLogAt)})
	state.Log(Entry{Text: "c"})
	if got := strings.Join(first, "") + "|" + strings.Join(next(), "") + "|" + strings.Join(next(), ""); got != "a|bc|" {
		t.Errorf("got %s", got)
	}
	if info, err := os.Stat(state.logFile()); err != nil || info.Size() > 200 {
		t.Errorf("the log was not rotated: %v", err)
	}
}
