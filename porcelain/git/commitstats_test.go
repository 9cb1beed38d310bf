package git_test

import (
	"reflect"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/test/gittest"
)

func TestARenameChangesNoLine(t *testing.T) {
	repo := gittest.New(t, `seq 20 >old`)
	repo.Sh(`git mv old new; echo a >'z z'; git add .; git commit -qm second`)
	first, second := repo.ID("HEAD^"), repo.ID("HEAD")
	want := map[git.ID]git.CommitStat{first: {Paths: []string{"old"}, Lines: 20}, second: {Paths: []string{"old", "new", "z z"}, Lines: 1}}
	if got, err := repo.CommitStats(t.Context(), []git.ID{second, first}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
