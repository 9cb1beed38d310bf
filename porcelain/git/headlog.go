package git

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
)

func (r *Repo) headLog() string { return filepath.Join(r.Dir, "logs", "HEAD") }

// HeadLogMark marks the present end of HEAD's reflog, for HeadMovesSince. It is 0 where that is not a plain file.
func (r *Repo) HeadLogMark() int64 {
	info, err := os.Stat(r.headLog())
	if err != nil {
		return 0
	}
	return info.Size()
}

// HeadMovesSince counts the entries that HEAD's reflog has gained since a mark, if it can tell. It starts no git.
func (r *Repo) HeadMovesSince(mark int64) (count int, known bool) {
	size := r.HeadLogMark()
	if mark == 0 || size <= mark {
		return 0, mark != 0 && size == mark
	}
	log, err := os.Open(r.headLog())
	if err != nil {
		return 0, false
	}
	defer log.Close()
	added, err := io.ReadAll(io.NewSectionReader(log, mark, size-mark))
	return bytes.Count(added, []byte("\n")), err == nil
}
