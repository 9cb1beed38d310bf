package porcelain_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/hermes-git/hermes-git/porcelain"
)

// The manual shows this call: commit one folder, through the filters.
func ExampleEngine_CommitTurn() {
	home, shop := newShop()
	defer os.RemoveAll(home)

	options := porcelain.DefaultOptions()
	options.Git.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	options.Scope.Roots = []string{shop}
	options.Scope.Workspaces = []string{home} // Temporary folders are otherwise never synced.
	options.StateDir = filepath.Join(home, "state")
	result, err := porcelain.New(options).CommitTurn(context.Background(), porcelain.Caller{Dir: shop},
		porcelain.CommitOptions{Paths: []string{"docs"}})
	if err != nil {
		fmt.Println(err)
		return
	}

	report := result.Worktrees[0]
	fmt.Println(len(report.Commits), "commit on", report.Branch, "without", report.Held[0].Path)
	// Output: 1 commit on main without docs/.env
}

func newShop() (home, shop string) {
	home, err := os.MkdirTemp("", "example")
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	if err != nil {
		log.Fatal(err)
	}
	setUp := exec.Command("sh", "-ec", `git init -qb main shop; cd shop; mkdir docs; echo Welcome >docs/index.md; echo A=1 >docs/.env
		git config user.name Bot; git config user.email bot@example.com`)
	setUp.Dir, setUp.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	if output, err := setUp.CombinedOutput(); err != nil {
		log.Fatal(err, string(output))
	}
	return home, filepath.Join(home, "shop")
}
