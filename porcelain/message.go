package porcelain

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/internal/claims"
	"github.com/hermes-git/hermes-git/porcelain/internal/lists"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/internal/screen"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// commitMessage prefers the turn's own message, then the user's command's, then the default.
func (w *site) commitMessage(ctx context.Context, b *batch, intent *ledger.CommitIntent, policy *scan.Scanner) string {
	text := strings.TrimSpace(b.turn.Message)
	if text == "" && w.opts.CommitMessageCommand != "" {
		var err error
		if text, err = w.askForMessage(ctx, b, policy); err != nil {
			w.reporter.Tell(claims.Listeners(b.ledger, intent.Turns), report.Noticef("GIT_HOOK_COMMIT_MSG_CMD failed, so the commit has the default message: %s", phrase.ErrorText(err)).
				Hint(w.reporter.Hints.For("doctor")).Once("message command"))
		}
	}
	if text == "" {
		text = message.Default(w.opts.CommitMessage, intent.Files.Paths())
	}
	var sessions []string
	for _, id := range intent.Turns {
		if w.opts.Trailer {
			sessions = lists.AppendNew(sessions, b.ledger.Turns[id].Name)
		}
	}
	return message.WithTrailers(text, sessions)
}

func (w *site) askForMessage(ctx context.Context, b *batch, policy *scan.Scanner) (string, error) {
	patch, err := b.index.StagedPatch(ctx, b.head.Commit)
	if err != nil {
		return "", err
	}
	ctx, end := w.reporter.Step(ctx, w.opts.CommitTimeout, "waiting for the commit message")
	defer end()
	text, err := w.tree.Repo.Shell(ctx, w.opts.CommitMessageCommand, patch)
	if err != nil {
		return "", err
	}
	text = strings.TrimSpace(strings.ReplaceAll(text, "\x00", ""))
	if secret, err := screen.SecretInMessage(policy, text); err != nil || secret != "" {
		return "", cmp.Or(err, fmt.Errorf("%s", secret))
	}
	return text, nil
}
