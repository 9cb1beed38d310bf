package ledger

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/atomicfile"
)

var everything = View{Active: true, Oversized: true}

// Whatever views the updates use, the store must end up as a plain map would.
func TestViewsLoseNothing(t *testing.T) {
	for seed := range uint64(2) {
		random, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		want := ByPath[*Claim]{}
		for step := range 30 {
			turn := TurnID(fmt.Sprint("turn ", step))
			paths := make([]string, []int{1, 3, 60, 900}[random.IntN(4)])
			for i := range paths {
				paths[i] = fmt.Sprint("\xff", random.IntN(1500))
			}
			claim := &Claim{Owners: []Owner{{Turn: turn}}, Before: &Image{}, Staged: &git.Entry{}, Trail: &Trail{}}
			if random.IntN(2) == 0 {
				claim.Hold = &Hold{Reason: oversizedReason, At: git.Head{Branch: "main"}}
			}
			drops := random.IntN(3) == 0
			view := View{Active: random.IntN(2) == 0, Paths: paths}
			_, err := NewStore(dir).UpdateView(t.Context(), view, func(l *Ledger) error {
				l.Turns[turn] = &Turn{ID: turn}
				for _, path := range paths {
					if !reflect.DeepEqual(l.Claims[path], want[path]) {
						return fmt.Errorf("%q is %+v, and not %+v", path, l.Claims[path], want[path])
					}
					l.Claims[path], want[path] = claim.clone(), claim
					if drops {
						delete(l.Claims, path)
						delete(want, path)
					}
				}
				return nil
			})
			if err != nil {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
		}
		l, err := NewStore(dir).ReadView(t.Context(), everything)
		if err != nil || l.SetAside != "" || !reflect.DeepEqual(l.Claims, want) {
			t.Fatalf("seed %d: got %d claims, want %d: %v", seed, len(l.Claims), len(want), err)
		}
		files, _ := os.ReadDir(filepath.Join(dir, "hermes-git", "shards"))
		if named := len(l.active.Shards) + len(l.oversized.Shards); len(files) != named {
			t.Errorf("seed %d: %d shards are on disk, and %d in use", seed, len(files), named)
		}
	}
}

func storeWith(t *testing.T, files int, hold *Hold) string {
	dir := t.TempDir()
	_, err := NewStore(dir).Update(t.Context(), func(l *Ledger) error {
		l.Turns["t"] = &Turn{ID: "t"}
		for i := range files {
			l.Claims[fmt.Sprint(i)] = &Claim{Owners: []Owner{{Turn: "t"}}, Hold: hold}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAViewReadsLittle(t *testing.T) {
	edit, err := NewStore(storeWith(t, 5000, nil)).ReadView(t.Context(), View{Paths: []string{"7"}})
	if err != nil || edit.Claims["7"] == nil || len(edit.Claims) > largestShard {
		t.Errorf("an edit read %d claims: %v", len(edit.Claims), err)
	}
	store := NewStore(storeWith(t, 5000, &Hold{Reason: oversizedReason, At: git.Head{Branch: "main"}}))
	store.Narrow()
	turnEnd, err := store.Update(t.Context(), func(*Ledger) error { return nil })
	if err != nil || len(turnEnd.Claims) > 0 || turnEnd.Turns["t"] == nil {
		t.Errorf("a turn end read %d claims, and kept the turn %v: %v", len(turnEnd.Claims), turnEnd.Turns["t"], err)
	}
}

func TestAMissingShardIsDamage(t *testing.T) {
	dir := storeWith(t, 100, nil)
	if err := os.RemoveAll(filepath.Join(dir, "hermes-git", "shards")); err != nil {
		t.Fatal(err)
	}
	if l, err := NewStore(dir).Read(t.Context()); err != nil || l.SetAside == "" {
		t.Errorf("got %+v, %v", l, err)
	}
}

// A ledger of format 1, stored in mid-turn, keeps all of its claims when it moves into shards.
func TestFormat1MovesIntoShards(t *testing.T) {
	store := NewStore(t.TempDir())
	stored, err := os.ReadFile(filepath.Join("testdata", "ledger-1.json"))
	if err != nil || atomicfile.Write(store.file(), stored) != nil {
		t.Fatal(err)
	}
	var want ByPath[*Claim]
	_, err = store.Update(t.Context(), func(l *Ledger) error {
		for i := range 100 {
			l.Claims[fmt.Sprint(i)] = l.Claims[l.Claims.Paths()[0]].clone()
		}
		want = l.clone().Claims
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	l, err := NewStore(filepath.Dir(store.dir)).Read(t.Context())
	if err != nil || l.Version != ledgerVersion || len(l.active.Shards) == 0 || !reflect.DeepEqual(l.Claims, want) {
		t.Errorf("got %+v, %v", l, err)
	}
}

func TestALargeSnapshotComesBackWhole(t *testing.T) {
	store, want := NewStore(t.TempDir()), &Snapshot{Head: git.Head{Branch: "main"}, Dirty: ByPath[DirtyFile]{}, Ignored: ByPath[Image]{"build/": {}}}
	for i := range 100 {
		want.Dirty[fmt.Sprint("\xff", i)] = DirtyFile{Image: Image{Size: int64(i)}}
	}
	if err := store.SaveSnapshot("s", want); err != nil {
		t.Fatal(err)
	}
	if got, err := store.Snapshot("s"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
