package filters

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var (
	logNames    = globsOf("*.log", "*.log.[0-9]*", "nohup.out")
	backupNames = globsOf("*.bak", "*.bak[0-9]", "*.bak.[0-9]*", "*.orig", "*.rej")
	dumpNames   = globsOf("core", "core.[0-9]*", "*.core", "*.stackdump")
	// ELF, and then Mach-O: 32 bits, 64 bits, and universal, which Java's classes share.
	programMagic = []string{"\x7fELF", "\xce\xfa\xed\xfe", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}
)

// Artifact says what kind of leftover a new file in the worktree at top is, such
// as "a log". It is empty for a file that may be work, or that cannot be read.
func Artifact(top, file string) string {
	name := filepath.Join(top, file)
	info, err := os.Lstat(name)
	if err != nil {
		return ""
	}
	start := make([]byte, 1024)
	n := 0
	if info.Mode().IsRegular() {
		content, err := os.Open(name)
		if err != nil {
			return ""
		}
		defer content.Close()
		n, _ = io.ReadFull(content, start)
	}
	return artifactKind(file, info.Mode(), start[:n])
}

func artifactKind(file string, mode fs.FileMode, start []byte) string {
	// A sandbox mounts something over each file that it protects, and the mount points stay behind.
	isMountPoint := mode.IsRegular() && len(start) == 0 && mode&0o222 == 0 && (strings.HasPrefix(file, ".") || strings.HasPrefix(path.Base(file), "."))
	switch {
	case mode.IsDir():
		return ""
	case logNames.match(file):
		return "a log"
	case backupNames.match(file):
		return "a backup"
	case dumpNames.match(file) && (bytes.IndexByte(start, 0) >= 0 || Match("*.stackdump", file)):
		return "a core dump"
	case isProgram(start):
		return "a compiled program"
	case isMountPoint:
		return "a sandbox's placeholder"
	}
	return ""
}

func isProgram(start []byte) bool {
	const headerOffset = 0x3c
	if bytes.HasPrefix(start, []byte("MZ")) && len(start) >= headerOffset+4 {
		// Text can start with those two letters, so a Windows program goes by its second header.
		header := min(binary.LittleEndian.Uint32(start[headerOffset:]), uint32(len(start)))
		return bytes.HasPrefix(start[header:], []byte("PE\x00\x00"))
	}
	return slices.ContainsFunc(programMagic, func(magic string) bool { return bytes.HasPrefix(start, []byte(magic)) })
}
