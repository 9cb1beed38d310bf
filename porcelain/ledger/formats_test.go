package ledger

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// firstLoss names a part of a decoded JSON document that got lacks, or is "". Fields that are new in got do not matter.
func firstLoss(got, want any, at string) string {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key, value := range want {
			if lost := firstLoss(got[key], value, at+"."+key); lost != "" && !retiredFields[at+"."+key] {
				return lost
			}
		}
	case []any:
		got, _ := got.([]any)
		if len(got) != len(want) {
			return at
		}
		for i, value := range want {
			if lost := firstLoss(got[i], value, fmt.Sprint(at, "[", i, "]")); lost != "" {
				return lost
			}
		}
	default:
		if got != want {
			return at
		}
	}
	return ""
}

func expectAllOf(t *testing.T, sample string, opened any) {
	t.Helper()
	var got, want any
	stored, readErr := os.ReadFile(filepath.Join("testdata", sample))
	again, err := json.Marshal(opened)
	if readErr != nil || err != nil || json.Unmarshal(again, &got) != nil || json.Unmarshal(stored, &want) != nil {
		t.Fatal(sample, readErr, err)
	}
	if lost := firstLoss(got, want, ""); lost != "" {
		t.Errorf("%s lost %s", sample, lost)
	}
}

// Releases wrote the files in testdata. Every later release must read all of each.
func TestStoredJSONOpensWhole(t *testing.T) {
	for sample, value := range map[string]document{
		"ledger-1.json": &Ledger{}, "session-1.json": &Session{}, "snapshot-1.json": &Snapshot{}, "log-1.json": &Entry{},
		"format-2/session.json": &Session{}, "format-2/log.json": &Entry{},
	} {
		if _, err := readJSON(filepath.Join("testdata", sample), value); err != nil {
			t.Fatal(err)
		}
		expectAllOf(t, sample, value)
	}
}

// Every field of the samples has a value. Shards and packed snapshots go by Go's field names, so renaming a field fails here.
func TestFormat2OpensWhole(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format-2")); err != nil {
		t.Fatal(err)
	}
	store := NewStore(dir)
	l, ledgerErr := store.Read(t.Context())
	snapshot, snapshotErr := store.Snapshot("packed")
	stalled, stalledErr := store.Stalled()
	if ledgerErr != nil || snapshotErr != nil || stalledErr != nil {
		t.Fatal(ledgerErr, snapshotErr, stalledErr)
	}
	expectAllOf(t, "format-2/whole-ledger.json", l)
	expectAllOf(t, "format-2/whole-snapshot.json", snapshot)
	expectAllOf(t, "format-2/hermes-git/stalled.json", stalled)
	expectAllOf(t, "format-2/hermes-git/checks.json", store.Checks())
}

// retiredFields are left unread on purpose. They held no work.
var retiredFields = map[string]bool{
	".calls[0].commits_turn": true, // It lasted only as long as its command.
	".writes":                true, // Nothing is learned from the check's runs any more.
	".watched":               true,
}
