package git

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
	"github.com/hermes-git/hermes-git/porcelain/internal/index"
)

// CompareIndex is Staged without renames, and also reports whether any path is unmerged. Given a file of
// CachedStatus, it starts no git for the last commit and index that were found to have the same files.
func (r *Repo) CompareIndex(ctx context.Context, cacheFile string, base ID) (staged []Change, unmerged bool, err error) {
	before, _ := os.Stat(r.indexFile())
	record := r.nothingStagedRecord(cacheFile, base)
	if record.isStored() {
		return nil, false, nil
	}
	out, err := r.onTrees(ctx, slices.Concat([]string{"diff-index", "--cached", string(NoRenames)}, rawDiff), base)
	if err != nil {
		return nil, false, err
	}
	if now, _ := os.Stat(r.indexFile()); len(out) == 0 && unchanged(before, now) {
		record.store()
	}
	return parseRawRecords(out)
}

// nothingStagedRecord names a commit and an index. The zero record is for a pair that cannot be recognised again.
type nothingStagedRecord struct{ file, text string }

func (r *Repo) nothingStagedRecord(cacheFile string, commit ID) nothingStagedRecord {
	checksum := index.ChecksumOf(r.indexFile(), commit.Size())
	if cacheFile == "" || len(checksum) == 0 {
		return nothingStagedRecord{}
	}
	return nothingStagedRecord{cacheFile + ".level", fmt.Sprintf("%s %x", commit, checksum)}
}

func (n nothingStagedRecord) isStored() bool { return n.file != "" && readLine(n.file) == n.text }

// store reports no failure, which costs only time.
func (n nothingStagedRecord) store() {
	if n.file != "" {
		_ = atomicfile.WriteFleeting(n.file, []byte(n.text))
	}
}
