package settings

import (
	"strings"
	"time"

	"github.com/hermes-git/hermes-git/porcelain"
)

const prefix = "GIT_HOOK_"

// reach is what a setting can be set for.
type reach int

const (
	oneOrAll reach = iota
	allRepositories
	oneRepository
)

const (
	notForOne = "cannot be set for one repository"
	notForAll = "cannot be set for all repositories"
)

// setting is one row of the table.
type setting struct {
	variable string
	kind     kind
	// fallback is the default, and inPRFlow replaces it in that flow.
	fallback, inPRFlow string
	reach              reach
	// limits is true for a setting that limits publishing, so that its default must not stand in for a bad value.
	limits bool
}

// name is what config and git's configuration call a setting.
func (s setting) name() string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(s.variable, prefix)), "_", "-")
}

// table describes every setting, and where in s its value goes. The flow comes before the defaults that it changes.
func (s *Settings) table() []setting {
	o := &s.Options
	return []setting{
		{variable: rootsName, kind: s.rootList(&s.roots), reach: allRepositories, limits: true},
		{variable: "PROJECTS_ROOT", kind: s.directory(&s.projectsRoot), reach: allRepositories},
		{variable: "HERMES_HOME", kind: s.directory(&s.HermesHome), fallback: "~/.hermes", reach: allRepositories},

		{variable: "GIT_HOOK_FLOW", kind: choice(&o.Flow, porcelain.DirectFlow, porcelain.PRFlow), fallback: "direct", limits: true},
		{variable: "GIT_HOOK_BRANCH", kind: branchName(&o.Branch), fallback: "agent/{slug}"},
		{variable: "GIT_HOOK_FORGE", kind: choice(&o.Forge, "github", "gitlab", "gitea", "none")},
		{variable: "GIT_HOOK_FORGE_URL", kind: webAddress(&o.ForgeURL), reach: oneRepository},
		{variable: "GIT_HOOK_REVIEWERS", kind: logins(&o.Reviewers)},
		{variable: "GIT_HOOK_BASE_REMOTE", kind: anyText(&o.BaseRemote)},
		{variable: "GIT_HOOK_BASE_BRANCH", kind: anyText(&o.BaseBranch)},

		{variable: "GIT_HOOK_PULL_DIRTY", kind: flag(&o.PullDirty), fallback: "off", inPRFlow: "on"},
		{variable: "GIT_HOOK_PULL_EVERY_S", kind: numberOrZero(&o.PullEvery, time.Second), fallback: "60"},
		{variable: "GIT_HOOK_PULL_TIMEOUT_S", kind: number(&o.PullTimeout, time.Second), fallback: "12"},

		{variable: "GIT_HOOK_COMMIT", kind: flag(&o.Commit), fallback: "on", limits: true},
		{variable: "GIT_HOOK_COMMIT_MSG", kind: anyText(&o.CommitMessage)},
		{variable: "GIT_HOOK_COMMIT_MSG_CMD", kind: anyText(&o.CommitMessageCommand)},
		{
			variable: "GIT_HOOK_COMMIT_MSG_FROM", fallback: "agent",
			kind: choice(&o.SubjectFrom, porcelain.SubjectFromFiles, porcelain.SubjectFromAgent, porcelain.SubjectFromPrompt),
		},
		{variable: "GIT_HOOK_COMMIT_PATH", kind: s.directories(&o.Git.FirstOnPath)},
		{variable: "GIT_HOOK_COMMIT_TIMEOUT_S", kind: number(&o.CommitTimeout, time.Second), fallback: "120"},
		{variable: "GIT_HOOK_TRAILER", kind: flag(&o.Trailer), fallback: "on"},
		{variable: "GIT_HOOK_SIGNOFF", kind: flag(&o.Signoff), fallback: "off"},
		{variable: "GIT_HOOK_WHOLE_TURNS", kind: flag(&o.WholeTurns), fallback: "on", limits: true},
		{variable: "GIT_HOOK_MIXED", kind: either(&o.MixedWhole, "hold", "whole"), fallback: "hold"},
		{variable: "GIT_HOOK_EXCLUDE", kind: globs(&o.Exclude), limits: true},
		{variable: "GIT_HOOK_MAX_FILE_MB", kind: number(&o.MaxFileBytes, 1<<20), fallback: "50"},

		{variable: "GIT_HOOK_CHECK", kind: anyText(&o.Check), limits: true},
		{variable: "GIT_HOOK_CHECK_TIMEOUT_S", kind: number(&o.CheckTimeout, time.Second), fallback: "900"},

		{variable: "GIT_HOOK_PUSH", kind: flag(&o.Push), fallback: "on", limits: true},
		{variable: "GIT_HOOK_PUSH_TIMEOUT_S", kind: number(&o.PushTimeout, time.Second), fallback: "20"},
		{variable: "GIT_HOOK_REPLAY", kind: flag(&o.Replay), fallback: "on"},
		{variable: "GIT_HOOK_PROTECTED", kind: globs(&o.Protected), limits: true},
		{variable: "GIT_HOOK_LOCAL_BRANCHES", kind: globs(&o.LocalBranches), fallback: "worktree-agent-*:worktree-wf_*", limits: true},
		{variable: "GIT_HOOK_BACKGROUND", kind: flag(&o.Background), fallback: "off"},

		{variable: "GIT_HOOK_KEEP_DAYS", kind: numberOrZero(&o.KeepFor, 24*time.Hour), fallback: "30"},
		{variable: "GIT_HOOK_KEEP_MB", kind: numberOrZero(&o.KeepBytes, 1<<20), fallback: "500"},

		{variable: "GIT_HOOK_HOOK_BUDGET_S", kind: number(&s.HookBudget, time.Second), fallback: "20", reach: allRepositories},
		{variable: "GIT_HOOK_SESSION", kind: anyText(&s.Session), reach: allRepositories},
		{variable: "GIT_HOOK_DEFAULT_TARGET", kind: s.anyPath(&s.DefaultTarget), reach: allRepositories},
		{variable: secretName, kind: anyText(&s.WebhookSecret), reach: allRepositories},
	}
}

// Names lists the settings as config calls them.
func Names() (names []string) {
	for _, setting := range new(Settings).table() {
		names = append(names, setting.name())
	}
	return names
}
