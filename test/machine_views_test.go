package test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type set = map[string]bool

var writtenLine = regexp.MustCompile(`\w+ wrote \d+\.`)

func linesIn(text string) set {
	lines := set{}
	for _, line := range writtenLine.FindAllString(text, -1) {
		lines[line] = true
	}
	return lines
}

// views are what git last said. Processes are nearly all that a history costs, so it is asked again only after a change.
type views struct {
	ofIndex, ofReceived view[set]
	ofLocal, ofRemote   view[graph]
}

type view[T any] struct {
	stamp string
	value T
}

// get calls read if any file at or under the paths has changed.
func (v *view[T]) get(read func() T, paths ...string) T {
	var stamp strings.Builder
	for _, path := range paths {
		_ = filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				content, _ := os.ReadFile(file)
				stamp.WriteString(file + string(content))
			}
			return nil
		})
	}
	if stamp.String() != v.stamp {
		v.stamp, v.value = stamp.String(), read()
	}
	return v.value
}

func refFiles(gitDir string) []string {
	return []string{gitDir + "/HEAD", gitDir + "/refs", gitDir + "/packed-refs", gitDir + "/reftable"}
}

func (w *world) content(file string) string {
	content, _ := os.ReadFile(w.path(file))
	return string(content)
}

func (m *machine) contents() map[string]string {
	contents := map[string]string{}
	for _, file := range machineFiles {
		contents[file] = m.content(file)
	}
	return contents
}

func (m *machine) worktreeLines() set { return linesIn(fmt.Sprint(m.contents())) }

func (m *machine) indexLines() set {
	return m.ofIndex.get(func() set { return linesIn(m.run("", "git", "grep", "--cached", "-h", "wrote").stdout) }, m.path(".git/index"))
}

// receivedLines are those in any object of the remote, reachable or not.
func (m *machine) receivedLines() set {
	read := func() set { return linesIn(m.remote().git("cat-file", "--batch", "--batch-all-objects")) }
	return m.ofReceived.get(read, m.remote().path("objects"))
}

func (m *machine) local() graph {
	return m.ofLocal.get(func() graph { return readGraph(m.world) }, refFiles(m.path(".git"))...)
}

func (m *machine) server() graph {
	return m.ofRemote.get(func() graph { return readGraph(m.remote()) }, refFiles(m.remote().dir)...)
}

// graph is a repository's history.
type graph struct {
	head string
	// branches has each branch's commit.
	branches map[string]string
	commits  map[string]graphCommit
}

type graphCommit struct {
	parents []string
	added   set
}

var addedLine = regexp.MustCompile(`(?m)^\+.*`)

func readGraph(w *world) graph {
	g := graph{branches: map[string]string{}, commits: map[string]graphCommit{}}
	log := w.git("log", "--all", "--decorate=full", "--format=%x00%H %P%n%D", "--patch", "--unified=0", "--no-renames", "--diff-merges=first-parent")
	for _, record := range strings.Split(log, "\x00")[1:] {
		parts := strings.SplitN(record+"\n\n", "\n", 3)
		ids, refs, patch := strings.Fields(parts[0]), parts[1], parts[2]
		g.commits[ids[0]] = graphCommit{ids[1:], linesIn(strings.Join(addedLine.FindAllString(patch, -1), "\n"))}
		for ref := range strings.FieldsFuncSeq(refs, func(r rune) bool { return r == ' ' || r == ',' }) {
			if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
				g.branches[branch] = ids[0]
			} else if ref == "HEAD" {
				g.head = ids[0]
			}
		}
	}
	return g
}

// under returns the tips and all commits under them.
func (g graph) under(tips ...string) set {
	reached := set{}
	for todo := slices.Clone(tips); len(todo) > 0; todo = todo[1:] {
		if commit, known := g.commits[todo[0]]; known && !reached[todo[0]] {
			reached[todo[0]], todo = true, append(todo, commit.parents...)
		}
	}
	return reached
}

func (g graph) onBranches(counts func(branch string) bool) set {
	var tips []string
	for branch, tip := range g.branches {
		if counts(branch) {
			tips = append(tips, tip)
		}
	}
	return g.under(tips...)
}

func anyBranch(string) bool { return true }

func (g graph) linesOf(commits set) set {
	lines := set{}
	for id := range commits {
		for line := range g.commits[id].added {
			lines[line] = true
		}
	}
	return lines
}

func (g graph) linesOnAgentBranches() set {
	return g.linesOf(g.onBranches(func(branch string) bool { return !strings.HasPrefix(branch, shelfPrefix) }))
}
