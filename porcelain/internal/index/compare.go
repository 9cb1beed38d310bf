package index

import (
	"errors"
	"iter"
	"os"

	"golang.org/x/sys/unix"

	"github.com/hermes-git/hermes-git/porcelain/internal/blob/objectid"
	"github.com/hermes-git/hermes-git/porcelain/internal/parallel"
)

// attributesFile is the name of the files that can give a path a filter.
const attributesFile = ".gitattributes"

const (
	// Beyond these, hashing is left to git.
	largestHashed = 1 << 20
	mostHashed    = 200
)

// comparison is how git is set to compare a file with its entry.
type comparison struct {
	// FileMode is core.fileMode.
	FileMode bool `json:"file_mode"`
	// Converts is true if something outside the index may give a file a filter or an end-of-line rule.
	Converts bool `json:"converts"`
}

type finding byte

const (
	same finding = iota
	differs
	missing
	unsure
	contentDecides
)

// HiddenEdits lists the paths that git is set to overlook, and whose files may differ from their entries or are gone.
func (x *Index) HiddenEdits(top string) (edited, gone []string) {
	findings := x.statAll(&x.Overlooked, top, comparison{})
	for i, f := range findings {
		if f == missing {
			gone, findings[i] = append(gone, string(x.Overlooked.at(i).Path)), same
		}
	}
	changed, doubtful := compare(&x.Overlooked, top, findings, false)
	for _, e := range append(changed, doubtful...) {
		edited = append(edited, string(e.Path))
	}
	return edited, gone
}

// compare returns the entries whose files have changed, and those that git must be asked about.
func compare(entries *Entries, top string, findings []finding, converts bool) (changed, doubtful []Entry) {
	toHash := mostHashed
	if converts {
		toHash = 0
	}
	for i, f := range findings {
		if f == contentDecides && toHash > 0 {
			f, toHash = byContent(top, entries.at(i)), toHash-1
		}
		if f == differs || f == missing {
			changed = append(changed, entries.at(i))
		} else if f != same {
			doubtful = append(doubtful, entries.at(i))
		}
	}
	return changed, doubtful
}

// statAll uses every processor, since nearly all of its time is the kernel's.
func (x *Index) statAll(entries *Entries, top string, s comparison) []finding {
	findings, written := make([]finding, entries.Len()), x.info.ModTime().Unix()
	_ = parallel.Shares(len(findings), func(taken iter.Seq[int]) error {
		folders := newCursor(top)
		defer folders.close()
		var stat unix.Stat_t
		for i := range taken {
			e := entries.at(i)
			if err := folders.lstat(e.Path, &stat); err == nil {
				findings[i] = byStat(e, &stat, written, s)
			} else if findings[i] = unsure; errors.Is(err, unix.ENOENT) {
				findings[i] = missing
			}
		}
		return nil
	})
	return findings
}

// byStat compares a file with its entry in an index that was written in a given second.
func byStat(e Entry, stat *unix.Stat_t, written int64, s comparison) finding {
	kind, mode := e.Mode()&unix.S_IFMT, modeOf(stat.Mode)
	// git records a size of zero where it does not trust the rest.
	sizeKnown := e.field(sizeField) != 0
	// As new as the index, a file can have changed again and kept its timestamps.
	sameSeconds := int64(e.field(mtimeField)) < written && e.field(inodeField) == uint32(stat.Ino) &&
		e.field(mtimeField) == uint32(stat.Mtim.Sec) && e.field(ctimeField) == uint32(stat.Ctim.Sec)
	sameNanos := e.field(mtimeNanosField) == uint32(stat.Mtim.Nsec) && e.field(ctimeNanosField) == uint32(stat.Ctim.Nsec)
	switch {
	case mode&unix.S_IFMT != kind:
	case kind == unix.S_IFREG && s.FileMode && (e.Mode()^mode)&unix.S_IXUSR != 0, sizeKnown && e.field(sizeField) != uint32(stat.Size):
		return differs
	case sizeKnown && sameSeconds && sameNanos, stat.Size == 0 && objectid.Of(nil, e.ID()) == e.ID():
		return same
	case sizeKnown && sameSeconds: // Whether git notices depends on how it was built.
	case kind == unix.S_IFREG && stat.Size <= largestHashed:
		return contentDecides
	}
	return unsure
}

// modeOf evens out the systems' types.
func modeOf[T uint16 | uint32](mode T) uint32 { return uint32(mode) }

func byContent(top string, e Entry) finding {
	switch content, err := os.ReadFile(top + "/" + string(e.Path)); {
	case err != nil:
		return unsure
	case objectid.Of(content, e.ID()) == e.ID():
		return same
	}
	return differs
}
