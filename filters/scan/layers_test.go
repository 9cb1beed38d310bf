package scan_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"

	"github.com/hermes-git/hermes-git/filters/scan"
)

func TestOneLayerOfEncodingHidesNothing(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	quoted := func(text string) string {
		encoded, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		return string(encoded)
	}
	var wrapped strings.Builder
	for line := range slices.Chunk([]byte(base64Of(privateKey(1))), 76) {
		wrapped.WriteString("  " + string(line) + "\r\n")
	}
	for name, c := range map[string]struct{ text, want string }{
		"base64":           {"x: " + base64Of(githubToken(1)), "github-pat:2"},
		"after a word":     {"/a/bc" + base64Of("größer "+githubToken(1)), "github-pat:2"},
		"URL alphabet":     {base64.RawURLEncoding.EncodeToString([]byte("???>>> " + githubToken(1))), "github-pat:2"},
		"kubeconfig":       {"client-key-data: " + base64Of(privateKey(1)), "private-key:2"},
		"wrapped":          {wrapped.String(), "private-key:2"},
		"over two windows": {base64Of(strings.Repeat("a b ", 300_001) + githubToken(1)), "github-pat:2"},
		"plain words":      {base64Of("nothing but an ordinary sentence"), ""},
		"notebook":         {quoted(`api_key = "` + madeUp(1, 32, alnum) + "\"\n"), "generic-api-key:2"},
		"escaped marks":    {quoted(`password = "` + madeUp(1, 9, alnum) + "&<" + madeUp(2, 9, alnum) + `"`), "generic-api-key:2"},
		"escaped letter":   {`"\u0067` + githubToken(1)[1:] + `"`, "github-pat:2"},
		"reported once":    {quoted(`t = "` + githubToken(1) + `"`), "github-pat:2"},
	} {
		text := "first\n" + c.text + "\n"
		expect(t, name, added(t, scanner, "a.txt", "", text), c.want)
		expect(t, name+", unchanged", added(t, scanner, "a.txt", text, text+"last\n"), "")
	}
}

// database returns an SQLite file of two pages, with one row of short strings.
func database(fields ...string) string {
	const pageSize = 512
	header := []byte{byte(1 + len(fields))}
	for _, field := range fields {
		header = append(header, byte(13+2*len(field)))
	}
	record := string(header) + strings.Join(fields, "")
	file := make([]byte, 2*pageSize)
	copy(file, "SQLite format 3\x00\x02\x00")
	page, cellAt := file[pageSize:], pageSize-2-len(record)
	page[0], page[4] = 0x0d, 1
	binary.BigEndian.PutUint16(page[8:], uint16(cellAt))
	copy(page[cellAt:], append([]byte{byte(len(record)), 1}, record...))
	return string(file)
}

func TestFieldsThatTouchHideNothing(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	for name, c := range map[string]struct{ content, want string }{
		"a token in a row":   {database("provider", githubToken(1), "alice"), "github-pat:1"},
		"a name and a value": {database("api_key", madeUp(1, 24, alnum), "alice"), "generic-api-key:1"},
		"plain rows":         {database("colour", "green"), ""},
		"any binary":         {"\x00\x01provider" + tokensByRule()["anthropic-api-key"] + "alice", "anthropic-api-key:1"},
		"an added rule":      {"\x00\x01provider" + tokensByRule()["groq-api-key"] + "\x01", "groq-api-key:1"},
	} {
		expect(t, name, added(t, scanner, "app.db", "", c.content), c.want)
	}
}

// zipped and tarred take names and contents in turn.
func zipped(t testing.TB, files ...string) string {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		member, err := w.Create(file[0])
		if err == nil {
			_, err = io.WriteString(member, file[1])
		}
		must(t, err)
	}
	must(t, w.Close())
	return packed.String()
}

func tarred(t testing.TB, files ...string) string {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		must(t, w.WriteHeader(&tar.Header{Name: file[0], Size: int64(len(file[1]))}))
		_, err := io.WriteString(w, file[1])
		must(t, err)
	}
	must(t, w.Close())
	return packed.String()
}

func gzipped(t testing.TB, content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, content)
	must(t, errors.Join(err, w.Close()))
	return packed.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestArchivesAreUnpacked(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	// The filler keeps the token from being stored as it is.
	leak := "a\n" + githubToken(1) + "\n" + strings.Repeat("filler ", 99)
	tgz := gzipped(t, tarred(t, "./a.txt", "a\n", "./conf/b.txt", leak))
	for name, c := range map[string]struct{ before, after, want string }{
		"zip":             {"", zipped(t, "a.txt", "a\n", "b.txt", leak), "b.txt github-pat:2"},
		"tar":             {"", tarred(t, "b.txt", leak), "b.txt github-pat:2"},
		"gzip":            {"", gzipped(t, leak), " github-pat:2"},
		"nested":          {"", zipped(t, "lib/x.tgz", tgz), "lib/x.tgz/conf/b.txt github-pat:2"},
		"by name":         {"", zipped(t, "app/.env", "A=1\n"), "app/.env secret-name:0"},
		"cut off":         {"", tgz[:len(tgz)-9], "conf/b.txt github-pat:2"},
		"text at the end": {"", tarred(t, "a.txt", "a") + leak, " github-pat:2"},
		"only its start":  {"", "PK\x03\x04" + leak, " unread-archive:0,  github-pat:2"},
		"clean":           {"", zipped(t, ".env.example", "A=1\n", "a.txt", unbreak("10¦.12.4.77")), ""},
		"packed again":    {zipped(t, ".env", leak), zipped(t, "new.txt", "new\n", ".env", leak), ""},
	} {
		var got []string
		for _, f := range added(t, scanner, "a.bundle", c.before, c.after) {
			got = append(got, fmt.Sprintf("%s %s:%d", f.Member, f.Rule, f.Line))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: found %q, want %q", name, got, c.want)
		}
	}
}

