package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
)

// MainTop returns the top of the repository's main worktree, or the repository itself if it is bare.
func (r *Repo) MainTop() string {
	if r.Dir == r.commonDir {
		return r.Top
	}
	return strings.TrimSuffix(filters.RealPath(r.commonDir), "/.git")
}

// Superproject returns the worktree that has this one as a submodule. It starts no process.
func (r *Repo) Superproject() (*Repo, bool) {
	// git keeps a submodule's directory in its parent's. One that was cloned in place is known by .gitmodules.
	parent, nested := r.runner.Discover(filepath.Dir(r.Top))
	if !nested || parent.Top == r.Top {
		return nil, false
	}
	if strings.HasPrefix(r.Dir, filepath.Join(parent.Dir, "modules")+"/") {
		return parent, true
	}
	path, _ := filepath.Rel(parent.Top, r.Top)
	for line := range strings.Lines(readLine(filepath.Join(parent.Top, ".gitmodules"))) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" && strings.Trim(value, " \t\r\n\"") == path {
			return parent, true
		}
	}
	return nil, false
}

// BranchesInUse maps each branch that a worktree has checked out to that worktree's top.
func (r *Repo) BranchesInUse(ctx context.Context) (map[string]string, error) {
	out, err := r.output(ctx, "worktree", "list", "--porcelain", "-z")
	tops, top := map[string]string{}, ""
	for _, record := range splitNUL(out) {
		if path, ok := strings.CutPrefix(record, "worktree "); ok {
			top = path
		} else if branch, ok := strings.CutPrefix(record, "branch "+BranchRef("")); ok {
			tops[branch] = top
		}
	}
	return tops, err
}

// OtherWorktrees opens the repository's linked worktrees, less this one and those that are gone.
func (r *Repo) OtherWorktrees() (others []*Repo) {
	for _, dir := range r.OtherDirs() {
		if link := readLine(filepath.Join(dir, "gitdir")); link != "" {
			if other, ok := r.runner.Open(filepath.Dir(filters.Absolute(dir, link))); ok {
				others = append(others, other)
			}
		}
	}
	return others
}

// OtherDirs lists the git directories of the repository's other worktrees.
func (r *Repo) OtherDirs() []string {
	dirs := []string{r.commonDir}
	linked, _ := os.ReadDir(filepath.Join(r.commonDir, "worktrees"))
	for _, entry := range linked {
		dirs = append(dirs, filepath.Join(r.commonDir, "worktrees", entry.Name()))
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return dir == r.Dir })
}

// HasWorktree reports whether the folder of a linked worktree is still there, given its git directory.
func HasWorktree(gitDir string) bool {
	link := readLine(filepath.Join(gitDir, "gitdir"))
	return link != "" && exists(filters.Absolute(gitDir, link))
}

// WorktreeOf returns the top of the worktree that has branch checked out, or "".
func (r *Repo) WorktreeOf(ctx context.Context, branch string) (string, error) {
	tops, err := r.BranchesInUse(ctx)
	return tops[branch], err
}
