package finalize

import (
	"github.com/hermes-git/hermes-git/porcelain/internal/timeline"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// fileEdits is all that a turn's steps say about one file.
type fileEdits struct {
	before timeline.Source
	after  timeline.Version
	index  *timeline.IndexChange
	// gaps are others' changes to it, oldest first.
	gaps   []*gap
	theirs *timeline.Theirs
	// replaced are the lines that file tools took out.
	replaced timeline.Lines
	by       map[timeline.Kind]bool
	clean    bool
	// discarded is true if a command deleted or emptied the ignored file at some point.
	discarded bool
	// ignored is true if git ignored the file at first, and unnamed if a command changed it without giving its name.
	ignored, unnamed     bool
	private, firstByTool bool
}

// sources lists the versions that may have to come from git.
func (s *fileEdits) sources() []*timeline.Source {
	sources := []*timeline.Source{&s.before}
	for _, g := range s.gaps {
		if sources = append(sources, &g.to); g.brought {
			sources = append(sources, &g.from)
		}
	}
	return sources
}

// only reports whether all of the file's edits were of one kind.
func (s *fileEdits) only(kind timeline.Kind) bool { return len(s.by) == 1 && s.by[kind] }

// fold adds steps to what an earlier pass over the turn has found.
func (n *NetChanges) fold(steps []timeline.Step) {
	for _, file := range n.record.Files() {
		n.files[string(file.Path)] = &fileEdits{
			before: timeline.Source{Version: file.Before}, after: file.After, index: file.Index, private: file.Private,
			replaced: timeline.Lines{}, by: map[timeline.Kind]bool{},
		}
	}
	var merging ledger.ByPath[ledger.Transition]
	for _, step := range steps {
		if step.Kind == timeline.ByCommand {
			merging = step.Merging // A later command may commit the merge, or give it up.
		}
		n.made, n.left = append(n.made, step.Made...), append(n.left, step.Left...)
		for _, edit := range step.Edits {
			path := string(edit.Path)
			if n.files[path] == nil {
				n.files[path] = &fileEdits{before: edit.Before, theirs: edit.Theirs, ignored: edit.Ignored, firstByTool: step.Kind == timeline.ByTool, replaced: timeline.Lines{}, by: map[timeline.Kind]bool{}}
				edit.Resumes = false
			}
			n.files[path].add(step.Kind, edit)
		}
	}
	for path, change := range merging {
		if s := n.files[path]; s != nil && s.by[timeline.ByCommand] {
			s.bring(change)
			if s.index != nil && s.index.Before == nil {
				s.index = nil // What the merge has staged stays.
			}
		}
	}
}

func (s *fileEdits) bring(change ledger.Transition) {
	s.gaps = append(s.gaps, &gap{from: timeline.Source{Blob: change.From}, to: timeline.Source{Blob: change.To}, brought: true})
}

func (s *fileEdits) add(kind timeline.Kind, edit timeline.Edit) {
	if edit.Resumes {
		s.gaps = append(s.gaps, &gap{from: timeline.Source{Version: s.after}, to: edit.Before})
		if edit.Theirs != nil {
			s.theirs = edit.Theirs
		}
	}
	for _, change := range edit.Brought {
		s.bring(change)
	}
	s.private, s.discarded = s.private || edit.Private, s.discarded || edit.Discarded
	s.after, s.clean, s.by[kind] = edit.After, edit.Clean, true
	s.unnamed = s.unnamed || kind != timeline.ByTool && !edit.Named
	for _, line := range edit.Replaced {
		s.replaced[line]++
	}
	switch {
	case edit.Index == nil:
	case s.index == nil:
		s.index = edit.Index
	default:
		s.index = &timeline.IndexChange{Before: s.index.Before, After: edit.Index.After}
	}
}
