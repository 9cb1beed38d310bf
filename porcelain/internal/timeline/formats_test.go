package timeline

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/test/gittest"
)

func expectLineSurvives[T interface{ format() int }](t *testing.T, file string) {
	t.Helper()
	stored, readErr := os.ReadFile(file)
	lines, whole, err := readLines[T](file)
	if readErr != nil || err != nil || !whole || len(lines) != 1 {
		t.Fatal(file, readErr, err, lines)
	}
	var got, want any
	again, err := json.Marshal(lines[0])
	if err != nil || json.Unmarshal(again, &got) != nil || json.Unmarshal(stored, &want) != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s was read as %s, %v", file, again, err)
	}
}

// A release wrote the sample, with a value in every field. Every later release must read all of it.
func TestFormat2OpensWhole(t *testing.T) {
	repo := gittest.New(t, "touch a")
	if err := os.CopyFS(repo.Dir, os.DirFS("testdata/format-2")); err != nil {
		t.Fatal(err)
	}
	store := New(repo.Repo, Limits{}, "")
	draft := store.Draft("open")
	expectLineSurvives[Fact](t, store.recordFile("sample"))
	expectLineSurvives[Step](t, draft.journal())
	if record, err := store.Read("sample"); err != nil || len(record.Files()) != 1 || store.readOrder()["sample"].Bytes != 7 {
		t.Errorf("got %+v, %v, in the order %v", record, err, store.readOrder())
	}
	sealed, _ := store.Archive.Get(blob.Digest([]byte("sealed\n")))
	earlier, _ := draft.Content("a", blob.Digest([]byte("earlier\n")))
	newest, _ := draft.Content("a", blob.Digest([]byte("newest\n")))
	if got := string(sealed) + string(earlier) + string(newest); got != "sealed\nearlier\nnewest\n" {
		t.Errorf("the contents are %q", got)
	}
}
