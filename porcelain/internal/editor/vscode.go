package editor

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/filters"
)

// VS Code and its forks keep a copy of each save in a folder of User/History, which is named by a hash of the file's URI.
// A write from outside makes no copy. The folder's index may lag by minutes, so the copies are what counts.
const historyIndex = "entries.json"

// Copy is a content that an editor has saved.
type Copy struct {
	Content []byte
	// Certain is false if it may be that of another file with the same ending.
	Certain bool
}

// history is the folder with one file's copies.
type history struct {
	folder string
	// file has its symlinks resolved. It is empty until the index has been written.
	file string
}

// Copies returns what VS Code or a fork has saved of a file since a time.
func (t *Traces) Copies(file string, since time.Time) (copies []Copy) {
	hash := hashOf("file://" + encodePath(file))
	if slices.ContainsFunc(t.recentHistories(), func(h history) bool { return h.file == file || filepath.Base(h.folder) == hash }) {
		awaitCopy(file)
	}
	for _, root := range t.historyRoots() {
		copies = append(copies, copiesIn(filepath.Join(root, hash), file, since, true)...)
	}
	// A window that is remote, or was opened through a symlink, knows the file by another URI.
	for _, h := range t.recentHistories() {
		if mayBeItsOwn := h.file == file || h.file == ""; mayBeItsOwn && filepath.Base(h.folder) != hash {
			copies = append(copies, copiesIn(h.folder, file, since, h.file == file)...)
		}
	}
	return copies
}

// awaitCopy lets the editor copy a save that it has only just made. That is worth it only for a file that a person has been saving.
func awaitCopy(file string) {
	const copyLag = 500 * time.Millisecond
	if age := time.Since(modified(file)); age >= 0 {
		time.Sleep(copyLag - age)
	}
}

func copiesIn(folder, file string, since time.Time, certain bool) (copies []Copy) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		isCopy := entry.Type().IsRegular() && entry.Name() != historyIndex && (certain || filepath.Ext(name) == filepath.Ext(file))
		if !isCopy || !modified(name).After(since) {
			continue
		}
		if content, err := os.ReadFile(name); err == nil {
			copies = append(copies, Copy{content, certain})
		}
	}
	return copies
}

func (f Folders) historyRoots() []string {
	return slices.Concat(
		find(f.Config, "*/User/History"), find(f.Data, "code-server/User/History"),
		find(f.Home, "Library/Application Support/*/User/History", ".var/app/*/config/*/User/History"),
		find(f.Home, ".*-server*/data/User/History", ".vscode-remote/data/User/History"),
	)
}

// recentHistories lists the folders that have been in use lately.
func recentHistories(roots []string, earliest time.Time) (histories []history) {
	// Saves in quick succession overwrite one copy, which need not touch its folder.
	const longestRun = 10 * time.Minute
	for _, root := range roots {
		for _, folder := range find(root, "*") {
			if modified(folder).After(earliest.Add(-longestRun)) {
				histories = append(histories, history{folder, indexedFile(folder)})
			}
		}
	}
	return histories
}

// indexedFile returns the file that a folder's index names, or "".
func indexedFile(folder string) string {
	var index struct{ Resource string }
	data, _ := os.ReadFile(filepath.Join(folder, historyIndex))
	if json.Unmarshal(data, &index) != nil || index.Resource == "" {
		return ""
	}
	// url.Parse refuses the escapes in a remote window's authority.
	_, address, _ := strings.Cut(index.Resource, "://")
	_, path, _ := strings.Cut(address, "/")
	path, _ = url.PathUnescape(path)
	return filters.StoredPath("/" + path)
}

// encodePath escapes more than net/url does: all but the unreserved characters and the slash.
func encodePath(file string) string {
	var encoded strings.Builder
	for _, c := range []byte(file) {
		isLetterOrDigit := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if isLetterOrDigit || strings.IndexByte("-._~/", c) >= 0 {
			encoded.WriteByte(c)
		} else {
			fmt.Fprintf(&encoded, "%%%02X", c)
		}
	}
	return encoded.String()
}

// hashOf is VS Code's hash of a string, for one that is ASCII.
func hashOf(uri string) string {
	hash := int32(149417)
	for _, c := range []byte(uri) {
		hash = 31*hash + int32(c)
	}
	return strconv.FormatInt(int64(hash), 16)
}
