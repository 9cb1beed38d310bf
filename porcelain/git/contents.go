package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// EntriesAt returns those of the paths that are files in a commit.
func (r *Repo) EntriesAt(ctx context.Context, commit ID, paths []string) (map[string]Entry, error) {
	const pathsPerProcess = 500
	entries := map[string]Entry{}
	if commit == "" {
		return entries, nil
	}
	for some := range slices.Chunk(paths, pathsPerProcess) {
		out, err := r.run(ctx, command{args: append([]string{"ls-tree", "-z", string(commit), "--"}, some...), env: []string{"GIT_LITERAL_PATHSPECS=1"}})
		if err != nil {
			return nil, err
		}
		for _, record := range splitNUL(out.stdout) {
			info, path, _ := strings.Cut(record, "\t")
			if fields := strings.Fields(info); len(fields) == 3 && fields[1] == "blob" {
				entries[path] = parseEntry(fields[0], fields[2])
			}
		}
	}
	return entries, nil
}

// Export writes entries into an empty directory as a checkout would, through the user's filters, and returns the
// folder that has them. A file that git cannot write is missing there. cat-file --filters would be one process
// less, but in batch mode git 2.39 gives the unfiltered sizes.
func (r *Repo) Export(ctx context.Context, entries map[string]Entry, dir string) (string, error) {
	private, files := r.UsingIndex(filepath.Join(dir, "index")), filepath.Join(dir, "files")
	if err := private.SetEntries(ctx, entries); err != nil || len(entries) == 0 {
		return files, err
	}
	_, err := private.run(ctx, command{args: []string{"checkout-index", "--all", "--prefix=" + files + "/"}})
	if exitStatus(err) > 0 {
		err = nil
	}
	return files, err
}

// NamesIn lists what is directly in some of a commit's folders. Each ends in a slash, but for "." as the top.
func (r *Repo) NamesIn(ctx context.Context, commit ID, folders []string) ([]string, error) {
	out, err := r.output(ctx, append([]string{"ls-tree", "-z", "--name-only", string(commit), "--"}, folders...)...)
	return splitNUL(out), err
}

// FilesAt returns the content of those of the named files that a commit has.
func (r *Repo) FilesAt(ctx context.Context, commit ID, names ...string) (map[string][]byte, error) {
	entries, err := r.EntriesAt(ctx, commit, names)
	files := map[string][]byte{}
	for name, entry := range entries {
		if err == nil && entry.Mode.IsFile() {
			files[name], err = r.Blob(ctx, entry.ID)
		}
	}
	return files, err
}

// Mentions reports whether any file of a revision holds a text of one line. The text
// goes to git's input, since it may be a secret, and anyone can see a command line.
func (r *Repo) Mentions(ctx context.Context, revision, text string) (bool, error) {
	return r.ask(ctx, command{
		args:  []string{"grep", "--quiet", "--fixed-strings", "--no-recurse-submodules", "-f", "-", revision, "--"},
		stdin: []byte(text + "\n"),
	})
}