func TestEveryArchiveIsReadOrReported(t *testing.T) {
	var packed bytes.Buffer
	w, err := xz.NewWriter(&packed)
	must(t, err)
	_, err = io.WriteString(w, tarred(t, "a.txt", "a\nsee "+phrase+"\n"))
	must(t, errors.Join(err, w.Close()))
	// The same two lines. Go has no writer for this format.
	const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x8e\x7e\xaa\xef\x00\x00\x02\xd1\x80\x00\x10\x40\x02\x2e\x04\xd8\x00\x20\x00\x31\x03\x40\xd0\x22\x1b\x49\xe9\xa6\x96\x0e\x40\x52\x69\x4e\x36\x3f\x46\x1f\xad\x68\xbb\x92\x29\xc2\x84\x84\x73\xf5\x57\x78"
	// The flags and the method of a zip file's member are at 8 and 10 in its directory.
	zipWith := func(at int, b byte) string {
		content := []byte(zipped(t, "a.txt", "a\n"))
		content[bytes.Index(content, []byte("PK\x01\x02"))+at] = b
		return string(content)
	}
	const unread = scan.RuleUnreadArchive + ":0"
	for name, c := range map[string]struct{ content, want string }{
		"xz":                {packed.String(), "known-value:2"},
		"bzip2":             {bzipped, "known-value:2"},
		"damaged xz":        {packed.String()[:40], unread},
		"damaged bzip2":     {bzipped[:30], unread},
		"zstd":              {"\x28\xb5\x2f\xfd\x04", unread},
		"7z inside a zip":   {zipped(t, "a.7z", "7z\xbc\xaf\x27\x1c"), unread},
		"a locked member":   {zipWith(8, 1), unread},
		"an unknown method": {zipWith(10, 14), unread},
		"a font":            {"wOF2\x00\x01\x00\x00", ""},
	} {
		expect(t, name, added(t, knowing(t, "PASSWORD="+phrase), "a", "", c.content), c.want)
	}
}

func TestArchivesPastALimitAreReported(t *testing.T) {
	deep := "a\n"
	for range 5 {
		deep = zipped(t, "inner.zip", deep)
	}
	expect(t, "five layers", added(t, newScanner(t, scan.Options{}), "a.zip", "", deep), "")
	megabyte := strings.Repeat("\x00", 1<<20)
	for want, content := range map[string]string{
		"over 5 layers":      gzipped(t, deep),
		"to over 128 MB":     strings.Repeat(gzipped(t, megabyte), 129),
		"has over 64 MB":     "PK\x03\x04" + strings.Repeat(megabyte, 64),
		"over 50000 members": "PK\x03\x04" + strings.Repeat("PK\x01\x02", 51_000),
	} {
		findings := added(t, newScanner(t, scan.Options{}), "a.zip", content, content)
		if len(findings) != 1 || findings[0].Rule != scan.RuleUnreadArchive || !strings.HasSuffix(findings[0].Summary, want) {
			t.Errorf("%s: found %+v", want, findings)
		}
	}
}

func TestConflictMarkers(t *testing.T) {
	set := func(width int) string {
		return strings.Repeat("<", width) + " ours\na\n" + strings.Repeat("=", width) + "\nb\n" + strings.Repeat(">", width) + " theirs\n"
	}
	for name, c := range map[string]struct {
		before, after string
		want          int
	}{
		"a whole set":       {"a\n", "x\n" + set(7), 2},
		"CRLF":              {"", strings.ReplaceAll(set(7), "\n", "\r\n"), 1},
		"wider":             {"", set(32), 1},
		"above a heading":   {"Heading\n=======\n", set(7) + "Heading\n=======\n", 1},
		"already there":     {set(7), set(7) + "more\n", 0},
		"no end":            {"", set(7)[:20], 0},
		"too narrow":        {"", set(6), 0},
		"indented":          {"", " " + set(7), 0},
		"in binary content": {"", set(7) + "\x00", 0},
	} {
		result, err := newScanner(t, scan.Options{}).Compare(scan.Source{Path: "a"}, strings.NewReader(c.before), strings.NewReader(c.after))
		if err != nil || result.ConflictLine != c.want {
			t.Errorf("%s: line %d, %v; want %d", name, result.ConflictLine, err, c.want)
		}
	}
}

// FuzzLayers checks that no damage makes a decoder fail or panic.
func FuzzLayers(f *testing.F) {
	for _, seed := range []string{
		database("a", "b"), zipped(f, "a", "b"), gzipped(f, tarred(f, "a", "b")), base64Of(privateKey(1)[:90]), `"a\"\u0041\`,
		"kind: Secret\ndata:\n a: b\n", "password=",
	} {
		f.Add(seed)
	}
	scanner := newScanner(f, scan.Options{})
	f.Fuzz(func(t *testing.T, content string) {
		added(t, scanner, "a", "", content)
		if findings := added(t, scanner, "a", content, content); len(findings) > 0 && findings[0].Rule != scan.RuleUnreadArchive {
			t.Errorf("nothing was added, yet it found %+v", findings)
		}
	})
}
