package shell

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/hermes-git/hermes-git/filters"
	"github.com/hermes-git/hermes-git/porcelain/ledger"
)

// packageScript looks through a script in package.json or its like.
func (a *analysis) packageScript(r rule, args arguments) {
	// The script may have changed by the after-event, which must not then pass for a read's.
	a.widen(ledger.Naming)
	own, command := r.handedOn(args)
	if r.has(scriptName) {
		command = append([]string{r.text(scriptName)}, r.passedOn(args.all)...)
	}
	if len(command) == 0 {
		a.widen(ledger.Anything)
		return
	}
	// npm takes its own flags after the script's name too.
	if i := slices.Index(args.all, "--"); i >= 0 {
		args = r.parse(args.all[:i])
	}
	for _, dir := range args.values(r.clauses[dirFlags])[len(own.values(r.clauses[dirFlags])):] {
		a.dir = resolve(a.dir, dir)
	}
	everywhere := r.has(inWorkspaces) || args.has(r.clauses[workspaceFlags])
	files := a.manifests(cmp.Or(r.text(manifestName), "package.json"), everywhere)
	// Which package a path starts from is then unknown.
	a.pathsDiffer = a.pathsDiffer || everywhere
	names, passed := command[:1], r.passedOn(command[1:])
	if r.has(eachOperand) {
		names = args.operands
		passed = slices.DeleteFunc(passed, func(word string) bool { return slices.Contains(names, word) })
	}
	for _, name := range names {
		switch {
		case a.runScripts(files, name, passed):
		case len(rulesOf(name)) > 0 && !isSystemTool(rulesOf(name)):
			a.scoped(func() { a.run(command) }) // yarn and pnpm also run a package's program.
		default:
			a.byName(name, r.parse(passed), ledger.Linting)
		}
	}
}

// passedOn leaves out the runner's own flags.
func (r rule) passedOn(words []string) (passed []string) {
	for i := 0; i < len(words); i++ {
		if words[i] == "--" {
			return append(passed, words[i+1:]...)
		}
		name, _, hasValue := strings.Cut(words[i], "=")
		switch {
		case r.takesValue(name) && !hasValue:
			i++
		case !r.takesValue(name) && !slices.Contains(r.clauses[workspaceFlags], name):
			passed = append(passed, words[i])
		}
	}
	return passed
}

// manifests lists the nearest one and, for a command that runs in several packages, all those a level or two below it.
func (a *analysis) manifests(name string, everywhere bool) []string {
	nearest := findUpwards(cmp.Or(a.dir, a.start), name)
	if nearest == "" {
		return nil
	}
	files := []string{nearest}
	if everywhere {
		for _, folder := range subfolders(path.Dir(nearest)) {
			for _, dir := range append(subfolders(folder), folder) {
				files = append(files, path.Join(dir, name))
			}
		}
	}
	return files
}

func subfolders(dir string) (folders []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "node_modules" {
			folders = append(folders, path.Join(dir, name))
		}
	}
	return folders
}

// runScripts reads every script that a name or a glob stands for, with its pre and post scripts. It reports false if there is none.
func (a *analysis) runScripts(files []string, wanted string, passed []string) (found bool) {
	var quoted strings.Builder
	for _, word := range passed {
		quoted.WriteString(" '" + strings.ReplaceAll(word, "'", `'\''`) + "'")
	}
	for _, file := range files {
		scripts := scriptsIn(file)
		for _, name := range slices.Sorted(maps.Keys(scripts)) {
			if matched, _ := path.Match(wanted, name); !matched && name != wanted {
				continue
			}
			found = true
			for _, text := range []string{scripts["pre"+name], scripts[name] + quoted.String(), scripts["post"+name]} {
				a.runOnce(path.Dir(file), text)
			}
		}
	}
	return found
}

// runOnce skips a script that it has read already. Packages share their scripts, and the top one often runs theirs.
func (a *analysis) runOnce(dir, text string) {
	a.scoped(func() {
		a.dir = dir
		if a.pathsDiffer {
			a.dir = ""
		}
		if call := (scriptCall{a.scope, text}); text != "" && !a.seen[call] {
			a.seen[call] = true
			a.script(text)
		}
	})
}

type scriptCall struct {
	scope
	text string
}

// scriptsIn reads the scripts of package.json and composer.json, and the tasks of deno.json.
func scriptsIn(file string) map[string]string {
	var manifest struct{ Scripts, Tasks map[string]any }
	data, err := hujson.Standardize(readText(file))
	if err != nil || json.Unmarshal(data, &manifest) != nil {
		return nil
	}
	scripts := map[string]string{}
	for _, section := range []map[string]any{manifest.Scripts, manifest.Tasks} {
		for name, body := range section {
			lines := taskTarget(body).recipe
			for i, line := range lines {
				// In composer.json, @name is another script, and @php the interpreter.
				if other, isReference := strings.CutPrefix(line, "@"); isReference {
					lines[i] = "composer run " + other
				}
			}
			scripts[name] = cmp.Or(strings.Join(lines, "\n"), unknown)
		}
	}
	return scripts
}

// findUpwards returns the nearest file with one of the names, within a repository, or "".
func findUpwards(dir string, names ...string) string {
	for filepath.IsAbs(dir) {
		for _, name := range names {
			if _, err := os.Stat(resolve(dir, name)); err == nil {
				return resolve(dir, name)
			}
		}
		if _, err := os.Lstat(path.Join(dir, ".git")); err == nil || dir == path.Dir(dir) {
			break
		}
		dir = path.Dir(dir)
	}
	return ""
}

func readText(file string) []byte { return bytes.TrimPrefix(filters.ReadSmall(file), []byte("\ufeff")) }
