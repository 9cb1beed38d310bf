package browse

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/finalize"
)

// reader returns a version of one of a turn's files, if there is a copy.
type reader func(path string, version timeline.Version) (timeline.Content, bool)

// read calls use with a turn as it is now, and a way to its contents.
func (b *Browser) read(ctx context.Context, entry *Entry, use func(*Entry, reader)) error {
	drafts := b.draftsOf(entry.ID)
	if len(drafts) == 0 {
		use(entry, func(path string, version timeline.Version) (timeline.Content, bool) {
			return b.Store.Content(ctx, entry.Origin, path, version)
		})
		return nil
	}
	net, err := finalize.Compute(ctx, b.Tree, b.Store, entry.Record, drafts)
	if err != nil {
		return err
	}
	defer net.Close()
	use(&Entry{entry.Record, entry.Place, net.Files}, net.Content)
	return nil
}

// Added returns the lines that a turn added to a file, or nil if that is not known.
func (b *Browser) Added(ctx context.Context, entry *Entry, path string) (lines timeline.Lines) {
	_ = b.read(ctx, entry, func(entry *Entry, read reader) {
		for _, file := range entry.Files {
			if string(file.Path) != path {
				continue
			}
			before, hasBefore := read(path, file.Before)
			if after, hasAfter := read(path, file.After); hasBefore && hasAfter {
				lines = timeline.Gained(before.Data, after.Data)
			}
		}
	})
	return lines
}

// Show describes a turn, and with diffs also what it did to each file.
func (b *Browser) Show(ctx context.Context, entry *Entry, diffs bool) (turn Turn, err error) {
	if !diffs {
		return b.Describe(ctx, entry), nil
	}
	err = b.read(ctx, entry, func(entry *Entry, read reader) { turn = b.withDiffs(ctx, entry, read) })
	return turn, err
}

func (b *Browser) withDiffs(ctx context.Context, entry *Entry, read reader) Turn {
	turn := b.Describe(ctx, entry)
	for i, file := range entry.Files {
		shown := &turn.Files[i]
		before, hasBefore := read(string(file.Path), file.Before)
		after, hasAfter := read(string(file.Path), file.After)
		if shown.NoCopy == "" && (!hasBefore || !hasAfter) {
			shown.NoCopy = timeline.Unreadable.Explain()
		}
		shown.Diff = header(string(shown.Path), file) + body(*shown, file, before.Data, after.Data, b.Tree.Redact)
	}
	return turn
}

func header(path string, file timeline.File) string {
	text := fmt.Sprintf("diff --git %s %s\n", phrase.Quote("a/"+path), phrase.Quote("b/"+path))
	switch before, after := file.Before.Mode, file.After.Mode; {
	case before == after:
	case before == 0:
		text += fmt.Sprintf("new file mode %o\n", after)
	case after == 0:
		text += fmt.Sprintf("deleted file mode %o\n", before)
	default:
		text += fmt.Sprintf("old mode %o\nnew mode %o\n", before, after)
	}
	return text
}

// body redacts both texts whole, since a hunk may hold the middle of a key, which nothing would recognise.
func body(shown File, file timeline.File, before, after []byte, redact func(string) string) string {
	switch {
	case shown.NoCopy != "":
		return "No copy: " + shown.NoCopy + "\n"
	case file.Before.OtherPerm(file.After) && bytes.Equal(before, after):
		return fmt.Sprintf("Permissions %o became %o\n", file.Before.Perm, file.After.Perm)
	case file.Before.Same(file.After):
		return "Only what was staged has changed\n"
	case bytes.Equal(before, after):
		return ""
	case file.Private:
		return "Private file, not shown\n"
	case max(len(before), len(after)) > timeline.LargestCopy:
		return "Large files differ\n"
	case timeline.IsBinary(before) || timeline.IsBinary(after):
		return "Binary files differ\n"
	}
	hunks := timeline.Hunks([]byte(redact(string(before))), []byte(redact(string(after))))
	if len(hunks) == 0 {
		return "Only a secret has changed\n"
	}
	name := func(prefix string, version timeline.Version) string {
		if !version.Exists() {
			return "/dev/null"
		}
		return phrase.Quote(prefix + string(shown.Path))
	}
	return fmt.Sprintf("--- %s\n+++ %s\n%s", name("a/", file.Before), name("b/", file.After), strings.ToValidUTF8(string(hunks), "\uFFFD"))
}
