package git

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Refs are read from their files where that is plain, since a process costs a hook more than all its other work.

func (r *Repo) packedRefs() ([]byte, error) {
	packed, err := os.ReadFile(filepath.Join(r.commonDir, "packed-refs"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return packed, err
}

func (r *Repo) packedRef(ref string) (ID, error) {
	packed, err := r.packedRefs()
	before, _, found := bytes.Cut(packed, []byte(" "+ref+"\n"))
	if !found {
		return "", err
	}
	return ID(before[bytes.LastIndexByte(before, '\n')+1:]), err
}

// refsFromFiles reports false for anything that git must be asked about, such as a glob, or a symbolic or broken ref.
func (r *Repo) refsFromFiles(prefixes []string) ([]Ref, bool) {
	if r.reftable() || len(prefixes) == 0 {
		return nil, false
	}
	// Loose refs come first, as in git: one that is being packed is then seen in one place or the other.
	found := map[string]ID{}
	for _, prefix := range prefixes {
		shared := strings.HasPrefix(prefix, "refs/heads/") || prefix == StashRef
		if !shared || strings.ContainsAny(prefix, `*?[\`) || r.readLooseRefs(prefix, found) != nil {
			return nil, false
		}
	}
	packed, err := r.packedRefs()
	for line := range strings.Lines(string(packed)) {
		id, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if _, loose := found[name]; !loose && slices.ContainsFunc(prefixes, func(prefix string) bool { return isUnder(name, prefix) }) {
			found[name] = ID(id)
		}
	}
	var refs []Ref
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if !isRefName(name) || !isObjectID(string(found[name])) {
			return nil, false
		}
		refs = append(refs, Ref{name, found[name]})
	}
	return refs, err == nil
}

// isRefName follows git-check-ref-format(1).
func isRefName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\x7f~^:?*[\\", r) }) &&
		!slices.ContainsFunc([]string{"..", "/.", "//", "@{", ".lock/"}, func(bad string) bool { return strings.Contains(name+"/", bad) }) &&
		!strings.HasSuffix(name, ".")
}

func isObjectID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == "" && parseID(text) != ""
}

func isUnder(ref, prefix string) bool {
	rest, ok := strings.CutPrefix(ref, prefix)
	return ok && (rest == "" || rest[0] == '/' || strings.HasSuffix(prefix, "/"))
}

func (r *Repo) readLooseRefs(prefix string, found map[string]ID) error {
	return filepath.WalkDir(filepath.Join(r.commonDir, prefix), func(file string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil || entry.IsDir() || strings.HasSuffix(file, ".lock") {
			return err
		}
		if !entry.Type().IsRegular() {
			return errors.ErrUnsupported
		}
		found[strings.TrimPrefix(file, r.commonDir+"/")] = ID(readLine(file))
		return nil
	})
}
