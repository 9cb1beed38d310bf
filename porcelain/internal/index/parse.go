package index

import (
	"bytes"
	"encoding/binary"
	"math"
)

// The layout is that of gitformat-index(5).
const (
	headerSize = 12
	statSize   = 40
	// In version 4 each path can grow on the one before, so without a limit a small file could fill the memory.
	longestPath = 4096
	// Offsets have 32 bits.
	mostBytes = math.MaxInt32

	assumeValid  = 0x8000
	extended     = 0x4000
	stageMask    = 0x3000
	skipWorktree = 0x4000 // the only extended flag that is understood here
)

func (x *Index) parse(data []byte, idSize int) error {
	fits := idSize > 0 && len(data) >= headerSize+idSize && len(data) <= mostBytes
	if !fits || string(data[:7]) != "DIRC\x00\x00\x00" || data[7] < 2 || data[7] > 4 {
		return ErrUnusual
	}
	p := parser{data: data[:len(data)-idSize], at: headerSize, fixedSize: statSize + idSize, sharesPrefixes: data[7] == 4}
	if !p.sharesPrefixes {
		p.paths = data
	}
	count := int(binary.BigEndian.Uint32(data[8:]))
	watched, overlooked := make([]place, 0, min(count, len(data)/statSize)), []place(nil)
	for range count {
		isOverlooked, ok := p.next()
		if !ok {
			return ErrUnusual
		}
		x.hasAttributes = x.hasAttributes || bytes.HasSuffix(p.paths[p.last.path:p.last.pathEnd], []byte(attributesFile))
		if isOverlooked {
			overlooked = append(overlooked, p.last)
		} else {
			watched = append(watched, p.last)
		}
	}
	// An extension whose name starts with a capital is optional. Any other changes what the entries mean.
	for rest := p.data[p.at:]; len(rest) > 0; rest = rest[8+int(binary.BigEndian.Uint32(rest[4:])):] {
		if len(rest) < 8 || rest[0] < 'A' || rest[0] > 'Z' || int64(binary.BigEndian.Uint32(rest[4:])) > int64(len(rest)-8) {
			return ErrUnusual
		}
	}
	x.Entries, x.Overlooked = Entries{watched, data, p.paths, uint32(p.fixedSize)}, Entries{overlooked, data, p.paths, uint32(p.fixedSize)}
	x.Checksum = checksumIn(data[len(data)-idSize:])
	return nil
}

func checksumIn(trailer []byte) []byte { return bytes.Clone(bytes.TrimLeft(trailer, "\x00")) }

type parser struct {
	data           []byte
	at, fixedSize  int
	sharesPrefixes bool
	// paths is where whole paths are found. With shared prefixes, they are put together there.
	paths []byte
	last  place
}

// next reads an entry into last.
func (p *parser) next() (overlooked, ok bool) {
	rest, at := p.data[p.at:], p.fixedSize
	if len(rest) < at+4 {
		return false, false
	}
	flags, moreFlags := binary.BigEndian.Uint16(rest[at:]), uint16(0)
	if at += 2; flags&extended != 0 {
		moreFlags, at = binary.BigEndian.Uint16(rest[at:]), at+2
	}
	// Version 4 starts a path with how many bytes to drop from the one before.
	previous, dropped := p.paths[p.last.path:p.last.pathEnd], 0
	for more := p.sharesPrefixes; more; at++ {
		if at >= len(rest) || dropped > len(previous) {
			return false, false
		}
		dropped = dropped<<7 | int(rest[at]&0x7f)
		if more = rest[at]&0x80 != 0; more {
			dropped++
		}
	}
	length := bytes.IndexByte(rest[at:], 0)
	size := (at + length + 8) &^ 7
	if p.sharesPrefixes {
		size = at + length + 1
	}
	if length < 0 || dropped > len(previous) || size > len(rest) || flags&stageMask != 0 || moreFlags&^skipWorktree != 0 {
		return false, false
	}
	start, end := p.at+at, p.at+at+length
	if p.sharesPrefixes {
		start, p.paths = len(p.paths), append(append(p.paths, previous[:len(previous)-dropped]...), rest[at:at+length]...)
		end = len(p.paths)
	}
	p.last, p.at = place{uint32(p.at), uint32(start), uint32(end)}, p.at+size
	return flags&assumeValid != 0 || moreFlags != 0, start < end && end-start <= longestPath && end <= mostBytes
}
