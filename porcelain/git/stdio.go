package git

import (
	"bytes"
	"errors"
	"os"
)

const maxStderr = 64 << 10

// stdio is the files that a process is connected to. Without input, in is nil.
type stdio struct {
	in, out, err *os.File
	witnessed    bool
}

func openStdio(stdin []byte, witness string) (*stdio, error) {
	files := &stdio{witnessed: witness != ""}
	var errs [4]error
	if len(stdin) > 0 {
		files.in, errs[0] = namelessFile()
	}
	files.err, errs[1] = namelessFile()
	if files.witnessed {
		files.out, errs[2] = createWitness(witness)
	} else {
		files.out, errs[2] = namelessFile()
	}
	if files.in != nil {
		_, errs[3] = files.in.WriteAt(stdin, 0)
	}
	if err := errors.Join(errs[:]...); err != nil {
		files.close()
		return nil, err
	}
	return files, nil
}

func unlinkedFile() (*os.File, error) {
	file, err := os.CreateTemp("", "hermes-git-")
	if err != nil {
		return nil, err
	}
	return file, os.Remove(file.Name())
}

func (s *stdio) read() (output, error) {
	stdout, outErr := readTail(s.out, 1<<62)
	stderr, errErr := readTail(s.err, maxStderr)
	return output{stdout, string(bytes.ToValidUTF8(stderr, []byte("?")))}, errors.Join(outErr, errErr)
}

func readTail(file *os.File, limit int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, min(info.Size(), limit))
	_, err = file.ReadAt(data, info.Size()-int64(len(data)))
	return data, err
}

func (s *stdio) close() {
	if s.witnessed && s.out != nil {
		_ = os.Remove(s.out.Name())
	}
	for _, file := range []*os.File{s.in, s.out, s.err} {
		_ = file.Close()
	}
}
