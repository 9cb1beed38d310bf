package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// byType sorts objects under git's words for them, among which is "missing".
func (r *Repo) byType(ctx context.Context, ids []ID) (map[string][]ID, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, command{
		args:  []string{"cat-file", "--buffer", "--batch-check=%(objectname) %(objecttype)"},
		stdin: joinLines("", slices.Compact(slices.Sorted(slices.Values(ids)))),
	})
	objects := map[string][]ID{}
	for line := range strings.Lines(string(out.stdout)) {
		id, kind, _ := strings.Cut(strings.TrimSpace(line), " ")
		objects[kind] = append(objects[kind], ID(id))
	}
	return objects, err
}

// Missing returns those of the objects that the repository lacks, sorted.
func (r *Repo) Missing(ctx context.Context, ids []ID) ([]ID, error) {
	objects, err := r.byType(ctx, ids)
	return objects["missing"], err
}

// Anchor returns one object from which all the given ones can be reached.
func (r *Repo) Anchor(ctx context.Context, ids []ID) (ID, error) {
	if len(ids) == 1 {
		return ids[0], nil
	}
	objects, err := r.byType(ctx, ids)
	if err != nil {
		return "", err
	}
	var entries []string
	for kind, mode := range map[string]string{"blob": "100644", "tree": "040000"} {
		for _, id := range objects[kind] {
			entries = append(entries, fmt.Sprintf("%s %s %s\t%[3]s", mode, kind, id))
		}
	}
	tree, err := r.id(ctx, command{args: []string{"mktree", "-z"}, stdin: joinNUL(entries)})
	if err != nil {
		return "", err
	}
	return r.throwaway(ctx, "hermes-git: a move is under way", tree, objects["commit"]...)
}
