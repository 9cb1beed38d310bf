// Package sqlite reads the text in an SQLite file's rows. On disk their fields
// touch each other, so nothing shows where a name ends and its value begins.
//
// The format is described at https://www.sqlite.org/fileformat2.html.
package sqlite

import (
	"bytes"
	"encoding/binary"
)

const (
	magic = "SQLite format 3\x00"
	// HeaderSize is how much of a file NewRows needs to see.
	HeaderSize = 100
	// A table without row ids is stored as an index.
	tableLeaf, indexLeaf = 0x0d, 0x0a
)

// Rows is a writer that takes a database file, and passes on each row as a line: "name", "value".
type Rows struct {
	emit     func(line []byte)
	page     []byte
	reserved int
}

// NewRows returns nil unless start is that of a database.
func NewRows(start []byte, emit func(line []byte)) *Rows {
	if len(start) < HeaderSize || !bytes.HasPrefix(start, []byte(magic)) {
		return nil
	}
	size := int(binary.BigEndian.Uint16(start[16:]))
	if size == 1 {
		size = 1 << 16
	}
	if size < 512 {
		return nil
	}
	return &Rows{emit: emit, page: make([]byte, 0, size), reserved: int(start[20])}
}

// Write never fails. It passes over what it cannot make sense of.
func (r *Rows) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		n := min(len(rest), cap(r.page)-len(r.page))
		r.page, rest = append(r.page, rest[:n]...), rest[n:]
		if len(r.page) == cap(r.page) {
			r.readPage(r.page[:len(r.page)-r.reserved])
			r.page = r.page[:0]
		}
	}
	return len(p), nil
}

func (r *Rows) readPage(page []byte) {
	const pointersAt = 8
	isTable := page[0] == tableLeaf
	if !isTable && page[0] != indexLeaf {
		return
	}
	cells := min(int(binary.BigEndian.Uint16(page[3:])), (len(page)-pointersAt)/2)
	// Cells do not overlap, so together they are no longer than their page.
	for i, room := 0, len(page); i < cells && room > 0; i++ {
		cell := page[min(int(binary.BigEndian.Uint16(page[pointersAt+2*i:])), len(page)):]
		size, cell := varint(cell)
		if isTable {
			_, cell = varint(cell)
		}
		record := cell[:min(onPage(size, len(page), isTable), len(cell))]
		if line := textOf(record); len(line) > 0 {
			r.emit(line)
		}
		room -= len(record)
	}
}

// onPage says how much of a record stays in its cell. The rest is on other pages.
func onPage(size, usable int, isTable bool) int {
	most, least := usable-35, (usable-12)*32/255-23
	if !isTable {
		most = (usable-12)*64/255 - 23
	}
	if size <= most {
		return size
	}
	if kept := least + (size-least)%(usable-4); kept <= most {
		return kept
	}
	return least
}

func textOf(record []byte) (line []byte) {
	const firstString = 12
	numberSizes := [firstString]int{0, 1, 2, 3, 4, 6, 8, 8}
	headerSize, rest := varint(record)
	typesAt := len(record) - len(rest)
	if headerSize < typesAt || headerSize > len(record) {
		return nil
	}
	for types, body := record[typesAt:headerSize], record[headerSize:]; len(types) > 0; {
		var serial int
		if serial, types = varint(types); serial < firstString {
			body = body[min(numberSizes[serial], len(body)):]
			continue
		}
		size := min((serial-firstString)/2, len(body))
		line, body = append(append(append(line, '"'), body[:size]...), `", `...), body[size:]
	}
	if len(line) == 0 {
		return nil
	}
	return append(line[:len(line)-len(", ")], '\n')
}

// varint keeps the low 31 bits of a number, which is all that a size has.
func varint(data []byte) (value int, rest []byte) {
	const longest = 9
	for i, b := range data {
		value = value&(1<<24-1)<<7 | int(b&0x7f)
		if b < 0x80 || i == longest-1 {
			return value, data[i+1:]
		}
	}
	return value, nil
}
