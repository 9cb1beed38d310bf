// Package report tells people and models what happened: in the result, the log, and the notes that wait in a session.
package report

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/session"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A note matters most when the caller's own deadline has just passed, so leaving one has a deadline of its own.
const notePatience = 2 * time.Second

// Reporter collects what a verb does in one worktree, and tells those whom it concerns.
type Reporter struct {
	Meter
	Report *Report
	Hints  phrase.Hints
	// Mask takes the user's own secrets out of all that is reported, logged or left as a note.
	Mask func(string) string

	session *session.Current
	// enabled is false where only safe-push works.
	enabled  bool
	dryRun   bool
	problems []Message
	heldAt   map[string]int
	made     []Commit
}

// New returns a Reporter with an empty Report.
func New(hints phrase.Hints, current *session.Current, enabled bool, meter Meter) *Reporter {
	return &Reporter{
		Meter: meter, Report: &Report{Path: ledger.Path(hints.Top), Commits: []git.ID{}, Held: []Held{}},
		Hints: hints, Mask: func(text string) string { return text },
		session: current, enabled: enabled, heldAt: map[string]int{},
	}
}

// DryRun keeps all later notes out of the log and the sessions.
func (r *Reporter) DryRun() { r.dryRun = true }

// Note tells the caller's session, or the person who called by hand.
func (r *Reporter) Note(m Message) { r.Tell([]ledger.SessionKey{r.session.Listener()}, m) }

// Answer tells only whoever reads the result of a call by hand.
func (r *Reporter) Answer(m Message) { r.Tell(nil, m) }

// Tell reports and logs a message, and leaves it with the listeners.
func (r *Reporter) Tell(listeners []ledger.SessionKey, m Message) {
	m.What, m.Remedy = r.Mask(m.What), r.Mask(m.Remedy)
	note := r.noteOf(m)
	r.Report.Notes = append(r.Report.Notes, note)
	if m.Kind == Problem {
		r.Report.NeedsPerson, r.problems = true, append(r.problems, m)
	}
	if r.dryRun {
		return
	}
	r.Log(note.Text)
	ctx, cancel := context.WithTimeout(context.Background(), notePatience)
	defer cancel()
	subject := r.subject(m)
	err := r.session.State.Update(ctx, func(tx *ledger.Tx) {
		for _, key := range listeners {
			leaveNote(tx.Session(key), note, r.topicID(m.Topic), subject, m.forPerson)
		}
	})
	if err != nil {
		r.Log("cannot leave that note: " + err.Error())
	}
}

func (r *Reporter) noteOf(m Message) Note {
	return Note{m.Kind, phrase.Quote(filepath.Base(string(r.Report.Path))) + ": " + m.Text()}
}

func (r *Reporter) subject(m Message) *ledger.NoteTopic {
	if m.about.Kind == "" {
		return nil
	}
	m.about.Worktree, m.about.Paths = r.Report.Path, r.MaskPaths(m.about.Paths)
	return &m.about
}

// MaskPaths is Mask for some paths.
func (r *Reporter) MaskPaths(paths []ledger.Path) []ledger.Path {
	masked := slices.Clone(paths)
	for i, path := range paths {
		masked[i] = ledger.Path(r.Mask(string(path)))
	}
	return masked
}

// topicID is short, and tells one worktree's topic from another's.
func (r *Reporter) topicID(topic string) string {
	if topic == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(string(r.Report.Path) + "\x00" + topic))
	return hex.EncodeToString(sum[:6])
}

// Problems returns the messages so far that need a person.
func (r *Reporter) Problems() []Message { return r.problems }

// Log adds a line to the log, and tells nobody.
func (r *Reporter) Log(text string) {
	r.session.State.Log(ledger.Entry{Session: r.session.Name, Worktree: r.Report.Path, Text: r.Mask(text)})
}

// LogOutput logs all that a failing program said, of which a note has only the gist.
func (r *Reporter) LogOutput(err error) {
	if failure, ok := errors.AsType[*git.Error](err); ok && failure.Stderr != "" {
		r.Log(failure.Command + " said:\n" + phrase.Harmless(failure.Stderr))
	}
}

// Failed reports an error that has no caller to return to.
func (r *Reporter) Failed(doing string, err error) {
	if ledger.IsDiskFull(err) {
		r.Note(Problemf("could not %s: the disk is full", doing).Hint("make room, then run: " + r.Hints.Command("flush")).Once("disk full"))
	} else if err != nil {
		words := phrase.ErrorText(err)
		r.Note(Problemf("could not %s: %s", doing, words).Hint(r.Hints.Command("doctor")).Once(words))
	}
}

// Damaged reports a ledger that has been set aside.
func (r *Reporter) Damaged(aside string) {
	r.Note(Problemf("the ledger was damaged, and is now %s; no file was touched, but queued work must be named again", phrase.Quote(aside)).
		Hint("give commit-turn the names of the files that are wanted; to list them and end this warning, run: " + r.Hints.Shell("rm "+phrase.ShellWord(aside)+" && git status --short")))
}
