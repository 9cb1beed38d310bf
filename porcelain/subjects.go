package porcelain

import (
	"cmp"
	"context"
	"slices"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// suggested picks, of what a conversation offers, the subject that the options ask for.
func (o Options) suggested(offered ledger.Subjects) (subject, reason string) {
	switch o.SubjectFrom {
	case SubjectFromAgent:
		return offered.Reply, offered.Reason
	case SubjectFromPrompt:
		return offered.Prompt, ""
	}
	return "", ""
}

// uses reports whether a subject from the source would ever be committed.
func (o Options) uses(source SubjectSource) bool {
	return o.Commit && o.SubjectFrom == source && o.CommitMessage == ""
}

// wantsSubjects finds a worktree of the session that uses a source. A session that is in no
// worktree yet may go to any, so it follows the shared options, and then the worktreeJob is nil.
func (j *job) wantsSubjects(source SubjectSource) (*worktreeJob, bool) {
	j.visited()
	j.sitesAt([]string{"."})
	if i := slices.IndexFunc(j.worktrees, func(w *worktreeJob) bool { return w.opts.uses(source) }); i >= 0 {
		return j.worktrees[i], true
	}
	if len(j.worktrees) > 0 || !j.opts.uses(source) {
		return nil, false
	}
	_, inWorktree := j.opts.Git.Discover(filters.RealPath(j.session.Dir))
	return nil, !inWorktree
}

// keepSubjects stores the lines of a prompt or a reply that are to be a subject and its reason, and only where that is asked for.
func (j *job) keepSubjects(ctx context.Context, turn *ledger.SessionTurn, ev Event) error {
	read := func(source SubjectSource, text string, subjectOf func(string) string) string {
		if text == "" || turn == nil {
			return ""
		}
		w, wanted := j.wantsSubjects(source)
		if !wanted {
			return ""
		}
		line := subjectOf(text)
		if hasValueFromEnvFile := w != nil && line != "" && w.tree.Redact(line) != line; hasValueFromEnvFile {
			return ""
		}
		return line
	}
	found := ledger.Subjects{Prompt: read(SubjectFromPrompt, ev.Prompt, message.FromPrompt), Reply: read(SubjectFromAgent, ev.Reply, message.FromReply)}
	if found == (ledger.Subjects{}) {
		return nil
	}
	turn.Subjects.Prompt = cmp.Or(turn.Subjects.Prompt, found.Prompt)
	if found.Reply != "" {
		turn.Subjects.Reply, turn.Subjects.Reason = found.Reply, read(SubjectFromAgent, ev.Reply, message.ReasonFromReply)
	}
	return j.session.Change(ctx, func(stored *ledger.Session) {
		for _, same := range stored.Turns {
			if same.ID == turn.ID {
				same.Subjects = turn.Subjects
			}
		}
	})
}

// askForSubjects leaves the request for the model once in a session, and again after a compaction.
func (j *job) askForSubjects(ctx context.Context, ev Event) error {
	wouldBeAnswered := !ev.Late && !ev.RepliesUnseen && j.session.Parent == ""
	if !wouldBeAnswered || j.session.AskedForSubjects && !ev.Compacted {
		return nil
	}
	w, _ := j.wantsSubjects(SubjectFromAgent)
	if w == nil {
		return nil
	}
	request := ledger.Note{Text: message.Request(w.tree.CommitlintStyle()), ForModel: true}
	return j.session.Change(ctx, func(stored *ledger.Session) {
		waiting := slices.ContainsFunc(stored.Notes, func(note ledger.Note) bool { return note.Text == request.Text })
		if due := !stored.AskedForSubjects || ev.Compacted; due && !waiting {
			stored.Notes = append(stored.Notes, request)
		}
		stored.AskedForSubjects = true
	})
}

// mayNeedRequest spares most tool calls the search for a worktree that wants subjects: only those that the call is in can be new.
func (j *job) mayNeedRequest(ev Event) bool {
	if ev.Kind == BeforeTool || ev.Kind == AfterTool {
		return slices.ContainsFunc(j.worktrees, func(w *worktreeJob) bool { return w.opts.uses(SubjectFromAgent) })
	}
	return ev.Kind == TurnStart || ev.Compacted
}
