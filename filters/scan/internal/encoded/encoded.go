// Package encoded finds and decodes the text that base64 and JSON's escapes hide.
package encoded

import (
	"bytes"
	"encoding/base64"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Part is a stretch of some text, with what it stands for.
type Part struct {
	Start, End int
	// Text is valid until the next Part is yielded.
	Text []byte
}

const (
	// shortestRun hides 18 bytes, and no token is shorter.
	shortestRun = 24
	// Tools wrap base64 at 60, 64 or 76 columns.
	shortestWrappedLine = 60
)

// standard maps both alphabets of base64 to the standard one, and all else to 0.
var standard = func() (table [256]byte) {
	for _, b := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") {
		table[b] = b
	}
	table['-'], table['_'] = '+', '/'
	return table
}()

// Base64 yields the runs of base64 in text, wrapped or not, that decode to text.
func Base64(text []byte) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		var digits, decoded []byte
		for at := 0; at+shortestRun <= len(text); {
			// Looking backward from where a run would end passes over most bytes.
			start := at + shortestRun
			for start > at && standard[text[start-1]] != 0 {
				start--
			}
			if start > at {
				at = start
				continue
			}
			digits, at = appendRun(digits[:0], text, start)
			if skip, ok := alignment(digits); ok {
				// An error is a stray last digit, and all before it is decoded.
				decoded, _ = base64.RawStdEncoding.AppendDecode(decoded[:0], digits[skip:])
				if !yield(Part{start, at, decoded}) {
					return
				}
			}
		}
	}
}

// appendRun reads the run that starts at an offset, and goes on below each full line.
func appendRun(digits, text []byte, at int) (run []byte, end int) {
	for {
		lineStart := at
		for ; at < len(text) && standard[text[at]] != 0; at++ {
			digits = append(digits, standard[text[at]])
		}
		next := len(text) - len(afterLineBreak(text[at:]))
		isFullLine := at-lineStart >= shortestWrappedLine && (at-lineStart)%4 == 0
		if !isFullLine || next == at || next == len(text) || standard[text[next]] == 0 {
			return digits, at
		}
		at = next
	}
}

func afterLineBreak(text []byte) []byte {
	for _, lineBreak := range []string{"\n", "\r\n", `\n`} {
		if rest, ok := bytes.CutPrefix(text, []byte(lineBreak)); ok {
			return bytes.TrimLeft(rest, " \t")
		}
	}
	return text
}

// alignment says how many digits come before the first whole group, since a run
// may begin with the end of a word. It is false if samples decode to no text.
func alignment(digits []byte) (skip int, ok bool) {
	var sample [shortestRun / 4 * 3]byte
	spare := len(digits) - shortestRun
	for _, at := range []int{spare / 2 &^ 3, 0} {
		for skip := range min(4, spare-at+1) {
			if _, err := base64.RawStdEncoding.Decode(sample[:], digits[at+skip:][:shortestRun]); err == nil && isText(sample[:]) {
				return skip, true
			}
		}
	}
	return 0, false
}

// isText overlooks a character that is cut off at either end.
func isText(sample []byte) bool {
	for at := 0; at < len(sample); {
		r, size := utf8.DecodeRune(sample[at:])
		isCutOff := at < 2 && !utf8.RuneStart(sample[at]) || !utf8.FullRune(sample[at:])
		if r == utf8.RuneError && !isCutOff || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return false
		}
		at += size
	}
	return true
}

// Escaped yields the lines of text that have JSON's escapes, with those undone.
func Escaped(text []byte) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		var plain []byte
		for at := 0; ; {
			skipped := bytes.IndexByte(text[at:], '\\')
			if skipped < 0 {
				return
			}
			at += skipped
			if _, size := unescape(text[at:]); size == 1 || text[at+1] == '\\' {
				at += size
				continue
			}
			start := bytes.LastIndexByte(text[:at], '\n') + 1
			line, _, _ := bytes.Cut(text[start:], []byte("\n"))
			plain, at = appendUnescaped(plain[:0], line), start+len(line)
			if !yield(Part{start, at, plain}) {
				return
			}
		}
	}
}

func appendUnescaped(plain, line []byte) []byte {
	for {
		at := bytes.IndexByte(line, '\\')
		if at < 0 {
			return append(plain, line...)
		}
		b, size := unescape(line[at:])
		plain, line = append(append(plain, line[:at]...), b), line[at+size:]
	}
}

// unescape reads the escape at the start of text. One that stands for no ASCII character is just a backslash.
func unescape(text []byte) (b byte, size int) {
	if len(text) >= 2 {
		if i := strings.IndexByte(`"\/nrt`, text[1]); i >= 0 {
			return "\"\\/\n\r\t"[i], 2
		}
	}
	if len(text) >= 6 && string(text[1:4]) == "u00" {
		if code, err := strconv.ParseUint(string(text[4:6]), 16, 7); err == nil && code >= ' ' {
			return byte(code), 6
		}
	}
	return '\\', 1
}
