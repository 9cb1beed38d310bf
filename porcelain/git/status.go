package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// Mode is a file's type and permission, as git records them. Zero is no file.
type Mode uint32

// The modes that git knows.
const (
	Regular    Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Gitlink    Mode = 0o160000
)

// IsFile reports whether the mode is that of a plain file.
func (m Mode) IsFile() bool { return m == Regular || m == Executable }

// Entry is one version of a path in a tree or an index. The zero Entry is no file.
type Entry struct {
	Mode Mode `json:"mode,omitempty"`
	ID   ID   `json:"id,omitempty"`
}

// Exists reports whether there is a file.
func (e Entry) Exists() bool { return e.Mode != 0 }

// Empty reports whether there is a file with no content.
func (e Entry) Empty() bool {
	return e.ID == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391" || e.ID == "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
}

func parseEntry(mode, id string) Entry {
	octal, _ := strconv.ParseUint(mode, 8, 32)
	return Entry{Mode(octal), parseID(id)}
}

// DirtyFile is a path that is not the same in HEAD, the index and the worktree.
type DirtyFile struct {
	Path        string
	Head, Index Entry
	Unmerged    bool
}

// Tracked reports whether HEAD or the index has the path.
func (f DirtyFile) Tracked() bool { return f.Head.Exists() || f.Index.Exists() || f.Unmerged }

// Status is what is uncommitted in a worktree.
type Status struct {
	Dirty []DirtyFile
	// Ignored holds files, and folders with a trailing slash.
	Ignored []string
}

// Status lists every dirty file, whatever the user's settings. It takes no lock.
func (r *Repo) Status(ctx context.Context) (Status, error) {
	out, err := r.run(ctx, command{
		args: []string{
			"status", "--porcelain=v2", "-z", "--untracked-files=all", "--ignored=matching",
			"--no-renames", "--ignore-submodules=dirty", "--no-ahead-behind",
		},
		env: []string{"GIT_OPTIONAL_LOCKS=0"},
	})
	if err != nil {
		return Status{}, err
	}
	return parseStatus(out.stdout)
}

func parseStatus(out []byte) (Status, error) {
	var status Status
	listed := map[string]bool{}
	for _, record := range splitNUL(out) {
		kind, rest, _ := strings.Cut(record, " ")
		var file DirtyFile
		switch changed, unmerged := strings.SplitN(rest, " ", 8), strings.SplitN(rest, " ", 10); {
		case kind == "#":
			continue
		case kind == "!":
			status.Ignored = append(status.Ignored, rest)
			continue
		case kind == "?":
			file = DirtyFile{Path: strings.TrimSuffix(rest, "/")}
		case kind == "1" && len(changed) == 8:
			file = DirtyFile{Path: changed[7], Head: parseEntry(changed[2], changed[5]), Index: parseEntry(changed[3], changed[6])}
		case kind == "u" && len(unmerged) == 10:
			file = DirtyFile{Path: unmerged[9], Unmerged: true}
		default:
			return Status{}, fmt.Errorf("git status printed an unknown record %q", record)
		}
		// After `git rm --cached`, a path comes as deleted and again as untracked.
		if !listed[file.Path] {
			listed[file.Path] = true
			status.Dirty = append(status.Dirty, file)
		}
	}
	return status, nil
}

// Ignored returns those of the paths that an ignore rule matches.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// check-ignore takes no :(literal), but "./" keeps a leading colon from being magic.
	dotted := make([]string, len(paths))
	for i, path := range paths {
		dotted[i] = "./" + path
	}
	out, err := r.run(ctx, command{args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, stdin: joinNUL(dotted)})
	if exitStatus(err) == 1 {
		return nil, nil
	}
	ignored := splitNUL(out.stdout)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, err
}

// Attribute returns a path's value for an attribute, or "set", "unset" or "unspecified".
func (r *Repo) Attribute(ctx context.Context, path, name string) (string, error) {
	out, err := r.output(ctx, "check-attr", "-z", name, "--", path)
	if fields := splitNUL(out); len(fields) == 3 {
		return fields[2], err
	}
	return "", err
}
