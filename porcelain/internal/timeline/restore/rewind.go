package restore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Planned is a move of the branch that a verb is about to make.
type Planned struct {
	As      ledger.Turn
	Subject string
	Head    git.Head
	To      git.ID
	// Files are what the worktree is to have, and Index the entries as they are and are to be.
	Files map[string]git.Entry
	Index ledger.ByPath[[2]git.Entry]
	// Claimed are the other paths whose claims change.
	Claimed []string
}

// RecordMove records a move before it is made, so that no kill can leave it without a record. If it is then not made, call forget.
func (r *Restorer) RecordMove(ctx context.Context, planned Planned) (forget func(), err error) {
	forget = func() { r.Store.Remove(r.Store.IDOf(planned.As.ID)) }
	if r.Store.Off() {
		return forget, nil
	}
	defer func() { err = errors.Join(err, r.discardPlan(planned.As.ID)) }()
	l, err := r.Tree.Store.Read(ctx)
	if err != nil {
		return forget, err
	}
	p := &plan{Origin: r.Store.Origin(planned.As, planned.Head.Branch), Changes: timeline.Changes{Subject: planned.Subject}}
	p.Changes.Files, err = r.describeFiles(ctx, p, planned.Files)
	if err != nil {
		return forget, err
	}
	paths := slices.Concat(ledger.ByPath[git.Entry](planned.Files).Paths(), planned.Claimed)
	p.Changes.Move, err = r.describeMove(ctx, l, planned.Head, planned.To, planned.Index, paths)
	if err != nil {
		return forget, err
	}
	return forget, r.record(ctx, p)
}

func (r *Restorer) describeFiles(ctx context.Context, p *plan, wanted map[string]git.Entry) (files []timeline.File, err error) {
	dir, err := os.MkdirTemp(r.Tree.Scratch(""), "export-")
	if err == nil {
		dir, err = r.Tree.Repo.Export(ctx, wanted, dir)
	}
	if err != nil {
		return nil, err
	}
	for _, path := range ledger.ByPath[git.Entry](wanted).Paths() {
		if wanted[path].Mode == git.Gitlink {
			continue
		}
		now, err := ledger.Capture(r.Tree.File(path), ledger.Image{}, timeline.LargestCopy)
		if err != nil {
			return nil, err
		}
		file := timeline.File{Path: ledger.Path(path), Private: r.isPrivate(path, now.Digest)}
		var before, after []byte
		file.Before, before, err = r.copyFile(r.placeFor(p, file), path, r.Tree.File(path))
		if err != nil {
			return nil, err
		}
		file.After, after, err = r.copyFile(r.placeFor(p, file), path, filepath.Join(dir, path))
		if err != nil {
			return nil, err
		}
		file.Added, file.Removed = timeline.CountLines(before, after)
		files = append(files, file)
	}
	return files, nil
}

// copyFile keeps a version of a path, if it may be copied.
func (r *Restorer) copyFile(place contents, path, file string) (timeline.Version, []byte, error) {
	image, err := ledger.Capture(file, ledger.Image{}, ledger.LargestImage)
	version := timeline.Version{Mode: image.Mode, Digest: image.Digest}
	switch {
	case err != nil || !image.Exists():
	case timeline.IsAgentState(r.Tree.Worktree, path):
		version.NoCopy = timeline.AgentState
	case image.Size > timeline.LargestCopy:
		version.NoCopy = timeline.TooLarge
	default:
		data, err := blob.Read(file, image.Mode)
		version.Digest = blob.Digest(data)
		if err == nil {
			_, err = place.Keep(version.Digest, data)
		}
		return version, data, err
	}
	return version, nil, err
}

