package git

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hermes-git/hermes-git/porcelain/internal/gitconfig"
)

// Refs are read from their files where that is plain, since a process costs a hook more than all its other work.

func (r *Repo) packedRefs() ([]byte, error) {
	packed, err := os.ReadFile(filepath.Join(r.commonDir, "packed-refs"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return packed, err
}

// hasRefFiles is false for reftable, and for refs that are stored outside the git directory. What git leaves there then is stubs.
func (r *Repo) hasRefFiles() bool {
	return r.runner.getenv("GIT_REFERENCE_BACKEND") == "" && !strings.Contains(r.switches(), "refstorage")
}

// readSwitches returns the repository's own configuration in lower case, for what git writes there when it makes a repository.
func readSwitches(commonDir, dir string) string {
	return strings.ToLower(readLine(filepath.Join(commonDir, "config")) + "\n" + readLine(filepath.Join(dir, "config.worktree")))
}

// ownSettingIsOn reads one of those switches. Its name is in lower case.
func (r *Repo) ownSettingIsOn(name string) (on bool) {
	for line := range strings.Lines(r.switches()) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == name {
			on = gitconfig.IsTrue(strings.TrimSpace(value))
		}
	}
	return on
}

// readRefFile fails on a symlink, which is an old form of symbolic ref.
func readRefFile(file string) (string, error) {
	ref, err := os.OpenFile(file, os.O_RDONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return "", err
	}
	defer ref.Close()
	line, err := io.ReadAll(ref)
	return strings.TrimSuffix(string(line), "\n"), err
}

// headFromFiles reports false unless HEAD holds an id, or names a branch that refFromFiles can read.
func (r *Repo) headFromFiles() (Head, bool) {
	target, err := readRefFile(filepath.Join(r.Dir, "HEAD"))
	if err != nil || !r.hasRefFiles() {
		return Head{}, false
	}
	branch, onBranch := strings.CutPrefix(target, "ref: refs/heads/")
	if !onBranch {
		return Head{Commit: ID(target)}, isObjectID(target)
	}
	commit, ok := r.refFromFiles(BranchRef(branch))
	return Head{Branch: branch, Commit: commit}, ok
}

// refFromFiles reports false unless the ref is missing or holds an id. An empty loose ref is broken, and hides the packed one.
func (r *Repo) refFromFiles(ref string) (ID, bool) {
	if !strings.HasPrefix(ref, "refs/") || !isRefName(ref) {
		return "", false
	}
	loose, err := readRefFile(filepath.Join(r.commonDir, ref))
	if noLooseRef := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EISDIR); !noLooseRef {
		return ID(loose), err == nil && isObjectID(loose)
	}
	packed, err := r.packedRefs()
	before, _, found := bytes.Cut(packed, []byte(" "+ref+"\n"))
	if !found {
		return "", err == nil
	}
	id := string(before[bytes.LastIndexByte(before, '\n')+1:])
	return ID(id), isObjectID(id)
}

// refsFromFiles reports false for anything that git must be asked about, such as a glob, or a symbolic or broken ref.
func (r *Repo) refsFromFiles(prefixes []string) ([]Ref, bool) {
	if !r.hasRefFiles() || len(prefixes) == 0 {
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
