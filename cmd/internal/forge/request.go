package forge

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/hermes-git/hermes-git/porcelain"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// The forge is asked about this many authors, so that a crowd cannot use up the quota.
const maxAuthors = 50

// checked passes on a pull request from an answer, whose link people will follow.
func (a *api) checked(request porcelain.PullRequest, err error) (porcelain.PullRequest, error) {
	if err != nil {
		return porcelain.PullRequest{}, err
	}
	link, err := url.Parse(request.Link)
	isWebAddress := err == nil && (link.Scheme == "http" || link.Scheme == "https")
	if request.Number == 0 || !isWebAddress || a.logins.current.hide(request.Link) != request.Link {
		return porcelain.PullRequest{}, errors.New("the forge's answer has no link to a pull request")
	}
	return request, nil
}

// found is checked for the result of a search, which may be empty.
func (a *api) found(request porcelain.PullRequest, err error) (porcelain.PullRequest, error) {
	if request.Number == 0 {
		return porcelain.PullRequest{}, err
	}
	return a.checked(request, err)
}

// withoutEmpty drops the texts that an edit leaves alone.
func (f fields) withoutEmpty() fields {
	maps.DeleteFunc(f, func(_ string, value any) bool { return value == "" })
	return f
}

// draftMarks are the prefixes of a title that make a draft. The first is the one that we write.
type draftMarks []string

func (marks draftMarks) strip(title string) (bare string, isDraft bool) {
	for _, mark := range marks {
		if len(title) >= len(mark) && strings.EqualFold(title[:len(mark)], mark) {
			bare, _ = marks.strip(strings.TrimSpace(title[len(mark):]))
			return bare, true
		}
	}
	return title, false
}

func (marks draftMarks) title(title string, isDraft bool) string {
	bare, _ := marks.strip(title)
	if isDraft {
		return marks[0] + " " + bare
	}
	return bare
}

// edited is the title to send for an edit, or "". Without its mark, a new title would lift the draft.
func (marks draftMarks) edited(request porcelain.PullRequest, edit porcelain.RequestEdit) string {
	if edit.Title == "" && !edit.Ready {
		return ""
	}
	return marks.title(cmp.Or(edit.Title, request.Title), request.State == ledger.Draft && !edit.Ready)
}

// trust judges each comment by its own author. mayWrite is false where the forge will not say.
func trust(comments []porcelain.ForgeComment, invited []string, mayWrite func(author string) bool) []porcelain.ForgeComment {
	trusted := map[string]bool{"": false}
	for i, comment := range comments {
		if _, known := trusted[comment.Author]; !known {
			trusted[comment.Author] = slices.Contains(invited, comment.Author) || len(trusted) <= maxAuthors && mayWrite(comment.Author)
		}
		comments[i].Trusted = trusted[comment.Author]
	}
	return comments
}

// allowed lists the methods in the order in which they are preferred.
func allowed(squash, mergeCommit, rebase bool) (methods []porcelain.MergeMethod) {
	if squash {
		methods = append(methods, porcelain.Squash)
	}
	if mergeCommit {
		methods = append(methods, porcelain.MergeCommit)
	}
	if rebase {
		methods = append(methods, porcelain.Rebase)
	}
	return methods
}
