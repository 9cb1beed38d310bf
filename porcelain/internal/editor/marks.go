package editor

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
)

// mark says that Vim or Neovim was in a file at some time. Both write their marks down when they quit.
type mark struct {
	file string
	when time.Time
}

// SavedAndQuit reports whether Vim or Neovim left a file just after its last change, as :wq does. The swap file is gone by then.
func (t *Traces) SavedAndQuit(file string) bool {
	const timeToQuit = 10 * time.Second
	changed := modified(file).Truncate(time.Second)
	return slices.ContainsFunc(t.marks(), func(m mark) bool {
		return !m.when.Before(changed) && m.when.Sub(changed) <= timeToQuit && filters.StoredPath(m.file) == file
	})
}

// marks reads only the records that were written since earliest.
func (f Folders) marks(earliest time.Time) (marks []mark) {
	read := func(file string) (data []byte) {
		if modified(file).After(earliest) {
			data, _ = os.ReadFile(file)
		}
		return data
	}
	for _, file := range slices.Concat(find(f.Home, ".viminfo", ".vim/viminfo"), find(f.State, "vim/viminfo")) {
		marks = append(marks, viminfoMarks(string(read(file)), f.Home)...)
	}
	for _, file := range slices.Concat(find(f.State, "*vim*/shada/main.shada"), find(f.Data, "*vim*/shada/main.shada")) {
		marks = append(marks, shadaMarks(read(file))...)
	}
	return marks
}

// viminfoMarks reads lines of the form |4,48,LINE,COLUMN,TIME,"FILE". 48 to 57 are the marks '0 to '9, which quitting sets.
func viminfoMarks(text, home string) (marks []mark) {
	for line := range strings.Lines(text) {
		fields := strings.SplitN(strings.TrimSpace(line), ",", 6)
		if len(fields) < 6 || fields[0] != "|4" {
			continue
		}
		name, _ := strconv.Atoi(fields[1])
		seconds, _ := strconv.ParseInt(fields[4], 10, 64)
		file, _ := strconv.Unquote(fields[5])
		if inHome, ok := strings.CutPrefix(file, "~/"); ok {
			file = filepath.Join(home, inHome)
		}
		if name >= '0' && name <= '9' {
			marks = append(marks, mark{file, time.Unix(seconds, 0)})
		}
	}
	return marks
}

// shadaMarks reads Neovim's entries: a type, a time and a length in MessagePack, and then a map with the file under "f".
func shadaMarks(data []byte) (marks []mark) {
	const globalMark = 7
	for len(data) > 0 {
		var kind, seconds, length int64
		kind, data = cutNumber(data)
		seconds, data = cutNumber(data)
		if length, data = cutNumber(data); length > int64(len(data)) {
			break
		}
		if _, value, hasFile := bytes.Cut(data[:length], []byte("\xa1f")); hasFile && kind == globalMark {
			size, name := cutNumber(value)
			marks = append(marks, mark{string(name[:min(size, int64(len(name)))]), time.Unix(seconds, 0)})
		}
		data = data[length:]
	}
	return marks
}

// cutNumber reads an unsigned MessagePack number, or the length that starts a string. It leaves nothing after anything else.
func cutNumber(data []byte) (number int64, rest []byte) {
	if len(data) == 0 {
		return 0, nil
	}
	tag, rest := data[0], data[1:]
	width := map[byte]int{0xcc: 1, 0xcd: 2, 0xce: 4, 0xcf: 8, 0xc4: 1, 0xc5: 2, 0xd9: 1, 0xda: 2}[tag]
	switch {
	case tag < 0x80:
		return int64(tag), rest
	case tag&0xe0 == 0xa0:
		return int64(tag & 0x1f), rest
	case width == 0 || width > len(rest):
		return 0, nil
	}
	for _, b := range rest[:width] {
		number = number<<8 | int64(b)
	}
	return max(number, 0), rest[width:]
}
