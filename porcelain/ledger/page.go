package ledger

import (
	"bytes"
	"os"
	"syscall"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

// A session's file changes with every event, and making and renaming a new one took a tenth of a hook's time.
// So a small one is padded to a page, and overwritten: not even kill -9 splits a write within one page.
// Readers and the writer lock the file, since a read can overlap a write.
const pageSize = 4096

func readPage(file string) ([]byte, error) {
	page, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer page.Close()
	if err := lockPage(page, syscall.LOCK_SH); err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, pageSize+bytes.MinRead))
	_, err = data.ReadFrom(page)
	return bytes.TrimRight(data.Bytes(), " "), err
}

// writePage is atomic, like atomicfile.Write, for those who read with readPage.
func writePage(file string, data []byte) error {
	if len(data) > pageSize {
		return atomicfile.Write(file, data)
	}
	data = append(data, bytes.Repeat([]byte(" "), pageSize-len(data))...)
	page, err := os.OpenFile(file, os.O_WRONLY, 0)
	if err != nil {
		return atomicfile.Write(file, data)
	}
	defer page.Close()
	if info, err := page.Stat(); err != nil || info.Size() != pageSize || lockPage(page, syscall.LOCK_EX) != nil {
		return atomicfile.Write(file, data)
	}
	_, err = page.WriteAt(data, 0)
	return err
}

func lockPage(page *os.File, how int) error { return syscall.Flock(int(page.Fd()), how) }
