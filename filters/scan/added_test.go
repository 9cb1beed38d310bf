package scan_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/hermes-git/hermes-git/filters/scan"
)

func utf16(t testing.TB, order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestOnlyAddedLinesCount(t *testing.T) {
	token, filler := githubToken(1)+"\n", strings.Repeat("some words\n", 20000)
	key := strings.SplitAfter(privateKey(1), "\n")
	lastLineChanged := strings.Join(key[:50], "") + madeUp(9, 64, alnum) + "\n" + key[51]
	for name, c := range map[string]struct{ before, after, want string }{
		"unchanged":          {token, token, ""},
		"removed":            {token, "", ""},
		"next to an old one": {token, "a\n" + token + "b\n", ""},
		"moved":              {token + "a\n", "a\n" + token, ""},
		"copied":             {token, token + token, "github-pat:2"},
		"edited":             {token, "# " + token, "github-pat:1"},
		"new line ends":      {"a\n" + githubToken(1), "a\r\n" + githubToken(1) + "\r\n", ""},
		"new encoding":       {token, utf16(t, unicode.LittleEndian, unicode.UseBOM, token), ""},
		"far down":           {filler, filler + token, "github-pat:20001"},
		"key body replaced":  {privateKey(1), privateKey(2), "private-key:1"},
		"key's end replaced": {privateKey(1), lastLineChanged, "private-key:1"},
		"text after a key":   {privateKey(1), privateKey(1) + "a\n", ""},
		// The old key's first and last lines are the second copies now.
		"key above a key": {privateKey(1), privateKey(2) + privateKey(1), "private-key:1 private-key:53"},
		"under a name":    {"auth:\n", "auth:\n  password=" + madeUp(1, 20, alnum) + "\n", "generic-api-key:2"},
		"value on a line": {"password:\n  none\n", "password:\n  " + madeUp(1, 20, alnum) + "\n", "generic-api-key:2"},
	} {
		expect(t, name, added(t, newScanner(t, scan.Options{}), "a.txt", c.before, c.after), c.want)
	}
}

func TestNoEncodingHidesAToken(t *testing.T) {
	text := "héllo\r\n" + tokensByRule()["stripe-access-token"] + "\r\n"
	for name, content := range map[string]string{
		"UTF-8 mark":        "\xef\xbb\xbf" + text,
		"UTF-16LE":          utf16(t, unicode.LittleEndian, unicode.UseBOM, text),
		"UTF-16BE":          utf16(t, unicode.BigEndian, unicode.UseBOM, text),
		"unmarked UTF-16LE": utf16(t, unicode.LittleEndian, unicode.IgnoreBOM, text),
		"unmarked UTF-16BE": utf16(t, unicode.BigEndian, unicode.IgnoreBOM, text),
		"false LE mark":     "\xff\xfe" + text,
		"false BE mark":     "\xfe\xff." + text,
		"ASCII appended":    utf16(t, unicode.LittleEndian, unicode.UseBOM, "a") + text,
		"binary":            unbreak("\x00\x01\xff 10¦.12.4.77 ") + text,
	} {
		expect(t, name, added(t, newScanner(t, scan.Options{}), "a.dat", "", content), "stripe-access-token:2")
	}
}

func TestWindowsMissAndRepeatNothing(t *testing.T) {
	scanner := newScanner(t, scan.Options{})
	const window, overlap = 1 << 20, 64 << 10
	for _, edge := range []int{window - overlap - 2048, window - overlap, window} {
		for _, shift := range []int{-41, -20, 0, 1} {
			long := strings.Repeat(" ", edge+shift) + githubToken(1) + strings.Repeat(" ", 2*overlap)
			expect(t, "one line", added(t, scanner, "a", "", long), "github-pat:1")
			short := strings.Repeat("\n", edge+shift) + privateKey(1) + strings.Repeat("\n", 2*overlap)
			expect(t, "many lines", added(t, scanner, "a", "", short), fmt.Sprint("private-key:", edge+shift+1))
		}
	}
}

func TestManyFindingsHideNoOther(t *testing.T) {
	scanner := newScanner(t, scan.Options{Allowlist: []byte(githubToken(1))})
	text := strings.Repeat(unbreak("10¦.12.4.77 ")+githubToken(1)+"\n", 3000) + githubToken(2)
	findings := added(t, scanner, "a", "", text)
	if len(findings) != 2001 {
		t.Fatalf("kept %d findings, want 2001", len(findings))
	}
	expect(t, "last", findings[2000:], "github-pat:3001")
}

func TestReadErrorsAreErrors(t *testing.T) {
	broken := errors.New("broken")
	for _, start := range []string{"", "a", "half a li", "\xff\xfea"} {
		failing := func() io.Reader { return io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken)) }
		for _, streams := range [][2]io.Reader{{failing(), strings.NewReader("")}, {nil, failing()}} {
			if _, err := newScanner(t, scan.Options{}).Added(scan.Source{}, streams[0], streams[1]); !errors.Is(err, broken) {
				t.Errorf("after %q: got %v", start, err)
			}
		}
	}
}

func TestBothContentsMayShareAPipe(t *testing.T) {
	before := githubToken(1) + "\n"
	pipe := strings.NewReader(before + before + githubToken(2))
	findings, err := newScanner(t, scan.Options{}).Added(scan.Source{}, io.LimitReader(pipe, int64(len(before))), pipe)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "shared", findings, "github-pat:2")
}

func FuzzAdded(f *testing.F) {
	for _, seed := range []string{"", "\xff\xfe", "\xfe\xff\x00", "a\x00b\x00", "a://b:", "/home/", "+1 (", "a@b.", "key = ", privateKey(1)[:200]} {
		f.Add("a\n", seed)
	}
	scanner := newScanner(f, scan.Options{Username: "someone-else"})
	f.Fuzz(func(t *testing.T, before, after string) {
		expect(t, "no change", added(t, scanner, "a", after, after), "")
		// Whatever precedes it, a new token is found, and however the input arrives.
		after += "\n" + githubToken(77) + "\n"
		findings := added(t, scanner, "a", before, after)
		if !strings.Contains(before, githubToken(77)) && !strings.Contains(brief(findings), "github-pat") {
			t.Errorf("the token is hidden: %v", findings)
		}
		slow, err := scanner.Added(scan.Source{Path: "a"}, iotest.OneByteReader(strings.NewReader(before)), iotest.OneByteReader(strings.NewReader(after)))
		if err != nil || !slices.Equal(slow, findings) {
			t.Errorf("byte by byte: %v, %v; at once: %v", slow, err, findings)
		}
	})
}
