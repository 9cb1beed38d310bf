package filters

import (
	"path"
	"slices"
	"strings"
)

var (
	outputFolders = []string{
		// Build output.
		"dist", "build", "_build", "builds", "target", "out", "output", "bin", "obj", "debug", "release", "_site", "storybook-static", "deriveddata",
		"zig-out", "dist-newstyle", ".build", ".next", ".nuxt", ".output", ".svelte-kit", ".astro", ".angular", ".docusaurus", ".expo", ".stack-work",
		"_book", "__generated__", "javadoc", "cmakefiles",
		// Dependencies.
		"node_modules", "bower_components", "jspm_packages", "vendor", "deps", "pods", "carthage", "elm-stuff", "site-packages", "venv", ".venv",
		".eggs", ".bundle", ".yarn", ".pnpm-store", ".terraform", ".direnv", ".dart_tool", ".gradle", ".tox", ".nox",
		// Caches, reports and logs.
		".turbo", ".vite", ".hypothesis", ".ipynb_checkpoints", "coverage", "htmlcov", ".nyc_output", "test-results", "playwright-report", "log", "logs",
	}
	outputFolderPrefixes = []string{"cmake-build-", "bazel-", "build-", "dist-"}
	outputFolderSuffixes = []string{"cache", "cache__", "caches", ".egg-info", ".dsym"}
	outputExtensions     = []string{
		".o", ".obj", ".a", ".so", ".dylib", ".dll", ".exe", ".d", ".lo", ".la", ".class", ".jar", ".war", ".pyc", ".pyo", ".beam", ".hi", ".elc", ".wasm",
		".map", ".tsbuildinfo", ".test", ".out", ".prof", ".gcda", ".gcno", ".lcov", ".coverage", ".aux", ".toc", ".pid", ".eslintcache", ".stylelintcache", ".cache",
		".whl", ".egg", ".gem", ".nupkg", ".apk", ".rlib", ".gch", ".mo", ".gcov", ".profraw",
	}
	outputEndings = []string{
		".min.js", ".min.mjs", ".min.css", ".bundle.js", ".chunk.js", ".pb.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py", ".g.dart", ".freezed.dart", ".synctex.gz",
	}
	// Projects also keep sources under these names, but then they do not ignore the whole folder.
	builtFolders = []string{"site", "public", "www", "html", "apidocs", "gen", "generated", "esm", "cjs", "umd"}
)

// Disposable reports whether an ignored file is a log, a cache, a dependency or build output, by its name.
// A folder is asked about with a slash at its end.
func Disposable(file string) bool {
	folder, name := path.Split(strings.ToLower(file))
	if slices.ContainsFunc(strings.Split(folder, "/"), isOutputFolder) {
		return true
	}
	isGenerated := slices.ContainsFunc(outputEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	return name != "" && (isGenerated || slices.Contains(outputExtensions, path.Ext(name)) || logNames.match(name) || Litter(file, false))
}

// LooksBuilt reports whether a folder that is ignored as a whole is most likely build output. It has a slash at its end.
func LooksBuilt(folder string) bool {
	return strings.HasSuffix(folder, "/") && slices.Contains(builtFolders, strings.ToLower(path.Base(folder)))
}

func isOutputFolder(name string) bool {
	return slices.Contains(outputFolders, name) ||
		slices.ContainsFunc(outputFolderPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.ContainsFunc(outputFolderSuffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
