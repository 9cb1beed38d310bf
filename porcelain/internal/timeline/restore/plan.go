package restore

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/blob"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline/browse"
	"github.com/hermes-git/hermes-git/porcelain/internal/worktree"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// plan is all that a restore will do. It lies on disk with its contents, so that another process can finish it.
type plan struct {
	Version int              `json:"version"`
	Origin  *timeline.Origin `json:"origin"`
	// Changes are the restore's own record: each file as it is now, and as it will be.
	Changes timeline.Changes `json:"changes"`
	// Index has the entries that change, as they are now and as they will be.
	Index ledger.ByPath[[2]git.Entry] `json:"index,omitempty"`
	// Target is the turn that is restored, and Paths are those of its files that are.
	Target timeline.Restored   `json:"target"`
	Paths  ledger.ByPath[bool] `json:"paths"`
	// Rebased are the before-images of claims, with the same change as their files. One that clashed is nil.
	Rebased ledger.ByPath[*timeline.Version] `json:"rebased,omitempty"`
	// Inside are the submodules that have been restored first.
	Inside []ledger.Path `json:"inside,omitempty"`
	// Rewind is the move of the branch that is taken back, if any.
	Rewind *timeline.Move `json:"rewind,omitempty"`
}

// obstacles are the files that keep a restore from being whole.
type obstacles struct {
	clashing, blocked, damaged []string
	submoduleMoves             []string
	// noCopy files are passed over, and the rest is restored all the same.
	noCopy []string
	why    timeline.NoCopy
}

// rewinds reports whether the request takes back a move of the branch.
func (r Request) rewinds() bool { return r.Turn.Changes.Move != nil && len(r.Paths) == 0 && !r.After }

// Prepared is a restore that has been worked out, which changes nothing but the shelf. It must be applied or discarded.
type Prepared struct {
	*Restorer
	Request
	plan
	obstacles
	ledger *ledger.Ledger
	status map[string]git.DirtyFile
	// modified are the files that differ from the index. It is read on first use.
	modified []string
}

func (p *Prepared) run(ctx context.Context, files []timeline.File) error {
	status, err := p.Tree.Repo.Status(ctx)
	if err != nil {
		return err
	}
	p.status = map[string]git.DirtyFile{}
	for _, file := range status.Dirty {
		p.status[file.Path] = file
	}
	p.ledger, err = p.Tree.Store.Read(ctx)
	if err != nil {
		return err
	}
	for _, file := range files {
		if len(p.Request.Paths) > 0 && !browse.Covers(p.Request.Paths, file.Path) {
			continue
		}
		p.plan.Paths[string(file.Path)] = true
		if p.After {
			file.Before, file.After, file.Index = file.After, file.Before, nil
		}
		if err := p.add(ctx, file); err != nil {
			return err
		}
	}
	p.blocked = append(p.blocked, blocked(p.Tree.Worktree, p.Changes.Files)...)
	return nil
}

// add plans to take a file from the change's After to its Before.
func (p *Prepared) add(ctx context.Context, change timeline.File) error {
	path := string(change.Path)
	if clean, inside := p.Tree.Relative(p.Tree.File(path)); !inside || clean != path || path == "." {
		p.blocked = append(p.blocked, path)
		return nil
	}
	image, err := p.Tree.ReadFile(ctx, path, ledger.Image{}, ledger.LargestImage)
	if err != nil {
		return err
	}
	if image.Mode == git.Gitlink {
		p.blocked = append(p.blocked, path)
		return nil
	}
	if why := p.whyNot(change, image); why != "" {
		if !timeline.VersionOf(image).Same(change.Before) {
			p.noCopy, p.why = append(p.noCopy, path), why
		}
		return nil
	}
	now := timeline.Content{Mode: image.Mode, Perm: image.Perm}
	if image.Exists() {
		now.Data, err = blob.Read(p.Tree.File(path), image.Mode)
		if err != nil {
			return err
		}
	}
	to, hasTo := p.Store.Content(ctx, p.Turn.Origin, path, change.Before)
	from, hasFrom := p.Store.Content(ctx, p.Turn.Origin, path, change.After)
	if timeline.Name(now).Same(change.After) {
		from, hasFrom = now, true
	}
	if !hasTo || !hasFrom && change.After.NoCopy == "" && !p.Force {
		p.damaged = append(p.damaged, path)
		return nil
	}
	result, err := to, git.ErrConflict
	if hasFrom || now.Equal(to) {
		result, err = timeline.Merge(ctx, p.Tree.Repo, now, from, to)
	}
	switch {
	case errors.Is(err, git.ErrConflict) && p.Force:
		result = to
		p.Changes.Destroyed = append(p.Changes.Destroyed, timeline.Loss{Path: change.Path, Named: true})
	case errors.Is(err, git.ErrConflict):
		p.clashing = append(p.clashing, path)
		return nil
	case err != nil:
		return err
	}
	if path == modulesFile {
		p.findMovedSubmodules(now, result)
	}
	result.Perm = permAfter(change, now, result.Mode)
	return p.schedule(ctx, change, now, result, from, to)
}

