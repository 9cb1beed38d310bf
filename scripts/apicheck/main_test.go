package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func module(t *testing.T, public, internal string) string {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":              {Data: []byte("module example.com/m\ngo 1.26\n")},
		"m.go":                {Data: []byte("package m\n" + public)},
		"internal/step/in.go": {Data: []byte("package step\n" + internal)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAMovedTypeIsComparedByItsContent(t *testing.T) {
	old := module(t, "type Note struct{ Text string }\nfunc (Note) Show() {}\nfunc Last() []Note { return nil }", "")
	const aliased = "import \"example.com/m/internal/step\"\ntype Note = step.Remark\nfunc Last() []step.Remark { return nil }"
	for _, tt := range []struct{ moved, want string }{
		{"type Remark struct{ Text, More string }\nfunc (Remark) Show() {}", ""},
		{"type Remark struct{ Words string }\nfunc (Remark) Show() {}", "example.com/m: Note.Text: removed"},
		{"type Remark struct{ Text string }", "example.com/m: Note.Show: removed"},
	} {
		breaks, err := compare(old, module(t, aliased, tt.moved))
		if got := strings.Join(breaks, "\n"); err != nil || got != tt.want {
			t.Errorf("with %s: got %q, %v; want %q", tt.moved, got, err, tt.want)
		}
	}
}
