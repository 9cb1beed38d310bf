package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readPage(t *testing.T, file string) string {
	page, err := os.ReadFile(file)
	must(t, err)
	return string(page)
}

// recipe returns the script under a heading of the manual, and sends its made-up server to the world's own folder.
func recipe(t *testing.T, w *world, heading string) string {
	match := regexp.MustCompile("(?s)### " + heading + "\n.*?```sh\n(.*?)```").FindStringSubmatch(readPage(t, "../docs/setup.md"))
	if match == nil {
		t.Fatalf("the manual has no recipe %q", heading)
	}
	w.git("config", "--global", "url."+w.root+"/.insteadOf", "git@git.example.com:me/")
	must(t, os.MkdirAll(filepath.Join(w.root, "home/.claude"), 0o755))
	return match[1]
}

func TestRecipes(t *testing.T) {
	t.Parallel()
	for heading, try := range map[string]func(w *world, script string) (got, want string){
		"Notes on two machines": func(w *world, script string) (string, string) {
			elsewhere := w.newRepo(filepath.Join(w.root, "notes"))
			w.sh(script)
			notes := w.at(w.path("notes"))
			notes.edit("lib.py", "lib", "typing")
			elsewhere.teammatePushes("theirs.md", "theirs\n")
			notes.expect(0, "run", "--", "cp", "theirs.md", "copy.md")
			return elsewhere.remote().git("show", "main:copy.md", "main:lib.py"), "theirs\nlib"
		},
		"A team's repository": func(w *world, script string) (string, string) {
			shop := w.newRepo(w.path("shop"))
			shop.script("test.sh", "test -e good.txt")
			shop.sh(script)
			shop.expect(1, "run", "-m", "Add both", "--", "touch", "bad.txt")
			shop.expect(0, "run", "--", "touch", "good.txt")
			return shop.remote().git("diff", "--name-only", "main", "agent/add-both"), "bad.txt\ngood.txt"
		},
		"A Hermes home": func(w *world, script string) (string, string) {
			w = w.at(w.dir, "PROJECTS_ROOT="+w.project(""))
			remote := w.at(filepath.Join(w.root, "hermes-home.git"))
			w.git("init", "-q", "--bare", remote.dir)
			for _, name := range []string{"SOUL.md", "skills/tea/SKILL.md", "config.yaml", "memories/MEMORY.md"} {
				w.write(".hermes/"+name, name+"\n")
			}
			w.sh(script)
			return remote.git("ls-tree", "-r", "--name-only", "main"), "SOUL.md\nskills/tea/SKILL.md"
		},
		"A CI job": func(w *world, script string) (string, string) {
			w.expect(0, "enable", w.project(""))
			job := w.newRepo(filepath.Join(w.root, "checkout"))
			job.script("build-docs.sh", "echo reference >reference.md")
			job.sh(script)
			job.script("build-docs.sh", "echo line >>prod.env")
			for range 2 {
				if job.run("", "sh", "-ec", script).status != 1 {
					return "a job that passed with a held file", ""
				}
			}
			return job.remote().git("show", "--format=%s", "--name-only", "main"), "Update the reference\n\nreference.md"
		},
	} {
		t.Run(heading, func(t *testing.T) {
			t.Parallel()
			w := newTestWorld(t)
			// The private home is in a temporary folder, where nothing else is synced.
			w.env = append(w.env, "PROJECTS_ROOT="+w.dir)
			if got, want := try(w, recipe(t, w, heading)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	must(t, err)
	link, heading, dropped := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range append(pages, "../README.md", "../CHANGELOG.md") {
		for _, match := range link.FindAllStringSubmatch(readPage(t, page), -1) {
			target, anchors := page, []string{""}
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			text, err := os.ReadFile(target)
			for _, found := range heading.FindAllStringSubmatch(string(text), -1) {
				anchors = append(anchors, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
			}
			if err != nil || !slices.Contains(anchors, match[2]) {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
	}
}