// whyNot is set if the wanted version has no copy, or if what is there now could not get one.
func (p *Prepared) whyNot(change timeline.File, now ledger.Image) timeline.NoCopy {
	switch {
	case change.Before.NoCopy != "":
		return change.Before.NoCopy
	case now.Exists() && timeline.IsAgentState(p.Tree.Worktree, string(change.Path)):
		return timeline.AgentState
	case now.Size > ledger.LargestImage:
		return timeline.TooLarge
	case now.Exists() && !change.Before.Exists() && !p.Force && slices.Contains([]timeline.NoCopy{timeline.Secret, timeline.AgentState, timeline.TooLarge}, change.After.NoCopy):
		return change.After.NoCopy
	}
	return ""
}

// permAfter returns the permissions that a file is to get, or zero for those of any new file. Someone's later chmod stays.
func permAfter(change timeline.File, now timeline.Content, mode git.Mode) fs.FileMode {
	perm := cmp.Or(change.Before.Perm, now.Perm)
	if timeline.Name(now).OtherPerm(change.After) {
		perm = now.Perm
	}
	switch isExecutable := perm&0o100 != 0; {
	case !mode.IsFile():
		return 0
	case mode == git.Executable && !isExecutable:
		return perm | perm&0o444>>2
	case mode == git.Regular && isExecutable:
		return perm &^ 0o111
	}
	return perm
}

func (p *Prepared) schedule(ctx context.Context, change timeline.File, now, result, from, to timeline.Content) error {
	path := string(change.Path)
	file := timeline.File{Path: change.Path, Before: timeline.Name(now), After: timeline.Name(result)}
	index, err := p.planIndex(ctx, change, now.Equal(from))
	file.Index = index
	if err != nil || now.Equal(result) && !file.Before.OtherPerm(file.After) && index == nil {
		return err
	}
	file.Private = change.Private || p.isPrivate(path, file.Before.Digest)
	if now.Equal(from) && file.Before.Digest == change.After.Digest {
		file.Before.InGit = change.After.InGit
	}
	if file.After.Digest == change.Before.Digest {
		file.After.InGit = change.Before.InGit
	}
	file.Added, file.Removed = timeline.CountLines(now.Data, result.Data)
	p.Changes.Files = append(p.Changes.Files, file)
	place := p.placeFor(&p.plan, file)
	if err := errors.Join(keep(place, now), keep(place, result)); err != nil {
		return err
	}
	if index != nil {
		if err := p.keepStaged(ctx, place, index.Before); err != nil {
			return err
		}
	}
	if now.Equal(result) || file.Private {
		return nil
	}
	return p.rebaseClaim(ctx, path, from, to)
}

func (r *Restorer) isPrivate(path string, digest git.ID) bool {
	return timeline.IsSecret(r.Tree.Worktree, path) || r.Store.Refused.Has(digest)
}

// contents is a place for a plan's contents.
type contents interface {
	Get(git.ID) ([]byte, bool)
	Keep(git.ID, []byte) (int64, error)
}

// placeFor sends a private file's contents straight to the vault of the restore's own record.
func (r *Restorer) placeFor(p *plan, file timeline.File) contents {
	if file.Private {
		return r.Store.Vault(*p.Origin)
	}
	return r.shelf()
}

func keep(place contents, content timeline.Content) error {
	if content.Mode == 0 {
		return nil
	}
	_, err := place.Keep(blob.Digest(content.Data), content.Data)
	return err
}

