// Command demoforge is the forge of scripts/demo: the tests' stand-in for GitHub, over a bare repository.
// It prints its address and its token, runs test.sh on each commit, and takes the review's comments from a JSON file.
//
// Usage: demoforge REPOSITORY COMMENTS
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/hermes-git/hermes-git/test/forgetest"
)

const (
	findTip = `git rev-parse "$1"`
	runTest = `dir=$(mktemp -d); trap 'rm -rf "$dir"' EXIT; git archive "$1" | tar -xC "$dir" && cd "$dir" && sh test.sh`
	squash  = `git update-ref refs/heads/main "$(git commit-tree -p main -m "$2" "$(git merge-tree --write-tree main "$1")")"`
)

type untilKilled struct{}

func (untilKilled) Cleanup(func())    {}
func (untilKilled) Error(args ...any) { log.Println(args...) }

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: demoforge REPOSITORY COMMENTS")
	}
	server := forgetest.Start(untilKilled{}, "github")
	server.Do(func(state *forgetest.State) {
		state.Writers, state.Methods = []string{"reviewer"}, []string{"squash"}
		state.Tip = func(branch string) string {
			commit, _ := sh(findTip, branch)
			catchUp(state, commit)
			return commit
		}
		state.Merge = func(branch, _ string) {
			if said, err := sh(squash, branch, state.Pulls[0].Title+" (#1)"); err != nil {
				log.Fatal(said)
			}
		}
	})
	fmt.Println(server.Page, server.Token)
	select {}
}

func catchUp(state *forgetest.State, commit string) {
	if state.Checks[commit] == nil {
		check := forgetest.Check{Name: "test", State: "success"}
		if said, err := sh(runTest, commit); err != nil {
			check.State, check.Log = "failure", said
		}
		state.Checks[commit] = []forgetest.Check{check}
	}
	if comments, err := os.ReadFile(os.Args[2]); err == nil && json.Unmarshal(comments, &state.Comments) != nil {
		log.Fatal("the comments are no JSON")
	}
}

func sh(script string, args ...string) (string, error) {
	command := exec.Command("sh", append([]string{"-c", script, "sh"}, args...)...)
	command.Dir = os.Args[1]
	said, err := command.CombinedOutput()
	return strings.TrimSpace(string(said)), err
}
