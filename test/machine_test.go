package test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the state machine's first history")
	histories = flag.Uint64("histories", 16, "how many histories the state machine plays, on one seed after another")
	shrinks   = flag.Bool("shrink", true, "leave out of a failing history every step that it fails without")
	favoured  = flag.String("favour", "", "an action that every history of the state machine draws often")
	without   = flag.String("without", "", "the actions that the state machine leaves out, separated by commas")
)

const stepsOfHistory = 24

// An action does nothing in a state that does not allow it. Its weight says how often it is drawn.
type action struct {
	name   string
	weight int
	do     func(*machine)
}

// Every history has the basic actions, and about half of the others. A rare one then comes often where it comes at all.
var (
	basicActions = []action{{"edit", 8, (*machine).agentEdits}, {"finish", 6, (*machine).agentFinishes}}
	otherActions = []action{
		{"interrupt", 2, (*machine).agentIsInterrupted},
		{"quit", 1, (*machine).agentQuits},
		{"overlap", 5, (*machine).agentEditsDuringPush},
		{"kill", 2, (*machine).turnEndIsKilled},
		{"commit", 2, (*machine).agentCommits},
		{"amend", 1, (*machine).agentAmends},
		{"reset", 1, (*machine).agentResets},
		{"restore", 2, (*machine).agentRestores},
		{"stash", 2, (*machine).agentStashes},
		{"rebase", 1, (*machine).agentRebases},
		{"switch", 1, (*machine).agentSwitches},
		{"flush", 1, (*machine).personFlushes},
		{"person-edit", 3, (*machine).personEdits},
		{"person-during", 4, (*machine).personWorksDuringCall},
		{"read", 2, (*machine).agentReads},
		{"person-stage", 1, (*machine).personStages},
		{"person-commit", 1, (*machine).personCommits},
		{"person-shelve", 2, (*machine).personShelves},
		{"teammate", 2, (*machine).teammatePushes},
		{"delete", 1, (*machine).remoteDeletesBranch},
		{"rewind", 1, (*machine).remoteRewindsBranch},
		{"protect", 1, (*machine).remoteProtectsMain},
		{"wreck", 3, (*machine).agentWrecks},
		{"person-restore", 2, (*machine).personRestores},
		{"person-undo", 1, (*machine).personUndoes},
	}
)

// A step has a seed of its own, so that it makes the same choices when other steps are left out.
type step struct {
	action
	seed uint64
}

type history struct {
	hash       string
	pulls      bool
	background bool
	steps      []step
}

func isLeftOut(name string) bool { return slices.Contains(strings.Split(*without, ","), name) }

func newHistory(seed uint64) history {
	random := rand.New(rand.NewPCG(seed, 0))
	var drawn []action
	for _, a := range basicActions {
		drawn = append(drawn, slices.Repeat([]action{a}, a.weight)...)
	}
	for _, a := range otherActions {
		if a.name == *favoured {
			drawn = append(drawn, slices.Repeat([]action{a}, stepsOfHistory)...)
		}
		if random.IntN(2) == 0 {
			drawn = append(drawn, slices.Repeat([]action{a}, a.weight)...)
		}
	}
	h := history{hash: []string{"sha1", "sha256"}[seed%2], pulls: random.IntN(2) == 0, background: seed%4 >= 2}
	for range stepsOfHistory {
		if s := (step{drawn[random.IntN(len(drawn))], random.Uint64()}); !isLeftOut(s.name) {
			h.steps = append(h.steps, s)
		}
	}
	return h
}

// TestSharedWorktree lets two sessions, a person, a teammate and the remote act in random order.
// After every step nothing is lost, foreign or silent, and at the end the remedies that status prints publish all.
func TestSharedWorktree(t *testing.T) {
	playHistories(t, *histories, func(seed uint64) (outcome, string) {
		h := newHistory(seed)
		o := playAndShrink(h.steps, func(steps []step) outcome { h.steps = steps; return h.play() })
		o.story = slices.Insert(o.story, 0, "on "+h.hash+":")
		return o, fmt.Sprintf("go test ./test -run SharedWorktree -seed=%d -histories=1", seed)
	})
}

// playHistories plays one history for each seed, and reports each fault with the command that repeats it.
func playHistories(t *testing.T, count uint64, play func(seed uint64) (_ outcome, command string)) {
	skipIfShort(t)
	t.Parallel()
	var total tally
	var counting sync.Mutex
	t.Cleanup(func() { t.Logf("%+v", total) })
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			o, command := play(seed)
			counting.Lock()
			total.add(o.tally)
			counting.Unlock()
			if o.fault != nil {
				t.Errorf("%s\n\n%s\n\nto repeat it: %s", strings.Join(o.story, "\n"), o.fault.text, command)
			}
		})
	}
}

// playAndShrink cuts a failing history down, and keeps the tally of the whole.
func playAndShrink[S any](steps []S, play func([]S) outcome) outcome {
	o := play(steps)
	if o.fault != nil && *shrinks {
		shrunk := shrink(steps, o, play)
		o.fault, o.story = shrunk.fault, shrunk.story
	}
	return o
}

// A fault ends a history. Faults of one kind have the same format.
type fault struct{ format, text string }

type raisesFaults struct{}

func (raisesFaults) Fatalf(format string, args ...any) {
	panic(&fault{format, fmt.Sprintf(format, args...)})
}

type outcome struct {
	fault *fault
	story []string
	tally tally
}

// tally shows how much the histories have put to the test.
type tally struct{ histories, finishedLines, personsLines, kills, remedies, restores, overlaps int }

func (t *tally) add(other tally) {
	t.histories += other.histories
	t.finishedLines += other.finishedLines
	t.personsLines += other.personsLines
	t.kills += other.kills
	t.remedies += other.remedies
	t.restores += other.restores
	t.overlaps += other.overlaps
}

func (h history) play() (o outcome) {
	m := &machine{}
	defer func() {
		failure := recover()
		raised, isFault := failure.(*fault)
		if failure != nil && !isFault {
			panic(failure)
		}
		o = outcome{raised, m.story, m.tally}
	}()
	root, err := os.MkdirTemp("", "history-")
	must(raisesFaults{}, err)
	defer os.RemoveAll(root)
	m.start(root, h)
	for _, s := range h.steps {
		m.random = rand.New(rand.NewPCG(s.seed, 0))
		s.do(m)
		m.checkNothingSilent()
	}
	m.followRemedies()
	return o
}

// shrink tries without several steps at once first, since each try plays a whole history.
func shrink[S any](steps []S, failed outcome, play func([]S) outcome) outcome {
	for _, atOnce := range []int{6, 2, 1} {
		for end := len(steps); end > 0; end -= atOnce {
			shorter := slices.Delete(slices.Clone(steps), max(end-atOnce, 0), end)
			if o := play(shorter); o.fault != nil && o.fault.format == failed.fault.format {
				steps, failed = shorter, o
			}
		}
	}
	return failed
}
