package finalize

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/origin"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const (
	maxStashes        = 50
	maxDroppedCommits = 200
)

// loss is what is gone of others' uncommitted lines in one file.
type loss struct {
	// all is true if none of them is left, and noCopy if restore cannot bring them back.
	all, noCopy bool
}

// losses finds the files whose uncommitted lines, of a person or another session, are in no file,
// stash or commit, although no file tool edited them. It starts git only once a line is missing.
func (n *NetChanges) losses(ctx context.Context, among func(*fileEdits) bool) (ledger.ByPath[loss], error) {
	committed, lost := ledger.ByPath[*timeline.Source]{}, ledger.ByPath[loss]{}
	elsewhere := &survivors{net: n}
	for path, s := range n.files {
		if !among(s) || s.theirs == nil {
			continue
		}
		if _, kept := n.Content(path, s.theirs.With); kept {
			if len(n.missing(path, s, nil)) > 0 {
				committed[path] = new(s.theirs.Committed)
			}
		} else if s.clean && s.theirs.With.Digest != s.theirs.Committed.Blob.ID || s.clean && s.theirs.With.Digest == "" {
			if !elsewhere.hasFile(ctx, path, s.theirs.With) {
				lost[path] = loss{all: true, noCopy: true}
			}
		}
	}
	if err := n.fetch(ctx, committed); err != nil {
		return nil, err
	}
	for path, source := range committed {
		s := n.files[path]
		base, _ := n.Content(path, source.Version)
		theirs := n.theirLines(path, s, base.Data)
		missing := n.missing(path, s, theirs)
		if len(missing) == 0 || elsewhere.hasFile(ctx, path, s.theirs.With) && s.index == nil {
			continue
		}
		if missing = elsewhere.without(ctx, path, missing); len(missing) > 0 {
			lost[path] = loss{all: len(missing) == len(theirs)}
		}
	}
	return lost, nil
}

// theirLines are those that the file and its staged copy had beyond the committed one.
func (n *NetChanges) theirLines(path string, s *fileEdits, committed []byte) timeline.Lines {
	with, _ := n.Content(path, s.theirs.With)
	lines := timeline.Gained(committed, with.Data)
	if s.index != nil && s.index.Before != nil && s.theirs.With.Same(s.before.Version) {
		staged, _ := n.Content(path, timeline.Version{Mode: s.index.Before.Mode, Digest: s.index.Before.ID})
		maps.Copy(lines, timeline.Gained(committed, staged.Data))
	}
	return lines
}

// missing returns the lines that commands took out of the file, or only those among some.
func (n *NetChanges) missing(path string, s *fileEdits, among timeline.Lines) timeline.Lines {
	after, kept := n.Content(path, s.after)
	if !kept {
		after = n.present(path)
	}
	lines := n.theirLines(path, s, after.Data)
	for line, count := range s.replaced {
		lines.Take(line, count)
	}
	maps.DeleteFunc(lines, func(line timeline.LineHash, _ int) bool { return among != nil && among[line] == 0 })
	return lines
}

// present reads a file as it is now. One that is too large to read counts as none.
func (n *NetChanges) present(path string) timeline.Content {
	image, err := ledger.Capture(n.tree.File(path), ledger.Image{}, 0)
	if err != nil || !image.Exists() || image.Size > ledger.LargestImage {
		return timeline.Content{}
	}
	data, _ := blob.Read(n.tree.File(path), image.Mode)
	return timeline.Content{Mode: image.Mode, Data: data}
}

// survivors are the other places where a file's lines may be. Each is read on first use.
type survivors struct {
	net *NetChanges
	// lines are those that each of the turn's files has gained, inFiles their sum, and inGit those of its commits and the stashes.
	lines          ledger.ByPath[timeline.Lines]
	inFiles, inGit timeline.Lines
	// saved are the paths that those commits and stashes have.
	saved map[string]bool
	// files are those that are uncommitted now.
	files *origin.Files
}

// hasFile reports whether a whole content is in another file now. One with no copy is taken to be safe in any stash of its path.
func (s *survivors) hasFile(ctx context.Context, path string, version timeline.Version) bool {
	if s.files == nil {
		snapshot := s.net.tree.Store.LastSnapshot()
		s.files = new(origin.NewFiles(s.net.tree, snapshot, func(other string) bool {
			seen := cmp.Or(snapshot.Dirty[other].Image, snapshot.Ignored[other])
			now, _ := ledger.Capture(s.net.tree.File(other), seen, timeline.LargestCopy)
			return !now.Same(seen)
		}))
	}
	content, kept := s.net.Content(path, version)
	other := s.files.Find(ledger.Image{Digest: version.Digest, Size: int64(len(content.Data))})
	if found := other != "" && other != path; found || kept {
		return found
	}
	// A file too large to hash has most likely been moved if another such file is new.
	if version.Digest == "" && version.NoCopy == timeline.TooLarge {
		for other, edits := range s.net.files {
			if other != path && !edits.before.Exists() && edits.after.NoCopy == timeline.TooLarge {
				return true
			}
		}
	}
	s.load(ctx)
	return s.saved[path]
}

// without returns those of a file's missing lines that are nowhere else either.
func (s *survivors) without(ctx context.Context, path string, missing timeline.Lines) timeline.Lines {
	s.load(ctx)
	maps.DeleteFunc(missing, func(line timeline.LineHash, _ int) bool {
		return s.inGit[line] > 0 || s.inFiles[line] > s.lines[path][line]
	})
	return missing
}

