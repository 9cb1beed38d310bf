package worktree

import (
	"context"
	"io"
	"os"

	"github.com/hermes-git/hermes-git/filters"
)

// ByProducts picks out the lockfiles, test snapshots and generated files. It asks git only about those that do not say so themselves.
func (w *Worktree) ByProducts(ctx context.Context, paths []string) (map[string]bool, error) {
	found := map[string]bool{}
	var others []string
	for _, path := range paths {
		if found[path] = filters.ByProductName(path) || filters.SaysGenerated(startOf(w.File(path))); !found[path] {
			others = append(others, path)
		}
	}
	marked, err := w.Repo.WithAttribute(ctx, "linguist-generated", others)
	for _, path := range marked {
		found[path] = true
	}
	return found, err
}

func startOf(file string) []byte {
	const enough = 4 << 10
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer content.Close()
	start, _ := io.ReadAll(io.LimitReader(content, enough))
	return start
}
