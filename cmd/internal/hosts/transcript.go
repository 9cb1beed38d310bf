package hosts

import (
	"bytes"
	"io"
	"iter"
	"os"
	"slices"
)

// lastLines yields the lines at the end of a host's record of a conversation, newest first.
// A file that cannot be read has none.
func lastLines(name string, maxBytes int64) iter.Seq2[int, []byte] {
	return slices.Backward(bytes.Split(tail(name, maxBytes), []byte("\n")))
}

func tail(name string, maxBytes int64) []byte {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-maxBytes), maxBytes))
	return data
}
