package archive

import "bytes"

// format is the name of a way to pack files.
type format string

// The formats that are unpacked.
const (
	plain     format = ""
	zipFile   format = "zip"
	tarFile   format = "tar"
	gzipFile  format = "gzip"
	bzip2File format = "bzip2"
	xzFile    format = "xz"
)

// signatures also has formats that are only recognised. Their libraries would slow down every start: zstd's by 0.3 ms.
var signatures = [...]struct {
	format format
	at     int
	magic  string
}{
	{tarFile, 257, "ustar\x00"},
	{tarFile, 257, "ustar  \x00"},
	{zipFile, 0, "PK\x03\x04"},
	{zipFile, 0, "PK\x07\x08PK"},
	{zipFile, 0, "Cr24\x03\x00"}, // A browser's extension.
	{gzipFile, 0, "\x1f\x8b\x08"},
	{xzFile, 0, "\xfd7zXZ\x00"},
	{"zstd", 0, "\x28\xb5\x2f\xfd"},
	{"zstd", 1, "\x2a\x4d\x18"}, // A frame to skip, as pzstd writes first.
	{"7z", 0, "7z\xbc\xaf\x27\x1c"},
	{"rar", 0, "Rar!\x1a\x07"},
	{"lz4", 0, "\x04\x22\x4d\x18"},
	{"lz4", 0, "\x02\x21\x4c\x18"},
	{"lzip", 0, "LZIP\x01"},
	{"lzma", 0, "\x5d\x00\x00\x80\x00"},
	{"lzma", 0, "\x5d\x00\x00\x00\x04"},
	{"lzop", 0, "\x89LZO\x00"},
	{"compress", 0, "\x1f\x9d\x90"},
	{"cab", 0, "MSCF\x00\x00\x00\x00"},
	{"deb", 0, "!<arch>\ndebian-binary"},
	{"rpm", 0, "\xed\xab\xee\xdb"},
	{"xar", 0, "xar!\x00\x1c"},
	{"snappy", 0, "\xff\x06\x00\x00sNaPpY"},
	{"squashfs", 0, "hsqs"},
	{"pg_dump's format", 0, "PGDMP\x01"},
	{"Android's backup format", 0, "ANDROID BACKUP\n"},
	{"git's bundle format", 0, "# v2 git bundle\n"},
	{"git's bundle format", 0, "# v3 git bundle\n"},
}

func formatOf(start []byte) format {
	for _, s := range &signatures {
		if len(start) > s.at && bytes.HasPrefix(start[s.at:], []byte(s.magic)) {
			return s.format
		}
	}
	// The digit is the size of its blocks.
	if len(start) > 4 && bytes.HasPrefix(start, []byte("BZh")) && '1' <= start[3] && start[3] <= '9' {
		return bzip2File
	}
	// At any level, lzma from a stream has a dictionary's size and then an unknown length.
	if len(start) > 13 && bytes.HasPrefix(start, []byte("\x5d\x00\x00")) && bytes.Count(start[5:13], []byte{0xff}) == 8 {
		return "lzma"
	}
	return plain
}

// Is reports whether a file that starts with these bytes is an archive.
func Is(start []byte) bool { return formatOf(start) != plain }
