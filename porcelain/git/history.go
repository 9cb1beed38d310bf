package git

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Commit is what hermes-git needs to know of a commit.
type Commit struct {
	ID, Tree  ID
	Parents   []ID
	Author    Author
	Committed time.Time
	Message   string
	// Action is set only by Reflog.
	Action string
}

// Author is who wrote a commit, and when, in git's raw date format.
type Author struct{ Name, Email, Date string }

// Parent returns the first parent, or "" for a root commit.
func (c Commit) Parent() ID {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// IsMerge reports whether the commit has several parents.
func (c Commit) IsMerge() bool { return len(c.Parents) > 1 }

// Authored is the author's date.
func (c Commit) Authored() time.Time {
	seconds, _, _ := strings.Cut(c.Author.Date, " ")
	unix, _ := strconv.ParseInt(seconds, 10, 64)
	return time.Unix(unix, 0)
}

// Subject returns the message's first line.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Range selects the commits that From can reach and Not cannot.
type Range struct {
	From, Not []ID
	// NotOnRemotes also leaves out the remote-tracking branches that match this glob.
	NotOnRemotes string
	// NotOnBranches also leaves out the local branches.
	NotOnBranches bool
	Limit         int
}

// Log lists a range's commits, children before parents.
func (r *Repo) Log(ctx context.Context, span Range) ([]Commit, error) {
	from := joinLines("", span.From)
	if len(from) == 0 {
		return nil, nil
	}
	args := []string{"--topo-order", "--stdin"}
	if span.Limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(span.Limit))
	}
	if span.NotOnRemotes != "" {
		args = append(args, "--not", "--remotes="+span.NotOnRemotes, "--not")
	}
	if span.NotOnBranches {
		args = append(args, "--not", "--branches", "--not")
	}
	return r.log(ctx, append(from, joinLines("^", span.Not)...), args...)
}

// LocalOnly lists the commits that neither a remote-tracking branch nor tip has, newest first. It finds
// them through every ref and reflog, stashes included, and through the extra ones, which may be gone.
func (r *Repo) LocalOnly(ctx context.Context, extra []ID, tip ID, limit int) ([]Commit, error) {
	return r.log(ctx, append(joinLines("", extra), joinLines("^", []ID{tip})...), "--max-count="+strconv.Itoa(limit), "--ignore-missing",
		"--exclude=refs/notes/*", "--exclude=refs/prefetch/*", "--all", "--reflog", "--stdin", "--not", "--remotes")
}

// PublishedBlobs returns those of the blobs that the history of a remote-tracking branch has.
func (r *Repo) PublishedBlobs(ctx context.Context, blobs []ID) ([]ID, error) {
	args := slices.Concat([]string{"log", "--remotes", "--root", "--format=", "--no-show-signature", string(NoRenames)}, rawDiff)
	for _, blob := range blobs {
		args = append(args, "--find-object="+string(blob))
	}
	out, err := r.output(ctx, append(args, "--")...)
	return slices.DeleteFunc(slices.Clone(blobs), func(blob ID) bool { return !bytes.Contains(out, []byte(" "+blob+" ")) }), err
}

// LogRevisions lists the commits of a range as a user would write it, such as "main..topic".
func (r *Repo) LogRevisions(ctx context.Context, revisions string) ([]Commit, error) {
	return r.log(ctx, nil, "--topo-order", "--end-of-options", revisions)
}

func (r *Repo) log(ctx context.Context, stdin []byte, args ...string) ([]Commit, error) {
	const fields = 9
	out, err := r.run(ctx, command{stdin: stdin, args: slices.Concat([]string{
		"log", "-z", "--no-show-signature", "--no-notes", "--no-mailmap", "--encoding=UTF-8", "--date=raw",
		"--format=tformat:%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%ct%x00%gs%x00%B",
	}, args, []string{"--"})})
	if err != nil {
		return nil, err
	}
	var commits []Commit
	for f := range slices.Chunk(splitNUL(out.stdout), fields) {
		if len(f) != fields {
			return nil, fmt.Errorf("git log printed an unknown record %q", f)
		}
		seconds, _ := strconv.ParseInt(f[6], 10, 64)
		commit := Commit{
			ID: ID(f[0]), Tree: ID(f[1]), Author: Author{f[3], f[4], f[5]},
			Committed: time.Unix(seconds, 0), Action: f[7], Message: f[8],
		}
		for parent := range strings.FieldsSeq(f[2]) {
			commit.Parents = append(commit.Parents, ID(parent))
		}
		commits = append(commits, commit)
	}
	return commits, nil
}

// IDs returns the commits' ids.
func IDs(commits []Commit) []ID {
	ids := make([]ID, len(commits))
	for i, commit := range commits {
		ids[i] = commit.ID
	}
	return ids
}

// Contains reports whether ancestor is commit, or lies under it. Every commit contains "".
func (r *Repo) Contains(ctx context.Context, commit, ancestor ID) (bool, error) {
	if ancestor == "" || commit == "" || ancestor == commit {
		return ancestor == "" || ancestor == commit, nil
	}
	return r.ask(ctx, command{args: []string{"merge-base", "--is-ancestor", string(ancestor), string(commit)}})
}

// ContainsRecorded is Contains for an ancestor that was recorded, and that git may have pruned since.
func (r *Repo) ContainsRecorded(ctx context.Context, commit, ancestor ID) (bool, error) {
	contained, err := r.Contains(ctx, commit, ancestor)
	if err != nil {
		if here, lookErr := r.HasCommit(ctx, ancestor); lookErr == nil && !here {
			return false, nil
		}
	}
	return contained, err
}

// AheadBehind counts the commits that only ours, and only theirs, can reach. Either may be "".
func (r *Repo) AheadBehind(ctx context.Context, ours, theirs ID) (ahead, behind int, err error) {
	if ours == theirs {
		return 0, 0, nil
	}
	span := string(ours + "..." + theirs)
	if ours == "" || theirs == "" {
		span = string(ours + theirs)
	}
	counts, err := r.line(ctx, "rev-list", "--count", "--left-right", span, "--")
	if err != nil {
		return 0, 0, err
	}
	_, err = fmt.Sscan(counts, &ahead, &behind)
	if theirs == "" {
		return ahead + behind, 0, err
	}
	return ahead, behind, err
}

// Commits reads some commits, and none of their ancestors. It passes over those that are missing.
func (r *Repo) Commits(ctx context.Context, ids []ID) ([]Commit, error) {
	wanted := joinLines("", ids)
	if len(wanted) == 0 {
		return nil, nil
	}
	commits, err := r.log(ctx, wanted, "--no-walk=unsorted", "--ignore-missing", "--stdin")
	// With all of them missing, some versions of git show HEAD.
	return slices.DeleteFunc(commits, func(commit Commit) bool { return !bytes.Contains(wanted, []byte(commit.ID)) }), err
}
