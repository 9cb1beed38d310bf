package settings

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/git"
)

// origin is where a value comes from. An earlier one wins.
type origin int

const (
	fromEnvironment origin = iota
	fromGit
	fromFile
	byDefault
)

// lookup finds the text that decides a setting.
func (s *Settings) lookup(setting setting) (string, origin) {
	if text, set := s.env[setting.variable]; set {
		return strings.TrimSpace(text), fromEnvironment
	}
	if entry, set := s.inGit[setting.variable]; set {
		return strings.TrimSpace(entry.Value), fromGit
	}
	if text, set := s.file[setting.variable]; set && setting.reach != oneRepository {
		return strings.TrimSpace(text), fromFile
	}
	return s.fallback(setting), byDefault
}

func (s *Settings) fallback(setting setting) string {
	if s.Options.Flow == porcelain.PRFlow {
		return cmp.Or(setting.inPRFlow, setting.fallback)
	}
	return setting.fallback
}

// place names an origin for a person.
func (s *Settings) place(setting setting, from origin) string {
	switch {
	case from == fromEnvironment:
		return "the environment"
	case from == fromGit:
		return fileOf(s.inGit[setting.variable])
	case from == fromFile:
		return s.File
	case s.fallback(setting) != setting.fallback:
		return "the pr flow"
	}
	return "default"
}

func fileOf(entry git.Setting) string { return cmp.Or(entry.File, "git's environment") }

// apply stores a setting's value, or its default if that is bad.
func (s *Settings) apply(setting setting) {
	setting.kind.store(s.fallback(setting))
	var problem error
	text, from := s.lookup(setting)
	if meansDefault := from == byDefault || text == "" && !setting.kind.emptyIsValue; !meansDefault && !setting.kind.store(text) {
		problem = s.badValue(setting, text, from)
		s.Problems = append(s.Problems, problem)
	} else if from >= fromFile {
		problem = s.lost[setting.variable]
	}
	if setting.limits {
		s.unreadable[setting.variable], s.Options.Unreadable = problem, nil
		for _, variable := range slices.Sorted(maps.Keys(s.unreadable)) {
			s.Options.Unreadable = cmp.Or(s.Options.Unreadable, s.unreadable[variable])
		}
	}
}

func (s *Settings) badValue(setting setting, text string, from origin) error {
	name, place := setting.variable, s.place(setting, from)
	switch from {
	case fromGit:
		name = "hermes-git." + setting.name()
	case fromFile:
		place = fmt.Sprintf("line %d of %s", s.lineOf(name), place)
	}
	return fmt.Errorf("%s is %q in %s, but must be %s", name, withoutCredentials(text), place, setting.kind.wanted)
}

// withoutCredentials blanks what a URL has before its host.
func withoutCredentials(text string) string {
	scheme, rest, isURL := strings.Cut(text, "://")
	if at := strings.LastIndex(rest, "@"); isURL && at >= 0 {
		return scheme + "://***" + rest[at:]
	}
	return text
}

// with returns the settings of a worktree that has these entries in git's configuration. Its Problems and Ignored are only theirs.
func (s *Settings) with(shared porcelain.Options, own []git.Setting) *Settings {
	here := *s
	here.Options, here.inGit, here.Problems, here.Ignored = shared, map[string]git.Setting{}, nil, nil
	here.unreadable = maps.Clone(s.unreadable)
	table := here.table()
	for _, entry := range own {
		why := ""
		switch i := slices.IndexFunc(table, func(known setting) bool { return known.name() == entry.Name }); {
		case i < 0:
			why = "is no setting"
		case table[i].reach == allRepositories:
			why = notForOne
		case table[i].reach == oneRepository && entry.Everywhere:
			why = notForAll
		default:
			here.inGit[table[i].variable] = entry
			continue
		}
		here.Ignored = append(here.Ignored, Ignored{"hermes-git." + entry.Name, fileOf(entry), why})
	}
	for _, setting := range table {
		known := len(here.Problems)
		if setting.reach != allRepositories {
			here.apply(setting)
		}
		if _, from := here.lookup(setting); from != fromGit {
			here.Problems = here.Problems[:known]
		}
	}
	return &here
}

func (s *Settings) forWorktree(shared porcelain.Options, own []git.Setting) (porcelain.Options, []error) {
	here := s.with(shared, own)
	return here.Options, here.Problems
}

// At returns the settings of the worktree that holds dir, with the problems of every origin. Outside one it returns s.
func (s *Settings) At(ctx context.Context, dir string) *Settings {
	repo, ok := s.Options.Git.Discover(filters.RealPath(dir))
	if !ok {
		return s
	}
	own, err := repo.Settings(ctx, s.Options.Scope.VerdictOnWorktree(repo.Top, repo.MainTop()) == filters.Enabled)
	here := s.with(s.Options, own)
	here.Problems, here.Ignored = slices.Concat(s.Problems, here.Problems), slices.Concat(s.Ignored, here.Ignored)
	if err != nil {
		here.Problems = append(here.Problems, fmt.Errorf("cannot read the repository's settings: %w", err))
	}
	return here
}
