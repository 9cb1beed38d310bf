package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
)

// Scanned is what one change adds.
type Scanned struct {
	git.Change
	scan.Result
	// Size is that of the new blob, if it was read.
	Size int64
}

// Scan scans the new names and added lines of changes. It is the one way
// from git's objects to the scanner, and streams, so memory does not grow with the change.
func (s *Screener) Scan(ctx context.Context, scanner *scan.Scanner, changes []git.Change, found func(Scanned)) error {
	isBlob := func(entry git.Entry) bool { return entry.Exists() && entry.Mode != git.Gitlink }
	addsLines := func(change git.Change) bool { return isBlob(change.New) && change.New.ID != change.Old.ID }
	var ids []git.ID
	for _, change := range changes {
		if addsLines(change) && isBlob(change.Old) {
			ids = append(ids, change.Old.ID)
		}
		if addsLines(change) {
			ids = append(ids, change.New.ID)
		}
	}
	config, err := s.Tree.Config(ctx)
	if err != nil {
		return err
	}
	if err := s.findEncrypted(ctx, changes); err != nil {
		return err
	}
	step := report.Progress{Doing: "scanning", TotalFiles: len(changes)}
	count := func(bytes int) {
		step.Bytes += int64(bytes)
		s.Meter.Show(step)
	}
	defer s.Meter.Show(report.Progress{})
	return s.Tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
		for i, change := range changes {
			step.Files = i
			s.Meter.Show(step)
			source := scan.Source{Path: change.Path, Commit: string(change.Commit)}
			var result scan.Result
			if change.New.Exists() && (!change.Old.Exists() || change.RenamedFrom != "") {
				result.Findings = slices.DeleteFunc(scanner.Name(source), func(f scan.Finding) bool {
					return f.Rule == scan.RuleSecretName && s.encrypted[change.New.ID]
				})
			}
			after := &contentReader{tree: s.Tree, config: config, blobs: blobs, path: change.Path, required: true, count: count}
			if addsLines(change) {
				before := &contentReader{tree: s.Tree, config: config, blobs: blobs, path: change.Path}
				if !isBlob(change.Old) {
					before.content = strings.NewReader("")
				}
				added, err := scanner.Compare(source, before, after)
				_, _ = before.file.Close(), after.file.Close() // Either may be nil.
				if err != nil {
					return fmt.Errorf("cannot scan %s: %w", phrase.Quote(change.Path), err)
				}
				result.Findings, result.ConflictLine = append(result.Findings, added.Findings...), added.ConflictLine
			}
			found(Scanned{change, result, after.blobSize})
		}
		return nil
	})
}
