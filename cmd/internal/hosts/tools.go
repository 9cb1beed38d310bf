package hosts

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/cmd/internal/shell"
	"github.com/hermes-git/hermes-git/porcelain"
)

// tool is a row of a host's table of tools. One with no kind touches no file, and needs no event.
type tool struct {
	name string
	kind porcelain.ToolKind
	// doing is what `status` shows, before the name of the file or command.
	doing string
	// These name the arguments that hold paths, a patch, a command line, a
	// program in another language, and the working directory.
	path, patch, command, code, dir string
	// background names the argument that makes a command outlive its call. With outlives, it always does.
	background string
	outlives   bool
	// endsSubagent marks a spawn whose result may be the only sign that the sub-agent has failed.
	endsSubagent bool
}

func (t tool) writes() bool { return t.kind == porcelain.FileTool || t.kind == porcelain.ShellTool }

// mayWrite reports whether a tool can change files. One that is unknown may.
func mayWrite(table []tool, name string) bool {
	return !slices.ContainsFunc(table, func(t tool) bool { return t.name == name && !t.writes() })
}

// arguments are a tool call's input, whose shape is up to the model.
type arguments map[string]any

// wholeInput is the name under which arguments keep an input that is one string.
const wholeInput = "(input)"

// UnmarshalJSON takes an object or a string. Anything else is no arguments.
func (a *arguments) UnmarshalJSON(data []byte) error {
	var input any
	err := json.Unmarshal(data, &input)
	if *a, _ = input.(map[string]any); *a == nil && input != nil {
		*a = arguments{wholeInput: input}
	}
	return err
}

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

// texts returns an argument that is a string or a list of strings, without the empty ones.
func (a arguments) texts(name string) []string {
	values, isList := a[name].([]any)
	if !isList {
		values = []any{a[name]}
	}
	var texts []string
	for _, value := range values {
		if text, _ := value.(string); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// describeCall turns a call into a host-neutral one.
func describeCall(table []tool, name string, args arguments, env Env, resolve func(Env, string) string) porcelain.Tool {
	i := slices.IndexFunc(table, func(t tool) bool { return t.name == name })
	if i < 0 {
		return describeUnknown(name, args, env)
	}
	t := table[i]
	call := porcelain.Tool{Kind: t.kind, Dir: resolve(env, args.text(t.dir))}
	call.Background = t.outlives || args[t.background] == true
	for _, path := range append(patchedFiles(args.text(t.patch)), args.texts(t.path)...) {
		call.Paths = append(call.Paths, resolve(env, path))
	}
	var object string
	switch {
	case t.command != "":
		call.Line = args.text(t.command)
	case t.code != "":
		call.Paths, call.Reach.Verbs = shell.Mentions(args.text(t.code), env.Getenv), shell.VerbsIn(args.text(t.code))
	case len(call.Paths) > 0:
		object = label(filepath.Base(call.Paths[0]))
	case t.kind == porcelain.ReadTool:
		call.Paths = []string{"."}
	}
	call.Activity = strings.TrimSpace(cmp.Or(t.doing, "using "+name) + " " + object)
	return call
}

// describeCommand adds what a command line tells, once it is known where that starts.
func describeCommand(call *porcelain.Tool, dir string, env Env) {
	command := shell.Analyze(call.Line, dir, env.Getenv)
	call.Reach, call.Paths = command.Reach, append(call.Paths, command.Places...)
	call.Background = call.Background || command.Background
	call.Activity += " " + cmp.Or(command.Summary, "a command")
	if command.OnlyReads() {
		call.Kind, call.Paths = porcelain.ReadTool, append([]string{"."}, call.Paths...)
	}
}

// describeUnknown treats a tool that takes a path as a command that may change anything there.
func describeUnknown(name string, args arguments, env Env) porcelain.Tool {
	const longestPath = 4096
	call := porcelain.Tool{Activity: "using " + label(name)}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if !namesPlace(key) {
			continue
		}
		for _, path := range args.texts(key) {
			if len(path) < longestPath {
				call.Kind, call.Paths = porcelain.ShellTool, append(call.Paths, env.expand(path))
			}
		}
	}
	return call
}

func namesPlace(key string) bool {
	key = strings.TrimSuffix(strings.ToLower(key), "s")
	return slices.ContainsFunc([]string{"path", "file", "filename", "dir", "directory", "folder", "cwd", "destination"},
		func(suffix string) bool { return strings.HasSuffix(key, suffix) && key != "profile" && key != "xpath" })
}

// label makes a model's or a host's text fit for one line of `status`.
func label(text string) string {
	const longest = 60
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return '?'
	}, text[:min(len(text), 4*longest)]))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

// patchedFiles lists the files in the headers of a V4A patch, with both names of a move.
// Codex takes an indented header. If that is only a line of context, its file does not change.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(strings.TrimLeft(line, " \t"), "***")
		operation, name, _ := strings.Cut(header, ":")
		if !isHeader {
			continue
		}
		names := []string{name}
		switch strings.Join(strings.Fields(operation), " ") {
		case "Add File", "Update File", "Delete File", "Move to":
		case "Move File":
			names = strings.SplitN(name, "->", 2)
		default:
			continue
		}
		for _, name := range names {
			if name = strings.TrimSpace(name); name != "" {
				files = append(files, name)
			}
		}
	}
	return files
}
