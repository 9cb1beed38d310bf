package compose

import (
	"context"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters/scan"
	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/message"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
	"github.com/hermes-git/hermes-git/porcelain/internal/report"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// A repository's style is judged by this many of its latest subjects.
const subjectsJudged = 20

// SubjectOf returns the subject that a commit of a turn's files would get, before any is staged.
// It cannot ask the user's message command, which needs the diff.
func (c *Composer) SubjectOf(ctx context.Context, turn *ledger.Turn, paths []string) (string, error) {
	if given, _, _ := strings.Cut(strings.TrimSpace(turn.Message), "\n"); given != "" {
		return given, nil
	}
	head, err := c.Tree.Repo.Head(ctx)
	if err != nil {
		return "", err
	}
	policy, err := c.Screener.PolicyAt(ctx, head.Commit, nil)
	if err != nil {
		return "", err
	}
	suggestion, _ := c.suggestion(policy, []*ledger.Turn{turn})
	return c.subject(ctx, head.Commit, suggestion, paths)
}

// subject prefers the configured one, then the suggestion, then the default.
func (c *Composer) subject(ctx context.Context, head git.ID, suggestion string, paths []string) (string, error) {
	if strings.TrimSpace(c.Subject) != "" {
		return message.Configured(c.Subject, paths), nil
	}
	style, err := c.style(ctx, head)
	if suggestion == "" {
		return message.Default(style, paths), err
	}
	return style.Apply(suggestion, paths), err
}

// suggestion returns the subject of the first turn that has one, with its reason, unless the scan or a commit-msg hook objects.
func (c *Composer) suggestion(policy *scan.Scanner, turns []*ledger.Turn) (subject, reason string) {
	if c.Suggested == nil || strings.TrimSpace(c.Subject) != "" {
		return "", ""
	}
	for _, turn := range turns {
		switch subject, reason := c.Suggested(turn.Subjects); {
		case subject == "":
		case hasFinding(policy, subject), slices.Contains(c.refusedSubjects, subject):
			return "", ""
		case reason == "", hasFinding(policy, reason):
			return subject, ""
		default:
			return subject, reason
		}
	}
	return "", ""
}

func hasFinding(policy *scan.Scanner, line string) bool {
	findings, err := policy.Added(scan.Source{}, nil, strings.NewReader(line))
	return err != nil || slices.ContainsFunc(findings, func(f scan.Finding) bool { return !f.Allowed })
}

func (c *Composer) style(ctx context.Context, head git.ID) (message.Style, error) {
	style := c.Tree.CommitlintStyle()
	if style.Conventional || !c.FollowHistory || head == "" {
		return style, nil
	}
	commits, err := c.Tree.Repo.Log(ctx, git.Range{From: []git.ID{head}, Limit: subjectsJudged})
	var subjects []string
	for _, commit := range commits {
		// A forge writes the subjects of merges, in a style of its own.
		if len(commit.Parents) < 2 {
			subjects = append(subjects, commit.Subject())
		}
	}
	return message.StyleOfHistory(subjects), err
}

// Drop does without a suggested subject from now on, because the commit-msg hook has refused it.
func (c *Composer) Drop(suggestion, why string, listeners []ledger.SessionKey) {
	c.refusedSubjects = append(c.refusedSubjects, suggestion)
	c.Reporter.Tell(listeners,
		report.Noticef("the commit-msg hook refused the subject %s, so the default applies: %s", phrase.Excerpt(suggestion), why).Once("refused subject"))
}
