package scan

import (
	"bytes"

	"github.com/hermes-git/hermes-git/filters/scan/internal/lines"
	"github.com/hermes-git/hermes-git/filters/scan/internal/search"
)

const windowSize = 1 << 20

// window slides over a file's new content. Each position overlaps the last, so
// a match is always seen whole, and belongs to the one in which it starts.
type window struct {
	report  *report
	old     *lines.Multiset
	scratch *search.Text
	// second is true for a second reading: the undecoded bytes of UTF-16, or a database's rows.
	second  bool
	binary  bool
	markers markers

	text  []byte
	added spans
	// linesBefore counts the lines that have left the window.
	linesBefore int
	// done is the offset before which all matches have been reported.
	done int
}

func (w *window) add(line []byte) {
	start := len(w.text)
	if bytes.IndexByte(line, 0) < 0 {
		w.text = append(w.text, line...)
	} else {
		w.binary = true
		w.text = appendWithoutNULs(w.text, line, !w.second)
	}
	isNew := !w.old.Take(line)
	if w.markers.add(line, isNew); isNew {
		w.added = w.added.add(span{start, len(w.text)})
	}
	if len(w.text) >= windowSize {
		limit := len(w.text) - farContext
		w.scan(limit)
		w.slide(limit)
	}
}

// appendWithoutNULs turns each NUL into a space, which ends a token for every
// rule. With join, it drops those between the letters of unmarked UTF-16.
func appendWithoutNULs(text, line []byte, join bool) []byte {
	nulOrEdge := func(i int) bool { return i < 0 || i >= len(line) || line[i] == 0 }
	for i, b := range line {
		switch {
		case b != 0:
			text = append(text, b)
		case !join || !nulOrEdge(i-2) || !nulOrEdge(i+2) || nulOrEdge(i-1) || nulOrEdge(i+1):
			text = append(text, ' ')
		}
	}
	return text
}

// scan reports the matches that start before limit.
func (w *window) scan(limit int) {
	if len(w.added) == 0 {
		return
	}
	isPlainText := !w.binary && !w.second && w.report.member == "" && !w.report.rereading
	q := query{src: w.report.inner(), text: w.text, added: w.added, binary: w.binary}
	isListed := func(r *rule) bool { return !w.report.full(r) && (isPlainText || isSecretRule(r)) }
	// An export may be packed, or a database. Other binary content has too much that only resembles an address.
	countsPeople := (!w.binary || w.second) && !w.report.rereading && !w.report.people.areMany()
	q.wanted = func(r *rule) bool { return isListed(r) || countsPeople && isContactRule(r) }
	add := w.report.add
	if w.second || w.report.rereading {
		add = w.report.addAgain
	}
	rules := w.report.scanner.rules()
	hits := rules.find(q, w.scratch)
	locate := locator(w.text)
	lineAt := func(offset int) int { return w.linesBefore + 1 + locate(offset).line }
	for _, h := range hits {
		if h.match.start < w.done || limit <= h.match.start {
			continue
		}
		line := lineAt(h.value.start)
		if w.report.countPerson(h, line); isListed(h.rule) {
			add(h, line)
		}
	}
	// The place of a decoded value is not exact, so it is told from the last window's by the value.
	locate = locator(w.text)
	for _, h := range rules.findDecoded(q, hits, w.scratch) {
		w.report.addAgain(h.hit, lineAt(h.at))
	}
}

// position counts from 0.
type position struct{ line, column int }

// locator returns a function that gives the positions of ascending offsets.
func locator(text []byte) func(offset int) position {
	line, lineStart, passed := 0, 0, 0
	return func(offset int) position {
		if step := text[passed:offset]; bytes.IndexByte(step, '\n') >= 0 {
			line, lineStart = line+bytes.Count(step, []byte("\n")), passed+bytes.LastIndexByte(step, '\n')+1
		}
		passed = offset
		return position{line, offset - lineStart}
	}
}

// slide keeps the text from limit on, and what leads up to it.
func (w *window) slide(limit int) {
	cut := limit - nearContext
	w.linesBefore += bytes.Count(w.text[:cut], []byte("\n"))
	w.text = append(w.text[:0], w.text[cut:]...)
	w.done = nearContext
	kept := w.added[:0]
	for _, s := range w.added {
		if s.end > cut {
			kept = append(kept, span{max(s.start-cut, 0), s.end - cut})
		}
	}
	w.added = kept
}
