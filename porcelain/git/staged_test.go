package git

import "testing"

func TestCompareIndexRemembersOnlyTheSameCommitAndIndex(t *testing.T) {
	for change, wantStaged := range map[string]int{
		"echo 1 >f; git add f":                           1,
		"git reset -q --soft HEAD^":                      2,
		"git add -N draft":                               1,
		"cp .git/index ~; git rm -q f; cp ~/index .git/": 0,
	} {
		s := newSandbox(t, "")
		s.must("echo 2 | tee g >a/g; git commit -qam second; touch draft")
		compare := func(r *Repo) int {
			head, _ := s.Head(t.Context())
			staged, _, err := r.CompareIndex(t.Context(), s.cache(), head.Commit)
			if err != nil {
				t.Fatalf("with %s: %v", change, err)
			}
			return len(staged)
		}
		withoutGit := s.RunBy(Runner{})
		if first, again := compare(s.Repo), compare(withoutGit); first != 0 || again != 0 {
			t.Errorf("got %d and %d staged files in a clean index", first, again)
		}
		s.must(change)
		if got := compare(s.Repo); got != wantStaged {
			t.Errorf("after %s: got %d staged files, want %d", change, got, wantStaged)
		}
	}
}
