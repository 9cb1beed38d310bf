package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestEachWriteLeavesOnePrivateFile(t *testing.T) {
	for name, write := range map[string]func(string, []byte) error{"Write": Write, "WriteDurably": WriteDurably, "WriteFleeting": WriteFleeting} {
		file := filepath.Join(t.TempDir(), "new", "file")
		for _, content := range []string{"the first", "second"} {
			if err := write(file, []byte(content)); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			got, _ := os.ReadFile(file)
			entries, _ := os.ReadDir(filepath.Dir(file))
			if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 || string(got) != content || len(entries) != 1 {
				t.Errorf("%s left %q in %v, with %v, %v", name, got, entries, info, err)
			}
		}
	}
}