// planIndex unstages what the turn staged, and stages again what it unstaged. What anyone has staged since stays.
func (p *Prepared) planIndex(ctx context.Context, change timeline.File, untouched bool) (*timeline.IndexChange, error) {
	path, turn := string(change.Path), timeline.IndexChange{}
	if change.Index != nil {
		turn = *change.Index
	}
	now := p.status[path]
	staged, record := now.Index != now.Head, &timeline.IndexChange{After: turn.Before}
	switch {
	case now.Unmerged, p.rewinds(), change.Before.Same(change.After) && change.Index == nil:
		return nil, nil
	case staged:
		if isTurns, err := p.stagedByTurn(ctx, change, now, untouched); err != nil || !isTurns {
			return nil, err
		}
		record.Before = &now.Index
	case turn.Before == nil || !untouched:
		return nil, nil
	default:
		entries, err := p.Tree.Repo.LookUp(ctx, map[string]bool{path: true})
		now.Index = entries[path].Entry
		if err != nil {
			return nil, err
		}
	}
	wanted := now.Head
	if turn.Before != nil {
		wanted = *turn.Before
	}
	if wanted == now.Index {
		return nil, nil
	}
	if turn.Before != nil && wanted.Exists() {
		staged, ok := p.Store.Content(ctx, p.Turn.Origin, path, timeline.Version{Mode: wanted.Mode, Digest: wanted.ID})
		if !ok {
			p.damaged = append(p.damaged, path)
			return nil, nil
		}
		if _, err := p.Tree.Repo.StoreBlob(ctx, staged.Data); err != nil {
			return nil, err
		}
	}
	p.Index[path] = [2]git.Entry{now.Index, wanted}
	return record, nil
}

func (p *Prepared) stagedByTurn(ctx context.Context, change timeline.File, now git.DirtyFile, untouched bool) (bool, error) {
	switch {
	case change.Index != nil && change.Index.After != nil && *change.Index.After == now.Index:
		return true, nil
	case p.After || !p.mayBeLeftover(change, now):
		return false, nil
	case now.Index == git.Entry{Mode: change.After.Mode, ID: change.After.Digest}:
		return true, nil
	case !untouched || !now.Index.Exists() || !change.After.Exists():
		return false, nil
	}
	// A filter or SHA-256 gives the staged copy another id.
	var err error
	if p.modified == nil {
		p.modified, err = p.Tree.Repo.Modified(ctx)
		p.modified = append(p.modified, "")
	}
	return !slices.Contains(p.modified, now.Path), err
}

// mayBeLeftover is false where a staged copy has the turn's result only because a person's staged lines are part of that.
func (p *Prepared) mayBeLeftover(change timeline.File, now git.DirtyFile) bool {
	claim := p.ledger.Claims[now.Path]
	wasClean := now.Head == git.Entry{Mode: change.Before.Mode, ID: change.Before.Digest}
	return wasClean || change.Index != nil || p.Turn.Reverted || claim != nil && claim.Staged != nil && *claim.Staged == now.Index
}

func (r *Restorer) keepStaged(ctx context.Context, place contents, entry *git.Entry) error {
	if entry == nil || !entry.Exists() {
		return nil
	}
	var data []byte
	var err error
	if !entry.Empty() {
		data, err = r.Tree.Repo.Blob(ctx, entry.ID)
	}
	if err == nil {
		_, err = place.Keep(entry.ID, data)
	}
	return err
}

// rebaseClaim gives a claim's before-image the same change as its file, so that another turn's work there stays its own, and no more.
func (p *Prepared) rebaseClaim(ctx context.Context, path string, from, to timeline.Content) error {
	claim := p.ledger.Claims[path]
	if claim == nil {
		return nil
	}
	p.Rebased[path] = nil
	before, err := p.Tree.Earlier(ctx, path, claim.Before, claim.Head.Commit)
	if errors.Is(err, worktree.ErrNotKept) {
		return nil
	} else if err != nil {
		return err
	}
	rebased, err := timeline.Merge(ctx, p.Tree.Repo, before, from, to)
	if errors.Is(err, git.ErrConflict) {
		return nil
	} else if err != nil {
		return err
	}
	p.Rebased[path] = new(timeline.Name(rebased))
	return keep(p.shelf(), rebased)
}
