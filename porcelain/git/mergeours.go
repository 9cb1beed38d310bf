package git

import (
	"context"
	"strings"
)

// FavourOurs returns the text files that conflict in a merge as `git merge -X ours` would leave them,
// with our side of each clash and all else of theirs. merge-tree has that option only from git 2.43.
func (r *Repo) FavourOurs(ctx context.Context, merge Merged) (map[string]ID, error) {
	_, conflicts, _, err := r.mergeTree(ctx, []string{noDirectoryRenames}, merge.Ours, merge.Theirs)
	if len(conflicts) == 0 {
		return nil, err
	}
	// Each record is "MODE ID STAGE\tPATH". The stages are the base, ours and theirs, and merge-file wants ours first.
	sides, place := map[string][3]ID{}, map[string]int{"2": 0, "1": 1, "3": 2}
	for _, record := range conflicts {
		entry, path, _ := strings.Cut(record, "\t")
		fields, ids := strings.Fields(entry), sides[path]
		ids[place[fields[2]]] = ID(fields[1])
		sides[path] = ids
	}
	settled := map[string]ID{}
	for path, ids := range sides {
		var texts [3][]byte
		for n, id := range ids {
			if id == "" {
				continue // Both sides have added the file.
			}
			if texts[n], err = r.Blob(ctx, id); err != nil {
				return nil, err
			}
		}
		content, err := r.MergeAround(ctx, texts[0], texts[1], texts[2])
		if err != nil {
			return nil, err
		}
		if settled[path], err = r.StoreBlob(ctx, content); err != nil {
			return nil, err
		}
	}
	return settled, nil
}
