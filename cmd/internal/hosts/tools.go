package hosts

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hermes-git/hermes-git/cmd/internal/settings"
	"github.com/hermes-git/hermes-git/cmd/internal/shell"
	"github.com/hermes-git/hermes-git/porcelain"
)

// tool is a row of a host's table of tools.
type tool struct {
	name string
	kind porcelain.ToolKind
	// doing is what `status` shows, before the name of the file or command.
	doing string
	// These name the arguments that hold a path, a patch, a command line, a
	// program in another language, and the working directory.
	path, patch, command, code, dir string
}

// arguments are a tool call's input, whose shape is up to the model.
type arguments map[string]any

func (a arguments) text(name string) string {
	text, _ := a[name].(string)
	return text
}

// describeCall turns a call into a host-neutral one.
func describeCall(table []tool, name string, args arguments, env Env) porcelain.Tool {
	i := slices.IndexFunc(table, func(t tool) bool { return t.name == name })
	if i < 0 {
		return describeUnknown(name, args, env)
	}
	t := table[i]
	call := porcelain.Tool{Kind: t.kind, Dir: settings.ExpandHome(env.Home, args.text(t.dir))}
	for _, path := range append(patchedFiles(args.text(t.patch)), args.text(t.path)) {
		if path != "" {
			call.Paths = append(call.Paths, settings.ExpandHome(env.Home, path))
		}
	}
	var object string
	switch {
	case t.command != "":
		command := shell.Analyze(args.text(t.command), env.Getenv)
		call.Paths, call.AppliesStash, object = command.Places, command.AppliesStash, cmp.Or(command.Summary, "a command")
		if command.ReadOnly && args.text(t.command) != "" {
			call.Kind, call.Paths = porcelain.ReadTool, append([]string{"."}, call.Paths...)
		}
	case t.code != "":
		call.Paths = shell.Mentions(args.text(t.code), env.Getenv)
	case len(call.Paths) > 0:
		object = label(filepath.Base(call.Paths[0]))
	case t.kind == porcelain.ReadTool:
		call.Paths = []string{"."}
	}
	call.Activity = strings.TrimSpace(t.doing + " " + object)
	return call
}

// describeUnknown treats a tool that takes a path as a command that may change anything there.
func describeUnknown(name string, args arguments, env Env) porcelain.Tool {
	call := porcelain.Tool{Activity: "using " + label(name)}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if !namesPlace(key) {
			continue
		}
		values, isList := args[key].([]any)
		if !isList {
			values = []any{args[key]}
		}
		for _, value := range values {
			if path, _ := value.(string); path != "" && len(path) < 4096 {
				call.Kind, call.Paths = porcelain.ShellTool, append(call.Paths, settings.ExpandHome(env.Home, path))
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

// allBut is a regular expression, with a lookahead, for the tools that need an after-event.
func allBut(table []tool) string {
	var quiet []string
	for _, t := range table {
		if t.kind != porcelain.FileTool && t.kind != porcelain.ShellTool {
			quiet = append(quiet, t.name)
		}
	}
	return "^(?!(" + strings.Join(quiet, "|") + ")$).*$"
}

// patchedFiles lists the files in the headers of a V4A patch, with both names of a move.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		header, isHeader := strings.CutPrefix(line, "***")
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
