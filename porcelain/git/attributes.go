package git

import (
	"context"
	"slices"
	"strings"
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

// Attribute returns a path's value for an attribute, or "set", "unset" or "unspecified".
func (r *Repo) Attribute(ctx context.Context, path, name string) (string, error) {
	out, err := r.output(ctx, "check-attr", "-z", name, "--", path)
	if fields := splitNUL(out); len(fields) == 3 {
		return fields[2], err
	}
	return "", err
}

// Ignored returns those of the paths that an ignore rule matches.
func (r *Repo) Ignored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	// check-ignore takes no :(literal), but "./" keeps a leading colon from being magic.
	dotted := make([]string, len(paths))
	for i, path := range paths {
		dotted[i] = "./" + path
	}
	out, err := r.run(ctx, command{args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, stdin: joinNUL(dotted)})
	if exitStatus(err) == 1 {
		return nil, nil
	}
	ignored := splitNUL(out.stdout)
	for i, path := range ignored {
		ignored[i] = strings.TrimPrefix(path, "./")
	}
	return ignored, err
}
