package ledger

import (
	"cmp"
	"crypto/rand"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// A ledger keeps its first few files in ledger.json. Beyond that they are spread over shards by
// a hash of the path, so that an edit reads and writes one shard however many files there are.
// A shard never changes. ledger.json names the current ones, so one rename commits everything.
const (
	mostInline      = 32
	usualShard      = 128
	largestShard    = 4 * usualShard
	oversizedReason = "too-large"
)

// View says which of a ledger's files a caller needs. It may get more. Those of the running file calls always come.
type View struct {
	// Active asks for all files but the oversized ones.
	Active bool
	// Oversized asks for the files of turns that are held as too large, which no turn end retries.
	Oversized bool
	Paths     []string
}

// tier is a set of shards.
type tier struct {
	// Shards are the files' names, in the order of the hash.
	Shards []string `json:"shards"`
	// Turns includes every turn that the shards refer to.
	Turns []TurnID `json:"turns,omitempty"`
	// read has the indexes of the shards that are part of the Ledger in hand.
	read map[int]bool
}

// IsZero keeps a tier with no shards out of ledger.json.
func (t tier) IsZero() bool { return len(t.Shards) == 0 }

func (t tier) complete() bool { return len(t.read) == len(t.Shards) }

func (t tier) indexOf(path string) int {
	return int(crc32.ChecksumIEEE([]byte(path)) % uint32(len(t.Shards)))
}

// unreadTurns must stay in the ledger, although no claim in hand may name them.
func (t tier) unreadTurns() []TurnID {
	if t.complete() {
		return nil
	}
	return t.Turns
}

// HasUnreadFiles reports whether a turn may have claims that the view left out.
func (l *Ledger) HasUnreadFiles(turn TurnID) bool {
	return slices.Contains(l.active.unreadTurns(), turn) || slices.Contains(l.oversized.unreadTurns(), turn)
}

type shard struct {
	Claims   map[string]*Claim
	Withheld map[string]*Hold
}

func newShard() shard { return shard{map[string]*Claim{}, map[string]*Hold{}} }

func (s shard) size() int { return len(s.Claims) + len(s.Withheld) }

func (s shard) paths() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(s.Claims)), maps.Keys(s.Withheld))
}

// isOversized is false for a claim with a before-image, which Sweep must see.
func (c *Claim) isOversized() bool {
	hasImage := c.Before != nil && c.Before.Exists()
	return c.Hold != nil && c.Hold.Reason == oversizedReason && c.Hold.At != git.Head{} && !hasImage && c.Partner == ""
}

func (s *Store) shardFile(name string) string { return filepath.Join(s.dir, "shards", name) }

// shard returns a stored shard, which must not be changed.
func (s *Store) shard(name string) (shard, error) {
	if known, ok := s.shards.Load(name); ok {
		return known.(shard), nil
	}
	data, err := os.ReadFile(s.shardFile(name))
	if err != nil {
		return shard{}, err
	}
	read := newShard()
	if err := unpack(s.shardFile(name), data, &read); err != nil {
		return shard{}, err
	}
	s.shards.Store(name, read)
	return read, nil
}

// include reads into l the shards of a tier that hold the paths, or all of them. What l has for a path stays.
func (s *Store) include(l *Ledger, t *tier, all bool, paths []string) error {
	if t.complete() {
		return nil
	}
	wanted := make([]bool, len(t.Shards))
	for _, path := range paths {
		wanted[t.indexOf(path)] = true
	}
	allocate(&t.read)
	for i, name := range t.Shards {
		if t.read[i] || !all && !wanted[i] {
			continue
		}
		stored, err := s.shard(name)
		if err != nil {
			return err
		}
		for path, claim := range stored.Claims {
			l.Claims[path] = cmp.Or(l.Claims[path], claim.clone())
		}
		for path, hold := range stored.Withheld {
			l.Withheld[path] = cmp.Or(l.Withheld[path], hold.clone())
		}
		t.read[i] = true
	}
	return nil
}

