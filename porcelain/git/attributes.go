package git

import (
	"context"
	"slices"
)

// WithAttribute returns those of the paths for which an attribute is set or true.
func (r *Repo) WithAttribute(ctx context.Context, name string, paths []string) (marked []string, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, command{args: []string{"check-attr", "-z", "--stdin", name}, stdin: joinNUL(paths)})
	for record := range slices.Chunk(splitNUL(out.stdout), 3) {
		if len(record) == 3 && (record[2] == "set" || record[2] == "true") {
			marked = append(marked, record[0])
		}
	}
	return marked, err
}
