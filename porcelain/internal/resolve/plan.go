package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// Resolution is all that a resolve will do, worked out before anything changes.
type Resolution struct {
	Intent     *ledger.ResolveIntent
	divergence *divergence
	// marked are the files that get conflict markers.
	marked []string
	// uncommits is true if the turns' commits become held work again, and are not replayed.
	uncommits bool
	// clashes are those of a merge. If there are any, the branch moves to its stand-in.
	clashes []string
}

// planner plans a move to one commit.
type planner struct {
	*Resolver
	*divergence
	merger
	ledger *ledger.Ledger
	status git.Status
	// base is what the changes to the files are measured from.
	base git.ID
	// committed are the changes of the unpushed commits, and incoming the difference between HEAD and the new tip.
	committed, incoming ledger.ByPath[git.Change]
	// renamed maps the paths that the remote has renamed to their new names.
	renamed map[string]string
	// clashes are those of the merge that is planned.
	clashes clashes
	// The versions before the move, and the new tip's.
	inHead, inIndex, onDisk, inTip version
}

// plan keeps the turns' commits if none of their files gets a marker.
func (r *Resolver) plan(ctx context.Context, d *divergence) (*Resolution, error) {
	l, _, err := r.Tracker.DropStaleClaims(ctx)
	if err != nil {
		return nil, err
	}
	takeOver(l, d.borrowed, d.head.Branch)
	own := withoutPlainMerges(d.own, l, d.head.Branch)
	if err := r.mayMove(d, own, l); err != nil {
		return nil, err
	}
	status, err := r.Tree.Repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(status.Dirty, func(file git.DirtyFile) bool { return file.Unmerged }) {
		return nil, r.notNow("the index has unmerged paths")
	}
	p := planner{Resolver: r, divergence: d, ledger: l, status: status}
	if d.byMerge {
		return p.planMerge(ctx)
	}
	p.committed, err = r.Tree.Between(ctx, d.base, d.head.Commit)
	if err != nil {
		return nil, err
	}
	bare := ledger.MoveIntent{Branch: d.head.Branch, From: d.head.Commit, To: d.theirs.Commit, Replaced: git.IDs(d.own)}
	if slices.ContainsFunc(own, git.Commit.IsMerge) {
		return p.takeApart(ctx, bare)
	}
	replayed := bare
	if _, _, err = r.Mover.Rebuild(ctx, own, l, &replayed); errors.Is(err, git.ErrConflict) {
		return p.takeApart(ctx, bare)
	} else if err != nil {
		return nil, err
	}
	kept, err := p.planMove(ctx, replayed, false)
	if err != nil {
		return nil, err
	}
	for path := range p.committed {
		if slices.Contains(kept.marked, p.nameAfter(path)) {
			return p.takeApart(ctx, bare)
		}
	}
	return kept, nil
}

// takeOver makes published commits a branch's own in a copy of the ledger, so that they can be moved with it.
func takeOver(l *ledger.Ledger, commits []git.Commit, branch string) {
	for _, commit := range commits {
		known := cmp.Or(l.Commit(commit.ID, branch), &ledger.Commit{})
		l.Record(ledger.Commit{ID: commit.ID, Parent: commit.Parent(), Branch: branch, Turns: known.Turns, PlainMerge: known.PlainMerge})
	}
}

func (r *Resolver) mayMove(d *divergence, commits []git.Commit, l *ledger.Ledger) error {
	for _, commit := range commits {
		if record := l.Commit(commit.ID, d.head.Branch); record == nil || record.Pushed && !d.merged || record.Blocked != "" {
			return r.byGit(d, fmt.Sprintf("%s %s is not a turn's to move", commit.ID.Short(), phrase.Excerpt(commit.Subject())))
		}
	}
	return nil
}

// withoutPlainMerges also leaves out all that came with them. The remote has that, so a replay loses nothing.
func withoutPlainMerges(childrenFirst []git.Commit, l *ledger.Ledger, branch string) (rest []git.Commit) {
	reached := map[git.ID]bool{}
	for i, commit := range childrenFirst {
		if i > 0 && !reached[commit.ID] {
			continue
		}
		parents := commit.Parents
		if record := l.Commit(commit.ID, branch); record != nil && record.PlainMerge {
			parents = parents[:1]
		} else {
			rest = append(rest, commit)
		}
		for _, parent := range parents {
			reached[parent] = true
		}
	}
	return rest
}

// takeApart makes held work of the commits again. What a merge has brought would become part of that.
func (p *planner) takeApart(ctx context.Context, bare ledger.MoveIntent) (*Resolution, error) {
	if err := p.mayMove(p.divergence, p.own, p.ledger); err != nil {
		return nil, err
	}
	return p.planMove(ctx, bare, true)
}

func (p *planner) nameAfter(path string) string { return cmp.Or(p.renamed[path], path) }

func (p *planner) planMove(ctx context.Context, step ledger.MoveIntent, uncommits bool) (*Resolution, error) {
	p.base = step.From
	if uncommits {
		p.base = p.divergence.base
	}
	if err := p.survey(ctx, step); err != nil {
		return nil, err
	}
	files, err := p.carryFiles(ctx)
	if err != nil {
		return nil, err
	}
	index, err := p.carryIndex(ctx)
	if err != nil {
		return nil, err
	}
	if paths := lists.AppendNew(files.unmarkable, index.unmarkable...); len(paths) > 0 {
		return nil, p.cannotMark(paths)
	}
	intent := &ledger.ResolveIntent{Move: step, Files: transitions(p.onDisk, files.version)}
	if err := p.checkWay(intent.Files); err != nil {
		return nil, err
	}
	if err := p.moveClaims(ctx, intent, files, uncommits); err != nil {
		return nil, err
	}
	if err := p.keepTracked(ctx, intent, files.version, index.version); err != nil {
		return nil, err
	}
	intent.Index = transitions(p.inIndex, index.version)
	return &Resolution{intent, p.divergence, files.marked, uncommits, p.clashes.paths}, nil
}

