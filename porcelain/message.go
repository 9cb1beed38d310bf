package porcelain

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

const maxPathsInMessage = 1000

// commitMessage prefers the turn's own message, then the user's command's, then the default.
func (w *worktree) commitMessage(ctx context.Context, b *batch, intent *ledger.CommitIntent, policy *scan.Scanner) string {
	message := strings.TrimSpace(b.turn.Message)
	if message == "" && w.opts.CommitMessageCommand != "" {
		var err error
		if message, err = w.askForMessage(ctx, b, policy); err != nil {
			w.tell(Notice, listenersOf(b.ledger, intent.Turns), "message command",
				"GIT_HOOK_COMMIT_MSG_CMD failed, so the commit has the default message: %s\nhint: %s", describe(err), w.hint("doctor"))
		}
	}
	if message == "" {
		message = defaultMessage(w.opts.CommitMessage, intent.Files.Paths())
	}
	var sessions []string
	for _, id := range intent.Turns {
		if w.opts.Trailer {
			sessions = appendNew(sessions, b.ledger.Turns[id].Name)
		}
	}
	return withTrailers(message, sessions)
}

func (w *worktree) askForMessage(ctx context.Context, b *batch, policy *scan.Scanner) (string, error) {
	patch, err := b.index.StagedPatch(ctx, b.head.Commit)
	if err != nil {
		return "", err
	}
	ctx, end := w.slowStep(ctx, w.opts.CommitTimeout, "waiting for the commit message")
	defer end()
	message, err := w.repo.Shell(ctx, w.opts.CommitMessageCommand, patch)
	if err != nil {
		return "", err
	}
	message = strings.TrimSpace(strings.ReplaceAll(message, "\x00", ""))
	if secret, err := secretInMessage(policy, message); err != nil || secret != "" {
		return "", cmp.Or(err, fmt.Errorf("%s", secret))
	}
	return message, nil
}

func defaultMessage(subject string, paths []string) string {
	subject = strings.ReplaceAll(cmp.Or(strings.TrimSpace(subject), "update {files}"), "{files}", filesPhrase(paths))
	if len(paths) == 1 && !strings.Contains(paths[0], "/") && strings.Contains(subject, show(paths[0])) {
		return subject
	}
	lines := []string{subject, ""}
	for _, path := range paths[:min(len(paths), maxPathsInMessage)] {
		// A file's name must not pass for a trailer, or for the start of a patch.
		if isTrailer(path) || strings.HasPrefix(path, "---") {
			lines = append(lines, fmt.Sprintf("%q", path))
		} else {
			lines = append(lines, show(path))
		}
	}
	if more := len(paths) - maxPathsInMessage; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// withTrailers joins a block of trailers that the message already ends with, since git reads only the last paragraph.
func withTrailers(message string, sessions []string) string {
	if len(sessions) == 0 {
		return message + "\n"
	}
	start := strings.LastIndex(message, "\n\n")
	joins := start >= 0
	for line := range strings.Lines(strings.TrimSpace(message[max(start, 0):])) {
		joins = joins && isTrailer(line)
	}
	if !joins {
		message += "\n"
	}
	for _, session := range sessions {
		message += "\nAgent-Session: " + show(session)
	}
	return message + "\n"
}

func isTrailer(line string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && key != "" && !strings.ContainsFunc(key, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
