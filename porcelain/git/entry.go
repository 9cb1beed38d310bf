package git

import "strconv"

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
