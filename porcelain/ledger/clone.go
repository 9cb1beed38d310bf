package ledger

import (
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
)

// clone shares nothing with the original.
func (l Ledger) clone() *Ledger {
	l.Turns, l.Claims, l.Withheld = cloneMap(l.Turns, (*Turn).clone), cloneMap(l.Claims, (*Claim).clone), cloneMap(l.Withheld, (*Hold).clone)
	l.Calls, l.Commits = cloneSlice(l.Calls, (*Call).clone), cloneSlice(l.Commits, (*Commit).clone)
	l.Removed, l.Deleted = cloneMap(l.Removed, slices.Clone[[]git.ID]), maps.Clone(l.Deleted)
	l.Rewritten, l.Retired = maps.Clone(l.Rewritten), slices.Clone(l.Retired)
	l.PushProblem, l.Intent = shallow(l.PushProblem), l.Intent.clone()
	l.HalfPull = l.HalfPull.clone()
	l.Flow.OldTasks, l.Flow.Offered = cloneMap(l.Flow.OldTasks, func(t Task) Task { return *t.clone() }), slices.Clone(l.Flow.Offered)
	l.active.read, l.oversized.read = maps.Clone(l.active.read), maps.Clone(l.oversized.read)
	return &l
}

func (t *Turn) clone() *Turn {
	t = shallow(t)
	t.Joined, t.Kept = slices.Clone(t.Joined), slices.Clone(t.Kept)
	return t
}

func (c *Claim) clone() *Claim {
	c = shallow(c)
	c.Owners, c.Before, c.Staged, c.Hold = slices.Clone(c.Owners), shallow(c.Before), shallow(c.Staged), c.Hold.clone()
	c.Allows = slices.Clone(c.Allows)
	c.Trail = shallow(c.Trail)
	if c.Trail != nil {
		c.Trail.Fleeting, c.Trail.Stashed = slices.Clone(c.Trail.Fleeting), slices.Clone(c.Trail.Stashed)
	}
	return c
}

func (h *Hold) clone() *Hold {
	if h = shallow(h); h != nil {
		h.Told = slices.Clone(h.Told)
	}
	return h
}

func (c *Call) clone() *Call {
	c = shallow(c)
	c.Before, c.Explained, c.Touched = maps.Clone(c.Before), maps.Clone(c.Explained), maps.Clone(c.Touched)
	c.Reach.Writes, c.Reach.Removes = slices.Clone(c.Reach.Writes), slices.Clone(c.Reach.Removes)
	c.Reach.Verbs, c.Mentions, c.Doubted = slices.Clone(c.Reach.Verbs), slices.Clone(c.Mentions), maps.Clone(c.Doubted)
	return c
}

func (c *Commit) clone() *Commit {
	c = shallow(c)
	c.Turns = slices.Clone(c.Turns)
	return c
}

func cloneCommits(commits []Commit) []Commit {
	return cloneSlice(commits, func(c Commit) Commit { return *c.clone() })
}

func (i *Intent) clone() *Intent {
	if i == nil {
		return nil
	}
	i = &Intent{shallow(i.Commit), shallow(i.Move), shallow(i.Reset), i.Resolve.clone(), i.Switch.clone(), i.Undo.clone(), i.Restore}
	if commit := i.Commit; commit != nil {
		commit.Turns, commit.Files = slices.Clone(commit.Turns), maps.Clone(commit.Files)
	}
	if move := i.Move; move != nil {
		move.Replaced, move.Commits = slices.Clone(move.Replaced), cloneCommits(move.Commits)
	}
	if reset := i.Reset; reset != nil {
		reset.Dropped, reset.Hold = slices.Clone(reset.Dropped), *reset.Hold.clone()
	}
	return i
}

func shallow[T any](original *T) *T {
	if original == nil {
		return nil
	}
	return new(*original)
}

func cloneSlice[T any](items []T, clone func(T) T) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = clone(item)
	}
	return items
}

func cloneMap[M ~map[K]V, K comparable, V any](m M, clone func(V) V) M {
	m = maps.Clone(m)
	for key, value := range m {
		m[key] = clone(value)
	}
	return m
}
