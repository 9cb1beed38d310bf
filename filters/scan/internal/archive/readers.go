package archive

import "io"

// metered counts what is unpacked, and fails once any limit is passed.
type metered struct {
	walker  *walker
	total   *int64
	content io.Reader
}

func (m metered) Read(p []byte) (int, error) {
	if *m.total > maxUnpacked {
		m.walker.fail(errUnpacked)
	}
	if m.walker.err != nil {
		return 0, m.walker.err
	}
	n, err := m.content.Read(p)
	*m.total += int64(n)
	return n, err
}

// untilDamage ends at the first error. An archive is in memory, so none of them is the disk's.
type untilDamage struct{ content io.Reader }

func (u untilDamage) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if err != nil {
		err = io.EOF
	}
	return n, err
}

// whole is for formats that are unpacked in blocks, where an error may leave much unread that another program would recover.
type whole struct {
	walker  *walker
	content io.Reader
}

func (w whole) Read(p []byte) (int, error) {
	n, err := w.content.Read(p)
	if err != nil && err != io.EOF {
		w.walker.fail(errDamaged)
	}
	return n, err
}

func readUpTo(content io.Reader, limit int) ([]byte, error) {
	packed, err := io.ReadAll(io.LimitReader(content, int64(limit)+1))
	if len(packed) > limit {
		return nil, errPacked
	}
	return packed, err
}