// includeView reads the shards that a view needs.
func (s *Store) includeView(l *Ledger, view View) error {
	for _, call := range l.Calls {
		view.Paths = slices.AppendSeq(slices.Clip(view.Paths), maps.Keys(call.Before))
		// Its return, or its end, changes claims anywhere.
		view.Active = view.Active || call.Presumed
	}
	if err := s.include(l, &l.active, view.Active, view.Paths); err != nil {
		return err
	}
	var partners []string
	for _, path := range view.Paths {
		if claim := l.Claims[path]; claim != nil && claim.Partner != "" {
			partners = append(partners, string(claim.Partner))
		}
	}
	return errors.Join(s.include(l, &l.active, false, partners), s.include(l, &l.oversized, view.Oversized, view.Paths))
}

// split sorts the files in hand by tier. Up to mostInline oversized files stay with the active ones.
func (l *Ledger) split() (active, oversized shard) {
	active, oversized = shard{map[string]*Claim{}, l.Withheld}, newShard()
	for path, claim := range l.Claims {
		if claim.isOversized() {
			oversized.Claims[path] = claim
		} else {
			active.Claims[path] = claim
		}
	}
	if l.oversized.complete() && oversized.size() <= mostInline {
		maps.Copy(active.Claims, oversized.Claims)
		clear(oversized.Claims)
	}
	return active, oversized
}

// saveShards writes the shards that have changed, and returns the files that stay in ledger.json.
func (s *Store) saveShards(l *Ledger, write func(string, []byte) error) (inline shard, err error) {
	active, oversized := l.split()
	if readMore, err := s.includeTargets(l, active, oversized); err != nil {
		return inline, err
	} else if readMore {
		return s.saveShards(l, write)
	}
	if l.active.complete() && active.size() <= mostInline {
		inline, active = active, shard{}
	}
	return inline, errors.Join(s.saveTier(&l.active, active, write), s.saveTier(&l.oversized, oversized, write))
}

// includeTargets reads the shards that the files in hand are about to go into, and the whole of a tier that has outgrown its shards.
func (s *Store) includeTargets(l *Ledger, active, oversized shard) (readMore bool, err error) {
	for t, files := range map[*tier]shard{&l.active: active, &l.oversized: oversized} {
		before := len(t.read)
		if t.complete() {
			continue
		}
		if err := s.include(l, t, files.size() > largestShard*before, files.paths()); err != nil {
			return false, err
		}
		readMore = readMore || len(t.read) > before
	}
	return readMore, nil
}

func (s *Store) saveTier(t *tier, files shard, write func(string, []byte) error) error {
	old := *t
	*t = tier{Shards: slices.Clone(old.Shards), Turns: slices.Clone(old.unreadTurns()), read: old.read}
	if count, size := len(old.Shards), files.size(); old.complete() && (size > largestShard*count || size < mostInline*count) {
		count = (size + usualShard - 1) / usualShard
		t.Shards, t.read = make([]string, count), map[int]bool{}
		for i := range count {
			t.read[i] = true
		}
	}
	shards, turns := map[int]shard{}, map[TurnID]bool{}
	for i := range t.read {
		shards[i] = newShard()
	}
	for path, claim := range files.Claims {
		shards[t.indexOf(path)].Claims[path] = claim
		for _, owner := range claim.Owners {
			turns[owner.Turn] = true
		}
	}
	for path, hold := range files.Withheld {
		shards[t.indexOf(path)].Withheld[path] = hold
	}
	t.Turns = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(t.Turns, maps.Keys(turns)))))
	for i, now := range shards {
		if known, ok := s.shards.Load(t.Shards[i]); ok && reflect.DeepEqual(known, now) {
			continue
		}
		data, err := pack(now)
		if err != nil {
			return err
		}
		t.Shards[i] = strings.ToLower(rand.Text()[:10])
		if err := write(s.shardFile(t.Shards[i]), data); err != nil {
			return err
		}
		s.shards.Store(t.Shards[i], shard{cloneMap(now.Claims, (*Claim).clone), cloneMap(now.Withheld, (*Hold).clone)})
	}
	return nil
}

// removeReplaced deletes the shards that an update has replaced.
func (s *Store) removeReplaced(before []string, l *Ledger) {
	current := map[string]bool{}
	for _, name := range slices.Concat(l.active.Shards, l.oversized.Shards) {
		current[name] = true
	}
	for _, name := range before {
		if !current[name] {
			s.shards.Delete(name)
			_ = os.Remove(s.shardFile(name))
		}
	}
}