// describeMove notes what the ledger and the index have now, and puts the contents that only they have on the shelf.
func (r *Restorer) describeMove(ctx context.Context, l *ledger.Ledger, head git.Head, to git.ID, index ledger.ByPath[[2]git.Entry], paths []string) (*timeline.Move, error) {
	move := &timeline.Move{Branch: ledger.Path(head.Branch), From: head.Commit, To: to, Index: index, Claims: ledger.ByPath[*ledger.Claim]{}, PushProblem: l.PushProblem}
	var turns []ledger.TurnID
	for _, commit := range l.Unpushed() {
		if commit.Branch == head.Branch {
			move.Commits, turns = append(move.Commits, *commit), lists.AppendNew(turns, commit.Turns...)
		}
	}
	for _, path := range paths {
		claim := l.Claims[path]
		move.Claims[path] = claim
		if claim == nil {
			continue
		}
		if turns = lists.AppendNew(turns, claims.OwnerIDs(claim)...); claim.Before == nil {
			continue
		}
		if content, kept := r.Tree.Store.Content(*claim.Before); kept {
			move.Images = append(move.Images, claim.Before.Digest)
			if _, err := r.shelf().Keep(claim.Before.Digest, content); err != nil {
				return nil, err
			}
		}
	}
	for _, id := range turns {
		move.Turns = append(move.Turns, *l.Turns[id])
	}
	staged, err := r.Tree.Repo.Staged(ctx, head.Commit, git.NoRenames)
	for _, change := range staged {
		if _, moves := index[change.Path]; err == nil && moves && change.New.Mode != git.Gitlink && change.New.Exists() && !timeline.IsSecret(r.Tree.Worktree, change.Path) {
			move.Staged, err = append(move.Staged, change.New.ID), r.keepStaged(ctx, r.shelf(), &change.New)
		}
	}
	return move, err
}

// planRewind adds the way back from a move. The restore's own record gets the way forward again.
func (p *Prepared) planRewind(ctx context.Context, head git.Head, move *timeline.Move) error {
	wanted := map[string]bool{}
	for path := range move.Index {
		wanted[path] = true
	}
	now, err := p.Tree.Repo.LookUp(ctx, wanted)
	if err != nil {
		return err
	}
	for path, change := range move.Index {
		p.Index[path] = [2]git.Entry{now[path].Entry, change[0]}
		if now[path].Entry != change[1] && !p.Force {
			p.clashing = lists.AppendNew(p.clashing, path)
		}
	}
	for _, path := range move.Claims.Paths() {
		if claim := p.ledger.Claims[path]; claim != nil && p.hasLaterWork(claim, move) && !p.Force {
			p.clashing = lists.AppendNew(p.clashing, path)
		}
	}
	for _, id := range move.Staged {
		if data, intact := p.Store.Archive.Get(id); intact {
			if _, err := p.Tree.Repo.StoreBlob(ctx, data); err != nil {
				return err
			}
		}
	}
	p.Rewind = move
	p.Changes.Move, err = p.describeMove(ctx, p.ledger, head, move.From, p.Index, move.Claims.Paths())
	return err
}

// hasLaterWork reports whether a session's turn has edited a file since a move.
func (p *Prepared) hasLaterWork(claim *ledger.Claim, move *timeline.Move) bool {
	return slices.ContainsFunc(claim.Owners, func(owner ledger.Owner) bool {
		return !p.ledger.Turns[owner.Turn].Solo && !slices.ContainsFunc(move.Turns, func(turn ledger.Turn) bool { return turn.ID == owner.Turn })
	})
}

// rewindLedger gives the turns back the commits and claims that they had before a move.
func (r *Restorer) rewindLedger(l *ledger.Ledger, move *timeline.Move) error {
	for _, turn := range move.Turns {
		if l.Turns[turn.ID] == nil {
			l.Turns[turn.ID] = &turn
			if turn.State == ledger.Open {
				turn.State = ledger.Unfinished
			}
		}
	}
	for _, commit := range l.Unpushed() {
		if commit.Branch == string(move.Branch) {
			l.Forget(commit.Branch, commit.ID)
		}
	}
	for _, commit := range move.Commits {
		l.Record(commit)
	}
	for path, claim := range move.Claims {
		if delete(l.Claims, path); claim != nil {
			l.Claims[path] = claim
		}
	}
	l.PushProblem = move.PushProblem
	for _, digest := range move.Images {
		if content, intact := r.Store.Archive.Get(digest); intact {
			if _, err := r.Tree.Store.Keep(content, git.Regular); err != nil {
				return err
			}
		}
	}
	return nil
}
