package index

import (
	"encoding/binary"
	"slices"
)

// unpack undoes pack. It reports false for damaged data.
func unpack(data []byte) (n node, ok bool) {
	u := unpacker{rest: data}
	n = u.node()
	return n, !u.failed && len(u.rest) == 0
}

// pack appends the record. Every snapshot reads it, and nested JSON objects cost 2 ms for 400 folders.
func (n node) pack(data []byte) []byte {
	data = append(binary.AppendVarint(data, int64(len(n.Name))), n.Name...)
	if data = binary.AppendVarint(data, int64(n.Kind)); n.isFile() {
		return data
	}
	for i := range n.Stamp {
		data = binary.AppendVarint(binary.AppendVarint(data, n.Stamp[i]), n.Ignore[i])
	}
	data = binary.AppendVarint(binary.AppendVarint(data, int64(n.Tracked)), int64(len(n.Children)))
	for _, child := range n.Children {
		data = child.pack(data)
	}
	return data
}

// unpacker reads only zeros once it has failed.
type unpacker struct {
	rest   []byte
	failed bool
}

func (u *unpacker) node() (n node) {
	n.Name, n.Kind = string(u.bytes()), kind(u.number())
	u.failed = u.failed || n.Kind >= kinds
	if n.isFile() {
		return n
	}
	for i := range n.Stamp {
		n.Stamp[i], n.Ignore[i] = u.number(), u.number()
	}
	n.Tracked = uint64(u.number())
	left := u.count()
	for n.Children = slices.Grow(n.Children, left); left > 0 && !u.failed; left-- {
		n.Children = append(n.Children, u.node())
	}
	return n
}

func (u *unpacker) number() int64 {
	n, size := binary.Varint(u.rest)
	u.failed = u.failed || size <= 0
	if u.failed {
		return 0
	}
	u.rest = u.rest[size:]
	return n
}

// count is a number of things that take a byte or more each.
func (u *unpacker) count() int {
	n := u.number()
	u.failed = u.failed || n < 0 || n > int64(len(u.rest))
	if u.failed {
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
