package message

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hermes-git/hermes-git/filters"
)

// Style is what a repository wants of a subject.
type Style struct {
	// Conventional subjects start with a type, as in "fix: round totals".
	Conventional bool
	// LowerCase ones go on without a capital, and end without a full stop.
	LowerCase bool
}

// IsCommitlintFile reports whether a file at the top of a worktree is one that commitlint loads.
func IsCommitlintFile(name string) bool {
	return name == ".commitlintrc" || strings.HasPrefix(name, ".commitlintrc.") || strings.HasPrefix(name, "commitlint.config.")
}

// StyleOfCommitlint reads a configuration as text, since most are programs.
func StyleOfCommitlint(config string) Style {
	mentions := func(word string) bool { return strings.Contains(config, word) }
	return Style{Conventional: true, LowerCase: mentions("config-conventional") || mentions("config-angular")}
}

var commonTypes = []string{"build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"}

// StyleOfHistory goes by the common types alone, since many projects start a subject with the name of a package.
func StyleOfHistory(subjects []string) Style {
	conventional := 0
	for _, subject := range subjects {
		if slices.Contains(commonTypes, typeOf(subject)) {
			conventional++
		}
	}
	return Style{Conventional: conventional*2 > len(subjects)}
}

// typeOf returns TYPE from "TYPE: text", "TYPE(scope): text" or "TYPE!: text", and else "".
func typeOf(subject string) string {
	label, _, found := strings.Cut(subject, ": ")
	kind, scope, scoped := strings.Cut(strings.TrimSuffix(label, "!"), "(")
	if !found || scoped && !strings.HasSuffix(scope, ")") || strings.ContainsFunc(kind, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return ""
	}
	return kind
}

// Apply gives a subject the type that the style wants, if it lacks one.
func (s Style) Apply(subject string, paths []string) string {
	kind := typeOf(subject)
	lower := strings.ToLower(kind)
	switch {
	case !s.Conventional:
		return subject
	case kind != "" && (kind == lower || slices.Contains(commonTypes, lower)):
		return lower + subject[len(kind):]
	case s.LowerCase:
		return strings.TrimRight(cut(typeFor(paths)+": "+withoutCapital(subject), maxSubject), ".")
	}
	return cut(typeFor(paths)+": "+subject, maxSubject)
}

// withoutCapital leaves a first word such as README or GitHub as it is.
func withoutCapital(subject string) string {
	first, size := utf8.DecodeRuneInString(subject)
	if rest, _, _ := strings.Cut(subject[size:], " "); strings.ContainsFunc(rest, unicode.IsUpper) {
		return subject
	}
	return string(unicode.ToLower(first)) + subject[size:]
}

// The first type with a match decides. A glob without a slash matches a file's name.
var typesByPath = []struct {
	kind  string
	globs []string
}{
	{"ci", []string{
		".{github,gitea,forgejo}/{workflows,actions}/**", ".{ci,circleci,buildkite,woodpecker}/**", "ci/**", ".gitlab/ci/**",
		".{gitlab-ci,travis,drone,woodpecker}.y{a,}ml", "{azure,bitbucket}-pipelines.y{a,}ml", "jenkinsfile",
	}},
	{"test", []string{"**/{test,tests,spec,__tests__,testdata}/**", "*_{test,spec}.*", "*.{test,spec}.*", "test_*.*", "conftest.py"}},
	{"build", []string{
		"{makefile,justfile,dockerfile,dockerfile.*,cmakelists.txt,meson.build,build.bazel,pom.xml,gemfile}", "*.{mk,cmake,gradle,gradle.kts,lock}",
		"go.{mod,sum}", "package{,-lock}.json", "pnpm-lock.yaml", "{cargo,pyproject}.toml", "setup.{py,cfg}", "requirements*.txt",
	}},
	{"docs", []string{"**/{doc,docs}/**", "*.{md,mdx,rst,adoc}", "{readme,license,changelog}{,.txt}"}},
}

// typeFor returns the type that all the paths share, or else "chore".
func typeFor(paths []string) string {
	shared := "chore"
	for i, file := range paths {
		kind := typeOfPath(file)
		if i > 0 && kind != shared {
			return "chore"
		}
		shared = kind
	}
	return shared
}

func typeOfPath(file string) string {
	for _, row := range typesByPath {
		if slices.ContainsFunc(row.globs, func(glob string) bool { return filters.Match(glob, file) }) {
			return row.kind
		}
	}
	return "chore"
}
