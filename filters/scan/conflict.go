package scan

import "bytes"

// markers follows a file's lines, and finds the first set of conflict markers that a change adds.
type markers struct {
	// found is the line on which that set opens, or 0.
	found int

	lines, openedAt, width int
	divided                bool
}

func (m *markers) add(line []byte, isNew bool) {
	at := m.lines + 1
	if bytes.HasSuffix(line, []byte("\n")) {
		m.lines++
	}
	sign, width := markerOf(line)
	switch {
	case width == 0 || m.found > 0:
	case sign == '<' && isNew:
		m.openedAt, m.width, m.divided = at, width, false
	// The divider need not be new: a heading's underline elsewhere makes it look old.
	case sign == '=' && width == m.width:
		m.divided = true
	case sign == '>' && width == m.width && m.divided && isNew:
		m.found = m.openedAt
	}
}

// markerOf returns a width of 0 for an ordinary line. The attribute conflict-marker-size makes markers wider.
func markerOf(line []byte) (sign byte, width int) {
	const usualWidth = 7
	if len(line) < usualWidth || line[0] != '<' && line[0] != '=' && line[0] != '>' {
		return 0, 0
	}
	label := bytes.TrimLeft(line, string(line[:1]))
	sign, width = line[0], len(line)-len(label)
	endsRight := len(bytes.TrimRight(label, "\r\n")) == 0 || sign != '=' && label[0] == ' '
	if width < usualWidth || !endsRight {
		return 0, 0
	}
	return sign, width
}
