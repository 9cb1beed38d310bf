package index

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
)

var errDamaged = errors.New("the record of folders is damaged")

// MarshalText packs the record. Every snapshot reads it, and nested JSON objects cost 2 ms for 400 folders.
func (f folderRecord) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, f.pack(nil)), nil
}

// UnmarshalText undoes MarshalText.
func (f *folderRecord) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	u := unpacker{rest: data}
	if *f = u.folder(); err != nil || u.failed || len(u.rest) > 0 {
		return errDamaged
	}
	return nil
}

func (f folderRecord) pack(data []byte) []byte {
	for _, field := range [][]byte{f.Name, f.Names} {
		data = append(binary.AppendVarint(data, int64(len(field))), field...)
	}
	for i := range f.Stamp {
		data = binary.AppendVarint(binary.AppendVarint(data, f.Stamp[i]), f.Ignore[i])
	}
	data = binary.AppendVarint(binary.AppendVarint(data, int64(f.Closed)), int64(len(f.Folders)))
	for _, child := range f.Folders {
		data = child.pack(data)
	}
	return data
}

// unpacker reads only zeros once it has failed.
type unpacker struct {
	rest   []byte
	failed bool
}

func (u *unpacker) folder() (f folderRecord) {
	f.Name, f.Names = u.bytes(), u.bytes()
	for i := range f.Stamp {
		f.Stamp[i], f.Ignore[i] = u.number(), u.number()
	}
	f.Closed = closedBy(u.number())
	for n := u.count(); n > 0 && !u.failed; n-- {
		f.Folders = append(f.Folders, u.folder())
	}
	return f
}

func (u *unpacker) number() int64 {
	n, size := binary.Varint(u.rest)
	if u.failed = u.failed || size <= 0; u.failed {
		return 0
	}
	u.rest = u.rest[size:]
	return n
}

// count is a number of things that take a byte or more each.
func (u *unpacker) count() int {
	n := u.number()
	if u.failed = u.failed || n < 0 || n > int64(len(u.rest)); u.failed {
		return 0
	}
	return int(n)
}

func (u *unpacker) bytes() (field []byte) {
	if n := u.count(); n > 0 {
		field, u.rest = u.rest[:n], u.rest[n:]
	}
	return field
}
