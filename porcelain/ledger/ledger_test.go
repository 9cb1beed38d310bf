package ledger

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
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

func TestALedgerThatMakesNoSenseIsSetAside(t *testing.T) {
	for _, content := range []string{"", "{}", `{"version":1,"calls":[null]}`, `{"version":1,"claims":{"a":{"owners":[{"turn":"gone"}]}}}`} {
		store := NewStore(t.TempDir())
		var aside string
		store.OnDamage = func(file string) { aside = file }
		if err := atomicfile.Write(store.file(), []byte(content)); err != nil {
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

// fill gives every field under v a value, so that a field which clone forgets is noticed.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), value)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value)
			}
		}
	}
}

// sharedIn names a field that two filled values share, or is "".
func sharedIn(a, b reflect.Value, name string) string {
	switch kind := a.Kind(); {
	case kind == reflect.Struct:
		for field, value := range a.Fields() {
			if !field.IsExported() {
				continue
			}
			if shared := sharedIn(value, b.FieldByIndex(field.Index), name+"."+field.Name); shared != "" {
				return shared
			}
		}
	case kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map:
	case a.Pointer() == b.Pointer():
		return name
	case kind == reflect.Pointer:
		return sharedIn(a.Elem(), b.Elem(), name)
	case kind == reflect.Slice:
		return sharedIn(a.Index(0), b.Index(0), name)
	default:
		return sharedIn(a.MapIndex(a.MapKeys()[0]), b.MapIndex(a.MapKeys()[0]), name)
	}
	return ""
}

func TestACloneSharesNothing(t *testing.T) {
	var original *Ledger
	fill(reflect.ValueOf(&original).Elem())
	clone := original.clone()
	if shared := sharedIn(reflect.ValueOf(original), reflect.ValueOf(clone), "Ledger"); shared != "" || !reflect.DeepEqual(original, clone) {
		t.Errorf("the clone differs, or shares %q", shared)
	}
}

// An earlier release padded a session's file with spaces.
func TestAPaddedSessionOpens(t *testing.T) {
	state := NewState(t.TempDir())
	padded := `{"version":1,"name":"claude/a"}` + strings.Repeat(" ", 4000)
	if err := atomicfile.Write(state.sessionFile("claude/a"), []byte(padded)); err != nil {
		t.Fatal(err)
	}
	if session, err := state.Session("claude/a"); err != nil || session.Name != "claude/a" {
		t.Errorf("got %+v, %v", session, err)
	}
}
