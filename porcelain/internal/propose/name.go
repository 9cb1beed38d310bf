package propose

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/porcelain/git"
	"github.com/hermes-git/hermes-git/porcelain/internal/admit"
	"github.com/hermes-git/hermes-git/porcelain/internal/phrase"
)

const maxSlug = 40

// slug keeps as many of a subject's whole words as fit, in any script. Some scripts write their vowels as marks.
func slug(subject string, room int) string {
	separates := func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || unicode.Is(unicode.Variation_Selector, r)
	}
	words := []rune(strings.Join(strings.FieldsFunc(strings.ToLower(subject), separates), "-"))
	if len(words) <= room {
		return cmp.Or(string(words), "task")
	}
	fitting := string(words[:room+1])
	if end := strings.LastIndexByte(fitting, '-'); end > 0 {
		return fitting[:end]
	}
	return string(words[:room])
}

// freeName fills in the pattern, and numbers the name until it is unlike all that are taken. It is "" if no number helps.
func freeName(pattern, subject string, taken []string, first int) string {
	for n := first; n <= first+len(taken); n++ {
		number := ""
		if n > 1 {
			number = "-" + strconv.Itoa(n)
		}
		name := pattern + number
		if strings.Contains(pattern, "{slug}") {
			name = strings.ReplaceAll(pattern, "{slug}", slug(subject, maxSlug-len(number))+number)
		}
		if !slices.ContainsFunc(taken, func(other string) bool { return collide(name, other) }) {
			return name
		}
	}
	return ""
}

// collide reports whether git cannot keep both names. Refs may be files, on a disk that ignores letter case.
func collide(a, b string) bool {
	a, b = strings.ToLower(a)+"/", strings.ToLower(b)+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// pickName names a task's branch after its subject. It avoids the names that are known here, and the remote's.
func (p *Proposer) pickName(ctx context.Context, subject string, onRemote []string, first int) (string, error) {
	taken, err := p.namesHere(ctx, subject)
	if err != nil {
		return "", err
	}
	taken = append(taken, onRemote...)
	name := freeName(p.Pattern, subject, taken, first)
	if name == "" {
		// A branch called "agent" rules out every "agent/…".
		name = freeName(strings.ReplaceAll(p.Pattern, "/", "-"), subject, taken, first)
	}
	if why := p.whyShared(ctx, name); why != "" {
		return "", phrase.Problemf("a task cannot have its branch: %s", why).Hint("choose another pattern; for the usual one, run: " + p.Reporter.Hints.Command("config branch 'agent/{slug}'"))
	}
	return name, nil
}

// whyShared is empty for a name that a task can have.
func (p *Proposer) whyShared(ctx context.Context, name string) string {
	facts, _ := p.Branches.Facts(ctx, name)
	if verdict := admit.Judge(facts); verdict != admit.Protected && verdict != admit.Shared {
		return ""
	}
	return facts.Why()
}

// namesHere lists the local branches, and those of the push remote as last fetched.
func (p *Proposer) namesHere(ctx context.Context, subject string) (names []string, err error) {
	to, _, err := p.Planner.Target(ctx, freeName(p.Pattern, subject, nil, 1))
	if err != nil {
		return nil, err
	}
	for _, prefix := range []string{git.BranchRef(""), to.Siblings()} {
		refs, err := p.Tree.Repo.Refs(ctx, prefix)
		if err != nil {
			return nil, err
		}
		for _, ref := range refs {
			names = append(names, strings.TrimPrefix(ref.Name, prefix))
		}
	}
	return names, nil
}

// namesOnRemote asks the remote that a new branch would be pushed to. If that is out of reach, the first push finds out.
func (p *Proposer) namesOnRemote(ctx context.Context, subject string) ([]string, error) {
	to, pushes, err := p.Planner.Target(ctx, freeName(p.Pattern, subject, nil, 1))
	if err != nil || !pushes {
		return nil, err
	}
	limited, end := p.Reporter.Step(ctx, p.Fetcher.Timeout, "asking "+to.Label()+" for its branches")
	defer end()
	theirs, _ := p.Tree.Repo.RemoteBranches(limited, to.Remote)
	return slices.Collect(maps.Keys(theirs)), nil
}

// checkName refuses a name that a person has chosen, if it cannot be used.
func (p *Proposer) checkName(ctx context.Context, branch string) error {
	refuse := func(what string) error {
		return phrase.Problemf("%s", what).Hint("choose another name for hermes-git propose")
	}
	if valid, err := p.Tree.Repo.ValidBranchName(ctx, branch); err != nil {
		return err
	} else if !valid {
		return refuse(phrase.Quote(branch) + " is not a valid branch name")
	}
	if local, err := p.Tree.Repo.Resolve(ctx, git.BranchRef(branch)); err != nil {
		return err
	} else if local != "" {
		return refuse("the branch " + phrase.Quote(branch) + " already exists")
	}
	if why := p.whyShared(ctx, branch); why != "" {
		return refuse(why)
	}
	to, pushes, err := p.Planner.Target(ctx, branch)
	if err != nil || !pushes {
		return err
	}
	// Someone else's branch must not get our commits. If the remote is out of reach, the last fetch has to do.
	_, _ = p.Fetcher.FetchTip(ctx, to)
	if theirs, err := p.Tree.Repo.Resolve(ctx, to.Tracking); err != nil || theirs == "" {
		return err
	}
	return refuse("the branch " + phrase.Quote(to.String()) + " already exists")
}
