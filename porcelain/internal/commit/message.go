package commit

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

// commitMessage prefers the turn's own message, then the user's command's, then a subject over the paths.
func (c *Committer) commitMessage(ctx context.Context, b *batch, intent *ledger.CommitIntent, policy *scan.Scanner) (string, error) {
	text := strings.TrimSpace(b.turn.Message)
	if text == "" && c.MessageCommand != "" {
		var err error
		if text, err = c.askForMessage(ctx, b, policy); err != nil {
			c.Reporter.Tell(claims.Listeners(b.ledger, intent.Turns), report.Noticef("GIT_HOOK_COMMIT_MSG_CMD failed, so the commit has the default message: %s", phrase.ErrorText(err)).
				Hint(c.Reporter.Hints.For("doctor")).Once("message command"))
		}
	}
	var turns []*ledger.Turn
	var sessions []string
	for _, id := range intent.Turns {
		if turns = append(turns, b.ledger.Turns[id]); c.Trailer {
			sessions = lists.AppendNew(sessions, b.ledger.Turns[id].Name)
		}
	}
	if text == "" {
		b.suggestion = c.suggestion(policy, turns)
		subject, err := c.subject(ctx, b.head.Commit, b.suggestion, intent.Files.Paths())
		if err != nil {
			return "", err
		}
		text = message.WithPaths(subject, intent.Files.Paths())
	}
	return message.WithTrailers(text, sessions), nil
}

func (c *Committer) askForMessage(ctx context.Context, b *batch, policy *scan.Scanner) (string, error) {
	patch, err := b.index.StagedPatch(ctx, b.head.Commit)
	if err != nil {
		return "", err
	}
	ctx, end := c.Reporter.Step(ctx, c.Timeout, "waiting for the commit message")
	defer end()
	text, err := c.Tree.Repo.Shell(ctx, c.MessageCommand, patch)
	if err != nil {
		return "", err
	}
	text = strings.TrimSpace(strings.ReplaceAll(text, "\x00", ""))
	if secret, err := screen.SecretInMessage(policy, text); err != nil || secret != "" {
		return "", cmp.Or(err, fmt.Errorf("%s", secret))
	}
	return text, nil
}
