package git

import "context"

// FilesNamed lists the files whose names match a glob, whether they are tracked, ignored or neither.
// It enters no ignored folder, and is faster than Status since it looks at no file.
func (r *Repo) FilesNamed(ctx context.Context, globs ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	for _, glob := range globs {
		args = append(args, "--exclude=!"+glob, "--exclude="+glob+"/")
	}
	return r.records(ctx, command{args: append(append(args, "--"), globs...)})
}
