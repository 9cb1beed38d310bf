package move

import (
	"errors"
	"testing"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/internal/hold"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/internal/track"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
	"github.com/hermes-git/hermes-git/test/gittest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// scene is on main, and has the intent to move to a commit that no ref leads to, which changes a and adds b.
type scene struct {
	*gittest.Repo
	mover  *Mover
	intent ledger.MoveIntent
}

func newScene(t *testing.T) scene {
	t.Parallel()
	repo := gittest.New(t, "seq 9 >a; echo c >c")
	repo.Sh("echo theirs >>a; echo b >b; git add -A; git commit -qm theirs")
	intent := ledger.MoveIntent{Branch: "main", From: repo.ID("HEAD^"), To: repo.ID("HEAD")}
	repo.Sh("git reset -q --hard HEAD^; rm .git/ORIG_HEAD; git reflog expire --expire=now --all")
	locked, unlock, err := worktree.New(repo.Repo, hold.Rules{}).Lock(t.Context(), time.Second)
	must(t, err)
	t.Cleanup(unlock)
	reporter := report.New(phrase.Hints{Top: repo.Top}, &session.Current{Session: &ledger.Session{}}, true, nil)
	reporter.DryRun()
	return scene{repo, &Mover{Tree: locked, Tracker: &track.Tracker{Tree: locked.Worktree}, Reporter: reporter}, intent}
}

func (s scene) plans(t *testing.T) map[string]Plan {
	changes, err := s.mover.Tree.Between(t.Context(), s.intent.From, s.intent.To)
	must(t, err)
	steps := TransitionsOf(changes)
	return map[string]Plan{"trees": s.mover.Replay(s.intent), "entries": {Verb: "move", MoveIntent: s.intent, Files: s.mover.Entries(steps), Index: steps}}
}

// expect compares the subjects of main, what is uncommitted, and the first and last line of a. Nothing may be left of the intent.
func (s scene) expect(t *testing.T, want string, needsPerson bool) {
	t.Helper()
	l, err := s.mover.Tree.Store.Read(t.Context())
	must(t, err)
	got := s.Sh(`echo $(git log --format=%s main) / $(git status --short | tr ' ' .) / $(sed -n '1p;$p' a) $(git for-each-ref refs/hermes-git)`)
	if told := s.mover.Reporter.Report; got != want || l.Intent != nil || told.NeedsPerson != needsPerson {
		t.Errorf("got %q, want %q; the intent is %v, and the notes are %v", got, want, l.Intent, told.Notes)
	}
}

func TestAKilledMove(t *testing.T) {
	const addLine, mine = "echo mine | cat - a >new; mv new a", "git commit -qm mine --allow-empty "
	for _, tt := range []struct {
		name, step string
		// wrote is true if the kill came after the files.
		wrote           bool
		meanwhile, want string
		needsPerson     bool
	}{
		{"before it began", "trees", false, "git prune", "theirs first / / 1 theirs", false},
		{"after the files", "trees", true, "git prune", "theirs first / / 1 theirs", false},
		{"edited after the files", "trees", true, addLine, "theirs first / .M.a / mine theirs", false},
		{"edited and staged before the files", "trees", false, addLine + "; echo mine >b; git add -A", "first / M..a A..b / mine 9", true},
		{"another file committed", "trees", true, mine + "c", "mine first / / 1 9", true},
		{"its files committed", "trees", true, mine, "mine first / / 1 theirs", true},
		{"after the files", "entries", true, "git prune", "theirs first / / 1 theirs", false},
		{"edited before the files", "entries", false, addLine, "theirs first / .M.a / mine theirs", false},
		{"edited and staged", "entries", false, addLine + "; git add a", "theirs first / M..a / mine theirs", false},
		{"edited so as to clash", "entries", false, "echo mine >>a", "first / .M.a / 1 mine", true},
		{"an ignored file in the way", "entries", false, "echo b >.git/info/exclude; echo mine >b", "first / / 1 9", true},
		{"another branch checked out", "entries", true, "git switch -qc other", "first / / 1 9", true},
		{"its objects lost", "entries", false, "git update-ref -d $(git for-each-ref --format='%(refname)' refs/hermes-git); git prune", "first / / 1 9", true},
	} {
		t.Run(tt.step+"/"+tt.name, func(t *testing.T) {
			s := newScene(t)
			plan := s.plans(t)[tt.step]
			must(t, s.mover.Tree.Intend(t.Context(), ledger.Intent{Move: &s.intent}))
			must(t, s.mover.pin(t.Context(), plan.objects()))
			if tt.wrote {
				must(t, plan.Files.Forward(t.Context(), false))
			}
			s.Sh(tt.meanwhile)
			must(t, s.mover.Finish(t.Context(), plan))
			s.expect(t, tt.want, tt.needsPerson)
		})
	}
}

func TestARefusedSwapTakesAllBack(t *testing.T) {
	for _, step := range []string{"trees", "entries"} {
		t.Run(step, func(t *testing.T) {
			s := newScene(t)
			s.Sh(`hook=.git/hooks/reference-transaction; printf '#!/bin/sh\n! grep -q refs/heads/main\n' >$hook; chmod +x $hook`)
			if err := s.mover.Run(t.Context(), ledger.Intent{Move: &s.intent}, s.plans(t)[step]); !errors.As(err, new(*Failure)) {
				t.Errorf("got %v", err)
			}
			s.expect(t, "first / / 1 9", false)
		})
	}
}

func TestAStepBackIsNotTakenForDone(t *testing.T) {
	s := newScene(t)
	s.Sh("git merge -q " + string(s.intent.To) + "; git commit -qm mine --allow-empty")
	back := Plan{MoveIntent: ledger.MoveIntent{Branch: "main", From: s.intent.To, To: s.intent.From}}
	if moved, err := s.mover.hasMoved(t.Context(), back); err != nil || moved {
		t.Errorf("got %v, %v", moved, err)
	}
}