func (p *planner) cannotMark(paths []string) *refusal {
	return p.byGit(p.divergence, "the changes to "+phrase.List(paths)+" clash, and a binary, a deletion or a link can take no markers")
}

// carryFiles puts everyone's changes on the new tip, or on the markers that a merge leaves.
func (p *planner) carryFiles(ctx context.Context) (merged, error) {
	onMarkers := p.merger
	onMarkers.onto = cmp.Or(p.clashes.tree, p.onto)
	files, err := onMarkers.carry(ctx, p.base, p.onDisk)
	files.marked = lists.AppendNew(files.marked, p.clashes.paths...)
	return files, err
}

// survey reads the versions of the paths that the move changes, and of those that are staged, which may be their new names.
func (p *planner) survey(ctx context.Context, step ledger.MoveIntent) (err error) {
	p.merger = merger{tree: p.Tree, head: step.From, onto: step.To, paths: map[string]bool{}}
	p.incoming, err = p.Tree.Between(ctx, step.From, step.To)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(p.incoming.Paths(), p.committed.Paths(), p.clashes.paths) {
		p.paths[path] = true
	}
	var dirty []string
	staged := version{}
	for _, file := range p.status.Dirty {
		if file.Index != file.Head {
			staged[file.Path], p.paths[file.Path] = file.Index, true
		}
		if p.paths[file.Path] && p.mayMerge(file) {
			dirty = append(dirty, file.Path)
		}
	}
	var headErr, tipErr error
	p.inHead, headErr = p.read(ctx, step.From)
	p.inTip, tipErr = p.read(ctx, step.To)
	changes, renameErr := p.Tree.Repo.Between(ctx, p.base, step.To, git.FindRenames)
	stored, err := p.Tree.AsStored(ctx, dirty)
	if err = errors.Join(headErr, tipErr, renameErr, err); err != nil {
		return err
	}
	p.inIndex = maps.Clone(p.inHead)
	maps.Copy(p.inIndex, staged)
	p.onDisk, p.renamed = maps.Clone(p.inIndex), map[string]string{}
	for _, path := range dirty {
		p.onDisk[path] = stored[path]
	}
	for _, change := range changes {
		if change.RenamedFrom != "" {
			p.renamed[change.RenamedFrom] = change.Path
		}
	}
	return nil
}

// mayMerge is false for a submodule, which goes by its pointer, and for a private file, which is never copied.
func (p *planner) mayMerge(file git.DirtyFile) bool {
	if _, nested := p.Tree.Repo.Nested(file.Path); nested || file.Index.Mode == git.Gitlink {
		return false
	}
	return file.Tracked() || p.Tree.Rules.ByName(file.Path, nil) == nil
}

// carryIndex keeps staged what a person has staged. A copy that clashes is dropped if its file has it all.
func (p *planner) carryIndex(ctx context.Context) (merged, error) {
	persons := maps.Clone(p.inIndex)
	for path := range p.incoming {
		if claim := p.ledger.Claims[path]; claim != nil && claim.Staged != nil && *claim.Staged == p.inIndex[path] {
			persons[path] = p.inHead[path]
		}
	}
	index, err := p.carry(ctx, p.merger.head, persons)
	if err != nil {
		return index, err
	}
	for _, path := range slices.Concat(index.marked, index.unmarkable) {
		if p.paths[path] && p.inIndex[path] == p.onDisk[path] {
			index.version[path] = p.inTip[path]
			index.unmarkable = slices.DeleteFunc(index.unmarkable, func(other string) bool { return other == path })
		}
	}
	return index, nil
}

// checkWay refuses to overwrite a file that has not been merged.
func (p *planner) checkWay(files ledger.ByPath[ledger.Transition]) error {
	changes := ledger.ByPath[git.Change]{}
	for path, file := range files {
		changes[path] = git.Change{Path: path, Old: file.From, New: file.To}
	}
	unmerged := git.Status{Ignored: p.status.Ignored, Dirty: slices.DeleteFunc(slices.Clone(p.status.Dirty), func(file git.DirtyFile) bool {
		return p.paths[file.Path] && (file.Tracked() || p.mayMerge(file))
	})}
	paths := p.Tree.InTheWay(changes, unmerged)
	if len(paths) == 0 {
		return nil
	}
	return &refusal{
		"the remote's files would overwrite " + phrase.List(paths) + ", which git does not track",
		"move away what this lists: " + p.Reporter.Hints.Shell("git status --short --ignored -- "+phrase.PathArguments(paths)) + "; then run: " + p.Reporter.Hints.Command("resolve"),
	}
}

// keepTracked stages the new files that a turn has committed despite an ignore rule. They would never be committed again otherwise.
func (p *planner) keepTracked(ctx context.Context, intent *ledger.ResolveIntent, files, index version) error {
	untracked := slices.DeleteFunc(intent.Claims.Paths(), func(path string) bool { return index[path].Exists() || !p.inIndex[path].Exists() })
	ignored, err := p.Tree.Repo.Ignored(ctx, untracked)
	for _, path := range ignored {
		index[path], intent.Claims[path].Claim.Staged = files[path], new(files[path])
	}
	return err
}