func (s *survivors) load(ctx context.Context) {
	if s.lines != nil {
		return
	}
	s.lines, s.inFiles, s.inGit, s.saved = ledger.ByPath[timeline.Lines]{}, timeline.Lines{}, timeline.Lines{}, map[string]bool{}
	for path, fileEdits := range s.net.files {
		before, _ := s.net.Content(path, fileEdits.before.Version)
		after, _ := s.net.Content(path, fileEdits.after)
		s.lines[path] = timeline.Gained(before.Data, after.Data)
		for line, count := range s.lines[path] {
			s.inFiles[line] += count
		}
	}
	// Whatever git cannot read has not survived.
	changes := s.net.stashed(ctx)
	if kept := s.net.stillReachable(ctx, s.net.record.CommitIDs()); len(kept) > 0 {
		more, _ := s.net.tree.Repo.CommitChanges(ctx, kept, git.NoRenames)
		changes = append(changes, more...)
	}
	s.net.eachGain(ctx, changes, func(change git.Change, lines timeline.Lines) {
		s.saved[change.Path] = true
		maps.Copy(s.inGit, lines)
	})
}

func (n *NetChanges) stashes(ctx context.Context) []git.Stash {
	stashes, _ := n.tree.Repo.Stashes(ctx, maxStashes) // It fails where there is none.
	return stashes
}

// stashed returns what the stashes have, in their staged and untracked parts too.
func (n *NetChanges) stashed(ctx context.Context) []git.Change {
	var span git.Range
	for _, stash := range n.stashes(ctx) {
		span.From, span.Not = append(span.From, stash.ID), append(span.Not, stash.Base)
	}
	parts, _ := n.tree.Repo.Log(ctx, span)
	changes, _ := n.tree.Repo.FirstParentChanges(ctx, parts)
	return changes
}

// eachGain calls found with the lines that each change adds.
func (n *NetChanges) eachGain(ctx context.Context, changes []git.Change, found func(git.Change, timeline.Lines)) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c git.Change) bool {
		return !c.New.Exists() || c.New.Mode == git.Gitlink || c.Old.Mode == git.Gitlink
	})
	var ids []git.ID
	for _, change := range changes {
		ids = append(ids, change.Old.ID, change.New.ID)
	}
	_ = n.tree.Repo.ReadBlobs(ctx, ids, func(blobs *git.Blobs) error {
		for _, change := range changes {
			old, now, err := blobs.NextPair(change, timeline.LargestCopy)
			if err != nil {
				return err
			}
			found(change, timeline.Gained(old, now))
		}
		return nil
	})
}

// unreachable lists the commits under some tips that no branch, tag, stash or remote has.
func (n *NetChanges) unreachable(ctx context.Context, tips []git.ID) ([]git.Commit, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	head, err := n.tree.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	refs, err := n.tree.Repo.Refs(ctx, "refs/heads/", "refs/tags/")
	if err != nil {
		return nil, err
	}
	span := git.Range{From: tips, Not: []git.ID{head.Commit}, NotOnRemotes: "*", Limit: maxDroppedCommits}
	for _, ref := range refs {
		span.Not = append(span.Not, ref.ID)
	}
	for _, stash := range n.stashes(ctx) {
		span.Not = append(span.Not, stash.ID)
	}
	return n.tree.Repo.Log(ctx, span)
}

func (n *NetChanges) stillReachable(ctx context.Context, ids []git.ID) []git.ID {
	gone, err := n.unreachable(ctx, ids)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(ids, func(id git.ID) bool { return slices.Contains(git.IDs(gone), id) })
}

// droppedCommits lists the commits from before the turn that it has taken off every branch and
// the stash, and whose lines are gone with them. An amended or rebased commit is thus not dropped.
func (n *NetChanges) droppedCommits(ctx context.Context) []git.Commit {
	commits, _ := n.unreachable(ctx, n.left)
	commits = slices.DeleteFunc(commits, func(commit git.Commit) bool { return slices.Contains(n.made, commit.ID) })
	if len(commits) == 0 {
		return nil
	}
	changes, _ := n.tree.Repo.CommitChanges(ctx, git.IDs(commits), git.NoRenames)
	elsewhere, lost := &survivors{net: n}, map[git.ID]bool{}
	elsewhere.load(ctx)
	n.eachGain(ctx, changes, func(change git.Change, lines timeline.Lines) {
		for line := range timeline.Gained(nil, n.present(change.Path).Data) {
			delete(lines, line)
		}
		if s := n.files[change.Path]; s != nil {
			maps.DeleteFunc(lines, func(line timeline.LineHash, _ int) bool { return s.replaced[line] > 0 })
		}
		lost[change.Commit] = lost[change.Commit] || len(elsewhere.without(ctx, change.Path, lines)) > 0
	})
	// A commit that lies under another brings nothing back that the upper one does not.
	for _, commit := range slices.Backward(commits) {
		for _, parent := range commit.Parents {
			lost[commit.ID], lost[parent] = lost[commit.ID] || lost[parent], false
		}
	}
	return slices.DeleteFunc(commits, func(commit git.Commit) bool { return !lost[commit.ID] })
}
